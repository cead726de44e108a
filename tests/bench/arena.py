"""The arena workload on Roomwire and on Node with `ws` and JSON.

A room has 20 clients and 200 moving entities. Each client gets 20 updates and sends 10 inputs a
second. A server has one core and its clients another. The servers take turns, so that a machine
whose speed drifts treats both alike.
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from measure import (
    ROOT,
    BenchError,
    Row,
    Settings,
    children,
    cpu_seconds,
    free_port,
    is_ready,
    pss_mib,
    spawn,
    two_cores,
)

CLIENTS_PER_ROOM = 20
WARM_UP_S = 4  # for Node's compiler
FLUSHES_HELD = 19  # of 20 a second; a server that falls behind looks cheaper than it is
BASELINE = Path(__file__).with_name("baseline")
NODE = ["env", "NODE_PATH=/usr/share/nodejs", "node"]

Figures = dict[str, float]


def measure(
    settings: Settings, clients: Sequence[object], cpu_of: list[int], memory_of: list[int]
) -> Figures:
    """Runs clients that start, stop and report as `roomwire bots --json` does."""
    with spawn(clients, two_cores()[1]) as load:
        load.wait_until(lambda: "playing" in load.stderr.read_text(), "the clients to join")
        time.sleep(WARM_UP_S)

        def clocks() -> tuple[float, float, float]:
            return time.monotonic(), sum(map(cpu_seconds, cpu_of)), cpu_seconds(load.process.pid)

        before = clocks()
        time.sleep(settings.seconds)
        wall_s, server_s, clients_s = (b - a for a, b in zip(before, clocks(), strict=True))
        memory_mib = sum(map(pss_mib, memory_of))
        report = json.loads(load.finish())
    if report["disconnects"]:
        raise BenchError(f"{report['disconnects']} clients were disconnected")
    return {
        "cpu": server_s / wall_s,
        "pss_mib": memory_mib,
        "kb_per_client_s": report["bytes_per_client_s"] / 1000,
        "flushes_per_s": float(report["flushes_per_client_s"]),
        "clients_cpu": clients_s / wall_s,
    }


def lifetime_s(settings: Settings) -> int:
    """When clients give up by themselves, should nobody stop them."""
    return WARM_UP_S + settings.seconds + 60


def run_roomwire(settings: Settings, rooms: int) -> Figures:
    roomwire, port = settings.program("roomwire"), free_port()
    # On disk, since the syncs of Redis would be free in a /tmp that is kept in memory.
    with tempfile.TemporaryDirectory(prefix="bench-data-", dir=settings.programs.parent) as data:
        up = [roomwire, "up", "--game", ROOT / "examples/arena", "--port", port, "--data", data]
        with spawn(up, two_cores()[0]) as stack:
            stack.wait_until(lambda: is_ready(port), "the stack to be ready")
            processes = children(stack.process.pid)
            services = [pid for pid, name in processes.items() if name.startswith("roomwire-")]
            bots = [roomwire, "bots", f"--url=ws://127.0.0.1:{port}", "--game=arena", "--json"]
            bots += [f"--rooms={rooms}", f"--clients={CLIENTS_PER_ROOM}"]
            bots += [f"--seconds={lifetime_s(settings)}"]
            return measure(settings, bots, [stack.process.pid, *processes], services)


def run_baseline(settings: Settings, rooms: int) -> Figures:
    with spawn([*NODE, BASELINE / "server.js", rooms], two_cores()[0]) as server:
        server.wait_until(lambda: server.stdout.read_text().endswith("\n"), "Node to listen")
        port = int(server.stdout.read_text())
        clients = [*NODE, BASELINE / "clients.js", port, rooms, CLIENTS_PER_ROOM]
        pids = [server.process.pid]
        return measure(settings, [*clients, lifetime_s(settings)], pids, pids)


SERVERS = {"roomwire": run_roomwire, "node-ws-json": run_baseline}


def compare(settings: Settings, rooms: int) -> list[Row]:
    runs: dict[str, list[Figures]] = {name: [] for name in SERVERS}
    for _ in range(settings.runs):
        for name, run_server in SERVERS.items():
            runs[name].append(run_server(settings, rooms))
            print(f"  {name}, {rooms} rooms: cpu {runs[name][-1]['cpu']:.3f}", file=sys.stderr)
    medians = {
        name: {key: statistics.median(run[key] for run in figures) for key in figures[0]}
        for name, figures in runs.items()
    }
    return [
        {
            "server": name,
            "rooms": rooms,
            **figures,
            "cpu_ratio": figures["cpu"] / medians["node-ws-json"]["cpu"],
            "rate_held": min(run["flushes_per_s"] for run in runs[name]) >= FLUSHES_HELD,
        }
        for name, figures in medians.items()
    ]


def run(settings: Settings) -> list[Row]:
    return [row for rooms in settings.rooms for row in compare(settings, rooms)]
