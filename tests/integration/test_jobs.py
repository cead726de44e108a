"""Jobs, judged by the room's own clock and by the deadlines in its checkpoint."""

import time

import pytest

from harness.store import checkpoint_where, deadlines, hibernation, read_checkpoint, rings
from harness.system import eventually
from harness.watch import heard, room_time_passes, sees

GAME = "clockwork"
HOUR_MS = 3_600_000
YEAR_MS = 365 * 24 * HOUR_MS
both_clocks = pytest.mark.parametrize("clock", ["room", "utc"])


@both_clocks
async def test_a_one_shot_job_fires_once_and_not_early(play, clock):
    client = await play(GAME)
    room, start_ms = client.room, client.room.time_ms
    await client.command(f"once_{clock}", name="tea", ms=400)
    await sees(client, lambda: heard(client))
    assert room.time_ms >= start_ms + 400
    await room_time_passes(client, 500)
    assert (heard(client), room.object("bell")["rings"]) == (["tea"], 1)
    assert await client.command("remaining", name="tea") == -1


async def test_jobs_fire_by_deadline_and_then_in_the_order_scheduled(play):
    client = await play(GAME)
    await client.command("peal")
    await sees(client, lambda: len(heard(client)) == 4)
    assert heard(client) == ["first", "second", "third", "fourth"]


@both_clocks
async def test_a_cancelled_job_stops(play, clock):
    client = await play(GAME)
    await client.command(f"every_{clock}", name="drip", ms=50)
    await sees(client, lambda: len(heard(client)) >= 3)
    await client.command("cancel", name="drip")
    count = len(heard(client))
    await room_time_passes(client, 300)
    assert len(heard(client)) == count
    assert await client.command("remaining", name="drip") == -1
    await client.command("cancel", name="drip")


@both_clocks
async def test_a_job_a_year_away_tells_its_time_and_can_be_moved(play, clock):
    client = await play(GAME)
    await client.command(f"once_{clock}", name="harvest", ms=YEAR_MS)
    assert YEAR_MS - HOUR_MS < await client.command("remaining", name="harvest") <= YEAR_MS
    await client.command("move", name="harvest", ms=HOUR_MS)
    assert 0 < await client.command("remaining", name="harvest") <= HOUR_MS
    assert heard(client) == []
    await client.command("move", name="harvest", ms=100)
    assert await sees(client, lambda: heard(client)) == ["harvest"]


@pytest.mark.parametrize("how", ["move", "once_room", "once_utc"])
async def test_a_job_that_is_put_off_or_replaced_does_not_fire_at_its_old_time(play, how):
    client = await play(GAME)
    await client.command("every_room", name="alarm", ms=100)
    await client.command(how, name="alarm", ms=HOUR_MS)
    count = len(heard(client))
    await room_time_passes(client, 300)
    assert len(heard(client)) == count
    assert await client.command("remaining", name="alarm") > HOUR_MS / 2


@both_clocks
async def test_declaring_a_repeating_job_again_keeps_its_deadline(stack, play, clock):
    client = await play(GAME)
    await client.command(f"every_{clock}", name="chime", ms=HOUR_MS)
    first = await read_checkpoint(stack, client.room)
    await client.command(f"every_{clock}", name="chime", ms=HOUR_MS)
    second = await read_checkpoint(stack, client.room)
    assert second.time_ms > first.time_ms
    assert (len(second.jobs.jobs), deadlines(second)) == (1, deadlines(first))


async def test_several_periods_keep_their_phases_side_by_side(stack, play):
    client = await play(GAME)
    periods = {"10": "room", "70": "utc", "130": "room", "310": "utc"}
    for name, clock in periods.items():
        await client.command(f"every_{clock}", name=name, ms=int(name))
    before = await read_checkpoint(stack, client.room)
    await sees(client, lambda: heard(client).count("310") >= 3)
    await client.durable("step")
    after = await read_checkpoint(stack, client.room)

    for name in periods:
        fired = [
            event
            for event in client.room.events
            if event.value == name and before.tick <= event.tick < after.tick
        ]
        elapsed, drift_ms = divmod(deadlines(after)[name] - deadlines(before)[name], int(name))
        assert drift_ms == 0, name
        # A stall makes one firing of several. The flushes at both ends may count or not.
        assert 0 < len(fired) <= elapsed + 50 // int(name) + 1, name


async def test_a_due_job_wakes_a_hibernated_room_which_then_sleeps_again(stack, play):
    client = await play(GAME)
    room = client.room
    await client.command("once_utc", name="later", ms=HOUR_MS)
    # A room stays awake for a job that is due within 2 s, and for a second after it empties.
    await client.command("once_utc", name="alarm", ms=4000)
    await client.leave()

    done = await checkpoint_where(stack, room, lambda each: rings(each) and each.hibernating)
    assert (rings(done), deadlines(done).keys()) == (1, {"later"})
    room_id = f"{GAME}/{room.name}"
    assert float(await stack.redis("ZSCORE", "rw:deadlines", room_id)) == deadlines(done)["later"]


async def test_room_time_pauses_in_hibernation_and_utc_does_not(stack, play):
    client = await play(GAME)
    room = client.room
    await client.command("once_room", name="room", ms=HOUR_MS)
    await client.command("once_utc", name="utc", ms=HOUR_MS)
    await client.leave()
    asleep = await hibernation(stack, room)
    await eventually(lambda: time.time() * 1000 > asleep.utc_ms + 1000, "a second of sleep")

    await client.join(GAME, room.name)
    await client.durable("step")
    awake = await read_checkpoint(stack, room)
    assert deadlines(awake) == deadlines(asleep)
    assert (awake.utc_ms - asleep.utc_ms) - (awake.time_ms - asleep.time_ms) >= 900
