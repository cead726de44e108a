"""How the rate of chunks grows with workers that are each capped at a share of a core."""

import asyncio
import dataclasses
import hashlib
import os
import time
from dataclasses import dataclass

from harness.stack import Stack
from harness.system import run as run_program
from measure import ROOT, BenchError, Row, Settings
from roomwire_client import Client
from stacks import running

CORES_EACH = 0.3
GOAL = 2.5  # for three workers against one
WAIT_S = 180


@dataclass(frozen=True)
class Delivery:
    seconds: float
    digests: dict[tuple[int, int], bytes]


async def prepare(stack: Stack, workers: int) -> None:
    """Leaves capped workers, and a room process whose cache is empty."""
    await stack.scale("terrain-gen", workers)
    containers = [each.container for each in await stack.instances("terrain-gen")]
    await run_program("docker", "update", "--cpus", CORES_EACH, *containers)
    await stack.terminate(*await stack.instances("room"))
    await stack.settled()


async def fill_window(stack: Stack, name: str, kill: bool) -> Delivery:
    async with Client(stack.url) as client:
        victim = (await stack.instances("terrain-gen"))[0]
        terrain = (await client.join("workers", name)).terrain
        await client.until(lambda: terrain.window)
        start = time.monotonic()
        try:
            if kill:
                await client.until(lambda: len(terrain.chunks) >= 8, WAIT_S)
                await stack.kill(victim)
                if terrain.complete:
                    raise BenchError("the window was full before the worker had died")
            await client.until(lambda: terrain.complete, WAIT_S)
        except TimeoutError:
            lost = len(terrain.window) - len(terrain.chunks)
            raise BenchError(f"{lost} chunks never came in the run {name}") from None
        seconds = time.monotonic() - start
        digests = {at: hashlib.sha256(each.data).digest() for at, each in terrain.chunks.items()}
        await client.leave()
        return Delivery(seconds, digests)


async def measure_all(settings: Settings) -> list[Row]:
    rows: list[Row] = []
    first = None
    on_compose = dataclasses.replace(settings, stack="compose")
    async with running(on_compose, ROOT / "tests/bench/games", {}) as stack:
        for workers, kill in ((1, False), (3, False), (4, True)):
            await prepare(stack, workers)
            delivery = await fill_window(stack, f"workers-{workers}", kill)
            first = first or delivery
            if delivery.digests != first.digests:
                raise BenchError(f"the chunks of {workers} workers differ from those of one")
            rows.append(
                {
                    "workers": workers,
                    "killed": int(kill),
                    "identical_chunks": len(delivery.digests),
                    "chunks_s": len(delivery.digests) / delivery.seconds,
                    "times_one": first.seconds / delivery.seconds,
                    **({"goal": GOAL} if workers == 3 else {}),
                    "load": os.getloadavg()[0],
                }
            )
    return rows


def run(settings: Settings) -> list[Row]:
    return asyncio.run(measure_all(settings))
