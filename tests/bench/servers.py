"""The servers that play the arena workload, and what it costs them.

A server has one core and its clients another. The sides of a comparison take turns, so that a
machine whose speed drifts treats them alike.
"""

import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.system import free_port
from measure import (
    BenchError,
    Child,
    Row,
    Settings,
    children,
    cpu_seconds,
    is_ready,
    pss_mib,
    spawn,
    two_cores,
)
from workload import GAME, Workload, write_pack

ROOMWIRE, BASELINE, FLOOR = "roomwire", "node-ws-json", "floor"
#: The parts of a stack. The rest is the three services that the arena leaves idle, and `up`.
PARTS = ("gateway", "room", "timer", "redis", "rest")
FLUSHES_HELD = 19.5  # of 20 a second, with room for the ends of a short run
WARM_UP_S = 1
NODE_WARM_UP_S = 4  # for its compiler
SCRIPTS = Path(__file__).with_name("baseline")
NODE = ["env", "NODE_PATH=/usr/share/nodejs", "node"]

Figures = dict[str, float]


class ClientsError(BenchError):
    """The server started, but its clients could not all join, or did not end well."""


@dataclass(frozen=True)
class Server:
    child: Child
    port: int
    #: The part that each process belongs to, by process id.
    parts: dict[int, str]
    #: The processes whose memory counts.
    services: list[int]

    @property
    def url(self) -> str:
        return f"ws://127.0.0.1:{self.port}"


def part_of(program: str) -> str:
    name = "redis" if program.startswith("redis") else program.removeprefix("roomwire-")
    return name if name in PARTS else "rest"


@contextmanager
def stack(
    settings: Settings,
    pack: dict[str, Any],
    cores: Sequence[int],
    scripts: dict[str, str] | None = None,
    variables: Sequence[str] = (),
) -> Iterator[Server]:
    """`roomwire up` with its default settings, which the tests' stacks do not keep."""
    port = free_port()
    # On disk, since the syncs of Redis would be free in a /tmp that is kept in memory.
    with tempfile.TemporaryDirectory(prefix="bench-data-", dir=settings.programs.parent) as folder:
        game, data = Path(folder, GAME), Path(folder, "data")
        write_pack(game, pack, scripts or {})
        command = ["env", *variables, settings.program("roomwire"), "up", "--game", game]
        with spawn([*command, "--port", port, "--data", data], *cores) as up:
            up.wait_until(lambda: is_ready(port), "the stack to be ready")
            programs = children(up.process.pid)
            parts = {pid: part_of(name) for pid, name in programs.items()}
            services = [pid for pid, name in programs.items() if name.startswith("roomwire-")]
            yield Server(up, port, parts | {up.process.pid: "rest"}, services)


def cpu_shares(parts: dict[int, str], seconds: float) -> Figures:
    """Waits, and returns the share of a core that each part used meanwhile."""
    began, before = time.monotonic(), {pid: cpu_seconds(pid) for pid in parts}
    time.sleep(seconds)
    shares: Figures = defaultdict(float)
    for pid, part in parts.items():
        shares[part] += (cpu_seconds(pid) - before[pid]) / (time.monotonic() - began)
    return shares


def cpu_figures(shares: Figures) -> Figures:
    by_part = {f"cpu_{part}": shares[part] for part in PARTS if part in shares}
    return {"cpu": sum(shares.values()), **by_part}


