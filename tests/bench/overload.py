"""What running games feel while a stack with its defaults is offered more than it can hold.

The stack and the bots share both cores. Waves of arena rooms arrive until some process is at
capacity, and for a while after that. Those that are refused keep trying.
"""

import json
import time
from contextlib import ExitStack
from typing import Any

from goals import Goal
from measure import BenchError, Child, Row, Settings, spawn, two_cores
from servers import FLUSHES_HELD, Server, bots, stack
from workload import Workload

WAVE = Workload(5)
WAVE_EVERY_S = 2
WAVES_MAX = 160  # within a gateway's default count of connections
WAVES_PAST = 8
LIFETIME_S = (WAVES_MAX + WAVES_PAST) * WAVE_EVERY_S


def logged(server: Server, event: str) -> list[dict[str, Any]]:
    lines = server.child.stdout.read_text().rpartition("\n")[0].splitlines()
    return [json.loads(line) for line in lines if f'"event":"{event}"' in line]


def is_playing(wave: Child) -> bool:
    return "are playing" in wave.stderr.read_text()


def felt(name: str, wave: Child) -> Row:
    report = json.loads(wave.finish())
    keys = ("seconds", "flushes_per_client_s", "input_p99_ms", "max_gap_ms", "disconnects")
    return {"wave": name, **{key: report[key] for key in keys}}


def run(settings: Settings) -> list[Row]:
    cores = two_cores()
    with stack(settings, WAVE.pack(), cores) as server, ExitStack() as running:
        waves: list[Child] = []

        def send_wave() -> None:
            command = [*bots(settings, server, WAVE, LIFETIME_S), f"--wait-seconds={LIFETIME_S}"]
            waves.append(running.enter_context(spawn(command, *cores)))
            time.sleep(WAVE_EVERY_S)

        while not logged(server, "capacity_reached"):
            if len(waves) == WAVES_MAX:
                raise BenchError("the stack never reached its capacity")
            send_wave()
        admitted = [wave for wave in waves if is_playing(wave)]
        if len(admitted) < 2:
            raise BenchError("the stack was at capacity from the start")
        for _ in range(WAVES_PAST):
            send_wave()
        summaries = [each for each in logged(server, "summary") if each["service"] == "gateway"]
        counts: Row = {
            "offered": len(waves) * WAVE.rooms * WAVE.clients,
            "seated": sum(each["joins"] for each in summaries),
            "refusals": sum(each["joins_refused"] for each in summaries),
            "by": logged(server, "capacity_reached")[0]["service"],
        }
        return [felt("last let in", admitted[-1]) | counts, felt("first", admitted[0]) | counts]


def goals(rows: list[Row]) -> list[Goal]:
    slowest = min(float(row["flushes_per_client_s"]) for row in rows)
    return [
        Goal("past capacity: joins refused", float(rows[0]["refusals"]), 1, at_least=True),
        Goal("past capacity: flushes a second", slowest, FLUSHES_HELD, at_least=True),
    ]
