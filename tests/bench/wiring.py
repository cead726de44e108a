"""Signals through the real bus, and what a heavy graph costs the room that it serves.

A meter sends out again every signal that it is delivered, so a fixed number go round and round.
"""

import asyncio
import os
import tempfile
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from harness.stack import Stack
from histograms import merged, percentile_ms
from measure import BenchError, Row, Settings, cpu_seconds
from roomwire_client import Client
from stacks import running

GOAL = 500_000
#: Five nodes, each of which does some arithmetic. A graph repeats them.
STAGES = (
    "add, b: 3",
    "multiply, b: 0.5",
    "abs",
    "clamp, min: 0, max: 100",
    "range_map, in_max: 100, out_max: 50",
)
GAME = """
format: 1
name: wiring
prefabs:
  player: {tags: [source], outputs: {out: float}}
  meter:
    tags: [source]
    properties: {received: int}
    outputs: {out: float}
    inputs: {in: {type: float, do: [add: {received: 1}, emit: {out: $value}]}}
rooms:
"""
KIND = """
  %(name)s:
    flush: %(flush_ms)dms
    seat_grace: 0ms
    graph: %(name)s
    player: player
    objects: [{name: meter, prefab: meter}]
    commands: {start: {args: {count: int}, do: [schedule: {job: send, count: $count}]}}
    jobs: {send: {do: [emit: {out: 1}]}}
"""


@dataclass(frozen=True)
class Case:
    name: str
    nodes: int
    rooms: int
    flush_ms: int
    signals: int  # going round in each room


CASES = (
    Case("one_room", nodes=10, rooms=1, flush_ms=20, signals=16_000),
    Case("three_rooms", nodes=10, rooms=3, flush_ms=50, signals=16_000),
    Case("no_nodes", nodes=0, rooms=4, flush_ms=50, signals=100),
    Case("heavy", nodes=2000, rooms=4, flush_ms=50, signals=100),
)


def chain(nodes: int) -> str:
    lines = ["format: 1", "nodes:", "  from: {kind: object, tag: source}"]
    lines += ["  to: {kind: object, name: meter}"]
    wires, last = [], "from"
    for index in range(nodes):
        stage = STAGES[index % len(STAGES)]
        lines.append(f"  n{index}: {{kind: {stage}}}")
        wires.append(f"  - {last}.out -> n{index}.{'a' if ' b:' in stage else 'in'}")
        last = f"n{index}"
    return "\n".join([*lines, "wires:", *wires, f"  - {last}.out -> to.in", ""])


def write_game(folder: Path) -> None:
    (folder / "graphs").mkdir(parents=True)
    (folder / "game.yaml").write_text(GAME + "".join(KIND % vars(case) for case in CASES))
    for case in CASES:
        (folder / f"graphs/{case.name}.yaml").write_text(chain(case.nodes))


async def measure_case(stack: Stack, case: Case, seconds: int) -> Row:
    (room,), (router,) = await stack.instances("room"), await stack.instances("event-router")
    async with AsyncExitStack() as cleanup:
        clients = [await cleanup.enter_async_context(Client(stack.url)) for _ in range(case.rooms)]
        for index, client in enumerate(clients):
            await client.join("wiring", f"{case.name}-{index}", kind=case.name)
            await client.command("start", count=case.signals)

        def received(client: Client) -> int:
            return int(client.room.object("meter")["received"])

        def read() -> tuple[float, ...]:
            ticks_ms = sum(client.room.time_ms for client in clients)
            cpu = cpu_seconds(room.pid), cpu_seconds(router.pid)
            return time.monotonic(), sum(map(received, clients)), ticks_ms / case.flush_ms, *cpu

        await clients[-1].until(lambda: received(clients[-1]) > 5 * case.signals, 60)
        await stack.logs.wait("summary", service="room", since=stack.logs.mark())
        since, before = stack.logs.mark(), read()
        await asyncio.sleep(seconds)
        elapsed, signals, flushes, room_s, router_s = (
            b - a for a, b in zip(before, read(), strict=True)
        )
        flush_us = merged(stack.logs.find("summary", service="room", since=since), "flush_us")
        for client in clients:
            await client.leave()
    if stack.logs.find("node_overflowed"):
        raise BenchError(f"signals were dropped in the case {case.name}")
    for index in range(case.rooms):
        await stack.logs.wait("room_closed", room=f"wiring/{case.name}-{index}")
    return {
        "case": case.name,
        "nodes": case.nodes,
        "rooms": case.rooms,
        "flush_ms": case.flush_ms,
        "signals_s": round(signals / elapsed),
        **({"goal": GOAL} if case.nodes == 10 else {}),
        "flush_p50_ms": percentile_ms(flush_us, 50),
        "flush_p99_ms": percentile_ms(flush_us, 99),
        "room_cpu_ms_flush": 1000 * room_s / flushes,
        "router_cpu_ms_flush": 1000 * router_s / flushes,
        "load": os.getloadavg()[0],
    }


async def measure_all(settings: Settings) -> list[Row]:
    with tempfile.TemporaryDirectory(prefix="roomwire-bench-") as games:
        write_game(Path(games, "wiring"))
        async with running(replace(settings, stack="local"), Path(games), {}) as stack:
            return [await measure_case(stack, case, settings.seconds) for case in CASES]


def run(settings: Settings) -> list[Row]:
    return asyncio.run(measure_all(settings))