def measure(settings: Settings, server: Server, clients: Child, warm_up_s: int) -> Figures:
    """The clients start, stop and report as `roomwire bots --json` does."""
    try:
        clients.wait_until(lambda: "playing" in clients.stderr.read_text(), "the clients to join")
    except BenchError as error:
        raise ClientsError(error) from error
    time.sleep(warm_up_s)
    shares = cpu_shares(server.parts | {clients.process.pid: "clients"}, settings.seconds)
    memory_mib = sum(map(pss_mib, server.services))
    try:
        report = json.loads(clients.finish())
    except BenchError as error:
        raise ClientsError(error) from error
    if report["disconnects"]:
        raise ClientsError(f"{report['disconnects']} clients were disconnected")
    if report.get("input_p99_ms") == 0:
        raise ClientsError("no input took effect")
    return {
        "clients_cpu": shares.pop("clients"),
        **cpu_figures(shares),
        "pss_mib": memory_mib,
        "kb_per_client_s": report["bytes_per_client_s"] / 1000,
        "flushes_per_s": float(report["flushes_per_client_s"]),
        **{key: float(report[key]) for key in ("input_p99_ms", "max_gap_ms") if key in report},
    }


def lifetime_s(settings: Settings) -> int:
    """When clients give up by themselves, should nobody stop them."""
    return settings.seconds + 60


def bots(settings: Settings, server: Server, load: Workload, seconds: float) -> list[str | Path]:
    command = [settings.program("roomwire"), "bots", f"--url={server.url}", f"--game={GAME}"]
    sizes = [f"--rooms={load.rooms}", f"--clients={load.clients}", f"--seconds={seconds}"]
    return [*map(str, command), *sizes, "--json"]


def play(settings: Settings, server: Server, load: Workload, cores: Sequence[int]) -> Figures:
    with spawn(bots(settings, server, load, lifetime_s(settings)), *cores) as clients:
        return measure(settings, server, clients, WARM_UP_S)


def run_roomwire(settings: Settings, load: Workload) -> Figures:
    own, other = two_cores()
    with stack(settings, load.pack(), [own]) as server:
        return play(settings, server, load, [other])


def run_peer(settings: Settings, load: Workload, command: list[object], warm_up_s: int) -> Figures:
    own, other = two_cores()
    with spawn(command, own) as peer:
        peer.wait_until(lambda: peer.stdout.read_text().endswith("\n"), "the server to listen")
        port, pid = int(peer.stdout.read_text()), peer.process.pid
        arguments = [port, load.rooms, load.clients, lifetime_s(settings)]
        with spawn([*NODE, SCRIPTS / "clients.js", *arguments], other) as clients:
            return measure(settings, Server(peer, port, {pid: "peer"}, [pid]), clients, warm_up_s)


def run_baseline(settings: Settings, load: Workload) -> Figures:
    command = [*NODE, SCRIPTS / "server.js", load.rooms, load.entities]
    return run_peer(settings, load, command, NODE_WARM_UP_S)


def run_floor(settings: Settings, load: Workload) -> Figures:
    return run_peer(settings, load, [settings.program("bench-floor"), load.rooms], WARM_UP_S)


def take_turns(settings: Settings, sides: list[tuple[str, Workload]]) -> list[Row]:
    """A row of medians for each side."""
    runners: dict[str, Callable[[Settings, Workload], Figures]]
    runners = {ROOMWIRE: run_roomwire, BASELINE: run_baseline, FLOOR: run_floor}
    runs: list[list[Figures]] = [[] for _ in sides]
    for _ in range(settings.runs):
        for (name, load), figures in zip(sides, runs, strict=True):
            figures.append(runners[name](settings, load))
            print(f"  {name}, {load}: cpu {figures[-1]['cpu']:.3f}", file=sys.stderr)
    return [
        {
            "server": name,
            "rooms": load.rooms,
            "entities": load.entities,
            "clients": load.clients,
            **{key: statistics.median(run[key] for run in figures) for key in figures[0]},
            "rate_held": all(run["flushes_per_s"] >= FLUSHES_HELD for run in figures),
        }
        for (name, load), figures in zip(sides, runs, strict=True)
    ]


def against_baseline(settings: Settings, load: Workload, *others: str) -> list[Row]:
    """Rows for Roomwire, the baseline and the others, in that order."""
    rows = take_turns(settings, [(name, load) for name in (ROOMWIRE, BASELINE, *others)])
    return [row | {"cpu_ratio": float(row["cpu"]) / float(rows[1]["cpu"])} for row in rows]
