"""Bots play on the Compose stack through a seeded schedule of faults."""

import time
from collections import Counter
from statistics import median

import pytest

from harness.compose import ComposeStack
from harness.receiver import Receiver
from harness.system import ROOT

from . import audit, faults
from .crowd import GAME, Crowd

REPORTS = ROOT / "build/reports"
# What the faults made the services do.
REACTIONS = ("room_fenced", "room_handed_over", "lease_lapsed", "peer_gap", "timer_unavailable")


@pytest.fixture
async def stack(pytestconfig):
    log = REPORTS / f"chaos-{pytestconfig.getoption('seed')}.log"
    print(f"\nThe services' log goes to {log}")
    await faults.build_cutter()
    with audit.workspace() as folders:
        stack = ComposeStack(*folders, {"room": 2, "gateway": 2}, several_gateways=True)
        try:
            await stack.up()
            yield stack
        finally:
            await stack.destroy()
            REPORTS.mkdir(parents=True, exist_ok=True)
            log.write_text("".join(f"{line}\n" for line in sorted(stack.logs.lines)))


async def endure(stack, crowd, injector, rounds):
    """Returns how long the players waited after each round's faults were mended."""
    waits = []
    await injector.look()
    for number, overlapping in enumerate(rounds, start=1):
        print(f"{time.strftime('%T', time.gmtime())} round {number} of {len(rounds)}")
        mended_s = await injector.round(overlapping)
        await crowd.served(only="busy")
        waits.append(time.monotonic() - mended_s)
        assert await audit.pool_problems(stack) + injector.crashes() + crowd.problems == []
    return waits


# Each step has its own deadline.
@pytest.mark.timeout(0)
async def test_nothing_acknowledged_is_lost_or_doubled(stack, pytestconfig):
    seed, count = pytestconfig.getoption("seed"), pytestconfig.getoption("faults")
    print(f"make chaos FAULTS={count} SEED={seed}")
    injector = faults.Injector(stack)
    async with Receiver(stack) as receiver:
        await audit.publish(stack, receiver)
        async with (
            Crowd(stack.url, seed, busy_banks=4, quiet_banks=2, guests=3) as crowd,
            stack.bots(GAME, rooms=2, seconds=600 + 120 * count, durable=True) as bots,
        ):
            await bots.playing()
            await crowd.served()
            waits = await endure(stack, crowd, injector, faults.schedule(seed, count))
            report = await bots.finish()
            assert bots.process.returncode == 0, bots.errors.digest()
            problems = await audit.final_problems(stack, crowd, receiver)
    await injector.look()
    assert problems + injector.crashes() == []
    assert (report["durable_lost"], report["durable_doubled"], report["mismatches"]) == (0, 0, 0)
    assert injector.done.total() == count
    assert min(report["durable_acked"], report["hash_checks"], crowd.counts["hashes compared"]) > 0

    events = Counter(record["event"] for record in stack.logs.records)
    print(f"faults: {dict(injector.done)}")
    print(f"cuts: {injector.packets_stopped} packets stopped; {injector.idle_cuts} stopped none")
    print(f"services: { {event: events[event] for event in REACTIONS} }")
    print(f"players: {dict(crowd.counts)}; {len(receiver.deliveries)} webhooks")
    print(f"roomwire bots: {report}")
    print(f"served again after {median(waits):.1f} s at the median, and {max(waits):.1f} s at most")
