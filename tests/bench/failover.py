"""How long play pauses when a process is killed or stopped, with durable bots playing."""

import asyncio
from collections.abc import Awaitable, Callable

from harness.stack import Stack
from harness.system import SERVICES, eventually
from measure import ROOT, BenchError, Row, Settings
from stacks import running

ROOMS = 4
CLIENTS = 4
PLAY_S = 1  # before a fault, and again once the stack is whole
TOTALS = (
    "disconnects",
    "resumes",
    "mismatches",
    "durable_acked",
    "durable_lost",
    "durable_doubled",
)

Fault = Callable[[Stack], Awaitable[None]]


def end(service: str, gently: bool) -> Fault:
    async def fault(stack: Stack) -> None:
        instances = await stack.instances(service)
        if service == "room":
            owners = await stack.redis("SMEMBERS", "rw:owners")
            instances = [each for each in instances if each.id in owners]
        await (stack.terminate if gently else stack.kill)(instances[0])

    return fault


FAULTS: dict[str, Fault] = {
    "SIGTERM room": end("room", gently=True),
    **{f"kill -9 {service}": end(service, gently=False) for service in SERVICES},
    "kill -9 redis": lambda stack: stack.kill_redis(),
}


async def recovered(stack: Stack) -> bool:
    """The old lease has run out and every room has a living owner. Ending the run any sooner
    would cut the pause short."""
    members = set(await stack.redis("HKEYS", "rw:members"))
    owners = set(await stack.redis("SMEMBERS", "rw:owners"))
    return owners <= members and len(members) == sum(stack.counts.values())


async def play_through(stack: Stack, game: str, fault: Fault) -> dict[str, int]:
    async with stack.bots(game, rooms=ROOMS, clients=CLIENTS, durable=True) as bots:
        await bots.playing()
        await asyncio.sleep(PLAY_S)
        await fault(stack)
        await stack.settled()
        await eventually(lambda: recovered(stack), "the work to move")
        await asyncio.sleep(PLAY_S)
        report: dict[str, int] = await bots.finish()
        if bots.process.returncode != 0:
            raise BenchError(bots.errors.digest())
        return report


async def measure_all(settings: Settings) -> list[Row]:
    rows: list[Row] = []
    async with running(settings, ROOT / "examples", {"room": 2}) as stack:
        for name, fault in FAULTS.items():
            reports = [await play_through(stack, game, fault) for game in ("meadow", "arena")]
            rows.append(
                {
                    "stack": settings.stack,
                    "fault": name,
                    "max_gap_ms": max(report["max_gap_ms"] for report in reports),
                    **{key: sum(report[key] for report in reports) for key in TOTALS},
                }
            )
    return rows


def run(settings: Settings) -> list[Row]:
    return asyncio.run(measure_all(settings))
