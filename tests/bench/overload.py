"""What running games feel while a stack with its defaults is offered more than it can hold.

Waves of rooms arrive until some process is at capacity, and for a while after that. Those that are
refused keep trying. Dense rooms fill the stack's core before the bots fill theirs. The arena's bots
cost more than its stack, so there the two share both cores, and compete for them.
"""

import json
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from goals import Goal
from measure import BenchError, Child, Row, Settings, spawn, two_cores
from servers import FLUSHES_HELD, Server, bots, stack
from workload import Workload

DENSE_WAVE = Workload(2, clients=4, entities=2000)
ARENA_WAVE = Workload(5)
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


def flood(
    settings: Settings, case: str, load: Workload, own: Sequence[int], other: Sequence[int]
) -> list[Row]:
    with stack(settings, load.pack(), own) as server, ExitStack() as running:
        waves: list[Child] = []

        def send_wave() -> None:
            command = [*bots(settings, server, load, LIFETIME_S), f"--wait-seconds={LIFETIME_S}"]
            waves.append(running.enter_context(spawn(command, *other)))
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
            "offered": len(waves) * load.rooms * load.clients,
            "seated": sum(each["joins"] for each in summaries),
            "refusals": sum(each["joins_refused"] for each in summaries),
            "by": logged(server, "capacity_reached")[0]["service"],
        }
        watched = {"last let in": admitted[-1], "first": admitted[0]}
        return [{"case": case, **felt(name, wave), **counts} for name, wave in watched.items()]


def run(settings: Settings) -> list[Row]:
    own, other = both = two_cores()
    return [
        *flood(settings, "dense, a core each", DENSE_WAVE, [own], [other]),
        *flood(settings, "arena, cores shared", ARENA_WAVE, both, both),
    ]


def goals(rows: list[Row]) -> list[Goal]:
    def least(case: object, key: str) -> float:
        return min(float(row[key]) for row in rows if row["case"] == case)

    return [
        Goal(f"past capacity, {case}: {what}", least(case, key), bound, at_least=True)
        for case in dict.fromkeys(row["case"] for row in rows)
        for what, key, bound in (
            ("joins refused", "refusals", 1),
            ("flushes a second", "flushes_per_client_s", FLUSHES_HELD),
        )
    ]
