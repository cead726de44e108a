"""UTC jobs through the whole stack: how late they reach their rooms, and how many a second."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

from harness.stack import Stack
from histograms import merged, percentile_ms
from measure import Row, Settings
from roomwire_client import Client
from stacks import running

GAMES = Path(__file__).with_name("games")
ROOMS = 10
STEADY_JOBS_PER_S = 1000
STEADY_DELAY_MS = (200, 1000)
BATCH_JOBS = 4000  # the command `many` schedules four lots of a quarter each

#: Schedules jobs in a client's room until a time on the monotonic clock, and returns how many.
Load = Callable[[Client, float], Awaitable[int]]


async def until_fired(client: Client, jobs: int) -> None:
    await client.until(lambda: client.room.object("tally")["fired"] == jobs, timeout_s=60)


async def steady(client: Client, until: float) -> int:
    """One job at a time, with deadlines that fall anywhere between the flushes."""
    delays = random.Random(client.room.name)
    sent: list[asyncio.Task[object]] = []
    start = time.monotonic()
    while (now := time.monotonic()) < until:
        while len(sent) < (now - start) * STEADY_JOBS_PER_S / ROOMS:
            after = delays.randint(*STEADY_DELAY_MS)
            sent.append(asyncio.create_task(client.command("one", after=after)))
        await asyncio.sleep(0.05)
    await asyncio.gather(*sent)
    await until_fired(client, len(sent))
    return len(sent)


async def flat_out(client: Client, until: float) -> int:
    """A new batch as soon as the last has been saved and has fired."""
    jobs = 0
    while time.monotonic() < until:
        await client.durable("many", each=BATCH_JOBS // 4)
        jobs += BATCH_JOBS
        await until_fired(client, jobs)
    return jobs


async def measure(stack: Stack, load: Load, seconds: int) -> Row:
    async with AsyncExitStack() as cleanup:
        clients = [await cleanup.enter_async_context(Client(stack.url)) for _ in range(ROOMS)]
        for number, client in enumerate(clients):
            await client.join("jobs", f"{load.__name__}-{number}")
        since, start = stack.logs.mark(), time.monotonic()
        jobs = sum(await asyncio.gather(*(load(client, start + seconds) for client in clients)))
        elapsed_s = time.monotonic() - start
        await stack.logs.wait("summary", service="room", since=stack.logs.mark(), count=2)
        for client in clients:
            await client.leave()
    summaries = stack.logs.find("summary", service="room", since=since)
    lateness = merged(summaries, "job_lateness_us")
    return {
        "load": load.__name__,
        "jobs": jobs,
        # The steady load's last jobs fire up to a second after it has stopped sending.
        "jobs_per_s": round(jobs / (seconds if load is steady else elapsed_s)),
        "late_p50_ms": percentile_ms(lateness, 50),
        "late_p99_ms": percentile_ms(lateness, 99),
        "from_timer": sum(each["jobs_from_timer"] for each in summaries) / lateness.total(),
        "checkpoints": sum(each["checkpoints"] for each in summaries),
    }


async def measure_all(settings: Settings) -> list[Row]:
    async with running(settings, GAMES, {}) as stack:
        return [await measure(stack, load, settings.seconds) for load in (steady, flat_out)]


def run(settings: Settings) -> list[Row]:
    return asyncio.run(measure_all(settings))
