"""The gaps between an idle player's flushes, while the rest of the room teleports at once."""

import asyncio
import contextlib
import itertools
import math
import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from measure import ROOT, WAIT_S, BenchError, Row, Settings
from roomwire_client import Client
from stacks import running

GAME = "teleport"
MOVERS = 200
PERIOD_MS = 50  # as in the pack
GOAL_PERIODS = 2


async def record_flushes(url: str) -> list[float]:
    """When each flush came, until one of the movers left."""
    times = []
    async with Client(url) as client:
        room = await client.join(GAME, GAME)
        with client.listen(lambda f: times.append(time.monotonic()) if f.HasField("own") else None):
            await client.until(lambda: len(room.players) <= MOVERS, None)
    return times


def idle_player(url: str) -> list[float]:
    """Runs in a process of its own, so that it never waits behind the movers' frames."""
    return asyncio.run(record_flushes(url))


async def teleport(movers: list[Client], row: int) -> float:
    """Returns the seconds until every mover had a whole new window."""

    async def lands(client: Client, before: tuple[int, int]) -> None:
        terrain = client.room.terrain
        await client.until(lambda: terrain.window[0] != before and terrain.complete, WAIT_S)

    start = time.monotonic()
    landings = [lands(each, each.room.terrain.window[0]) for each in movers]
    await asyncio.gather(movers[0].command("scatter", movers=MOVERS, row=row), *landings)
    return time.monotonic() - start


def describe(phase: str, times: list[float], start: float, end: float) -> Row:
    pairs = itertools.pairwise(times)
    gaps = sorted(1000 * (b - a) for a, b in pairs if b > start and a < end)
    if not gaps or times[-1] < end - 1:
        raise BenchError("the idle player stopped hearing from the room")
    p99 = gaps[math.ceil(0.99 * len(gaps)) - 1]
    return {
        "movers": phase,
        "gaps": len(gaps),
        "p50_ms": statistics.median(gaps),
        "p99_ms": p99,
        "max_ms": gaps[-1],
        "p99_periods": p99 / PERIOD_MS,
    }


async def measure_all(settings: Settings) -> list[Row]:
    async with contextlib.AsyncExitStack() as cleanup:
        spawning = multiprocessing.get_context("spawn")
        pool = cleanup.enter_context(ProcessPoolExecutor(1, spawning))
        stack = await cleanup.enter_async_context(running(settings, ROOT / "tests/bench/games", {}))
        movers = [await cleanup.enter_async_context(Client(stack.url)) for _ in range(MOVERS)]
        await asyncio.gather(*(each.join(GAME, GAME) for each in movers))
        idle = asyncio.get_running_loop().run_in_executor(pool, idle_player, stack.url)
        await movers[0].until(lambda: len(movers[0].room.players) > MOVERS, WAIT_S)
        await teleport(movers, 0)

        still = time.monotonic()
        await asyncio.sleep(settings.seconds)
        moving = time.monotonic()
        landings: list[float] = []
        while time.monotonic() < moving + 2 * settings.seconds:
            landings.append(await teleport(movers, 1 + len(landings)))
        end = time.monotonic()
        chunks = len(landings) * sum(len(each.room.terrain.chunks) for each in movers)
        await movers[0].leave()
        times = await asyncio.wait_for(idle, WAIT_S)
    return [
        describe("still", times, still, moving),
        describe("teleporting", times, moving, end)
        | {
            "goal": GOAL_PERIODS,
            "teleports": len(landings),
            "all_landed_s": statistics.median(landings),
            "chunks_s": chunks / (end - moving),
            "load": os.getloadavg()[0],
        },
    ]


def run(settings: Settings) -> list[Row]:
    return asyncio.run(measure_all(settings))
