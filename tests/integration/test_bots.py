"""The whole stack under `roomwire bots`."""

import pytest

from harness.programs import roomwire
from harness.stack import SUMMARY_MS
from harness.system import environment, eventually, free_port

SOURCES = ("from_timer", "local")


async def test_meadow_bots_use_every_service_and_the_timer_drives_the_rooms(stack):
    # A summary counts since the one before, so this leaves out the stack's start.
    start = {"workers": 3, "degraded": False, "since": stack.logs.mark()}
    await stack.logs.wait("summary", service="room", **start)
    mark = stack.logs.mark()

    def timer_did_99_percent(work):
        summaries = stack.logs.find("summary", service="room", since=mark)
        from_timer, local = (sum(each[f"{work}_{by}"] for each in summaries) for by in SOURCES)
        return from_timer > 0 and from_timer >= 0.99 * (from_timer + local)

    async with stack.bots("meadow", rooms=4, clients=4) as bots:
        await bots.playing()
        await stack.logs.wait(
            "summary", service="room", since=stack.logs.mark(), count=10_000 // SUMMARY_MS
        )
        # One stall of the machine is over 1% of ten seconds. The run then goes on, and all counts.
        await eventually(
            lambda: timer_did_99_percent("flushes") and timer_did_99_percent("jobs"),
            "the timer to have posted 99% of all flushes and jobs",
            60,
        )
        report = await bots.finish()
    assert bots.process.returncode == 0
    assert report["clients"] == 16
    assert report["chunks"] >= 16 * 9
    for count in ("flushes", "activations", "deactivations", "slot_reuses", "bytes_per_client_s"):
        assert report[count] > 0, count
    assert (report["mismatches"], report["disconnects"]) == (0, 0)

    workers = await stack.instances("terrain-gen")
    assert len(workers) == 3
    for worker in workers:
        await stack.logs.wait("first_chunk", instance=worker.id)
        await stack.logs.wait("summary", instance=worker.id, where=lambda each: each["chunks"] > 0)


@pytest.mark.parametrize("game", ["arena", "meadow-250ms"])
async def test_bots_that_are_interrupted_still_report(stack, game):
    async with stack.bots(game, clients=3) as bots:
        await bots.playing()
        await stack.logs.wait("summary", service="room", since=stack.logs.mark(), count=3)
        report = await bots.finish()
    assert bots.process.returncode == 0
    assert report["clients"] == 3
    assert report["flushes"] > 0
    assert (report["mismatches"], report["disconnects"]) == (0, 0)


async def test_bots_name_a_game_that_the_stack_lacks(stack):
    async with stack.bots("no-such-game") as bots:
        assert await bots.wait() == 1
    assert "no-such-game" in bots.errors.digest()


@pytest.mark.only("local")
async def test_bots_find_the_gateway_as_the_admin_commands_do(stack, tmp_path):
    for variables in (
        {"ROOMWIRE_DATA": stack.folder / "data", "ROOMWIRE_PORT": free_port()},
        {"ROOMWIRE_DATA": tmp_path, "ROOMWIRE_PORT": stack.port},
    ):
        flags = ("--game", "arena", "--clients", 1, "--seconds", 0.1)
        done = await roomwire("bots", *flags, env=environment(**variables))
        assert done.returncode == 0, done.stderr
