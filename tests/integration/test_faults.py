"""Processes die, freeze, stop and multiply while people play. See docs/guarantees.md.

These tests share one stack, which each leaves whole.
"""

import asyncio
import contextlib
import time
from types import SimpleNamespace

import pytest

from harness.clients import refusal
from harness.store import (
    checkpoint_where,
    deadlines,
    hibernation,
    key_of,
    properties,
    read_checkpoint,
    rings,
)
from harness.system import SERVICES, TIMEOUT_S, eventually
from harness.watch import heard, room_time_passes, sees

HOUR_MS = 3_600_000
EXAMPLES = ("arena", "meadow")
BOTS_PER_GAME = 4
HARMS = ("durable_lost", "durable_doubled", "durable_unanswered", "mismatches", "seats_lost")


@pytest.fixture
async def stack(spare_stack):
    await spare_stack.settled()
    return spare_stack


@contextlib.asynccontextmanager
async def bots_playing(stack, prefix):
    """Durable bots play both examples through the block. The list then has their reports."""
    options = {"rooms": 2, "clients": BOTS_PER_GAME // 2, "seconds": 300, "durable": True}
    rooms = [SimpleNamespace(game=game, name=f"{prefix}-{n}") for game in EXAMPLES for n in (1, 2)]
    reports = []
    async with contextlib.AsyncExitStack() as cleanup:
        runs = [
            await cleanup.enter_async_context(stack.bots(game, prefix=prefix, **options))
            for game in EXAMPLES
        ]
        await asyncio.gather(*(bots.playing() for bots in runs))
        await durable_traffic(stack, rooms)
        yield reports
        await durable_traffic(stack, rooms)
        reports += await asyncio.gather(*(bots.finish() for bots in runs))
    for bots, report in zip(runs, reports, strict=True):
        assert bots.process.returncode == 0, (report, bots.errors.digest())
        assert report["durable_acked"] > 0
        assert [harm for harm in HARMS if report[harm]] == [], report


async def durable_traffic(stack, rooms):
    """Waits until every bot has had one more durable command saved."""

    async def progress():
        checkpoints = [await read_checkpoint(stack, room) for room in rooms]
        return {p.account: p.last_durable for each in checkpoints for p in each.players.players}

    before = await progress()

    async def advanced():
        now = await progress()
        return sum(now[each] > before.get(each, 0) for each in now) == len(EXAMPLES) * BOTS_PER_GAME

    await eventually(advanced, "a durable command of every bot")


def counts(reports, field):
    return [report[field] for report in reports]


async def every_service_works(stack, connect, name):
    """A new meadow gets terrain, arrows from a pool and a signal from the router."""
    client = await connect(stack)
    room = await client.join("meadow", name)
    await client.command("fire_emp")
    await sees(client, lambda: room.terrain.complete and room.of_prefab("arrow"))
    await sees(client, lambda: not room.object("radio")["on"])
    await client.leave()


async def utc_passes(due_ms):
    await eventually(lambda: time.time() * 1000 > due_ms, "a deadline to pass")


@pytest.mark.parametrize("victim", [*SERVICES, "redis"])
async def test_killing_it_loses_and_doubles_nothing(stack, connect, room_name, victim):
    async with bots_playing(stack, room_name) as reports:
        if victim == "redis":
            mark = stack.logs.mark()
            await stack.kill_redis()
            await stack.logs.wait("redis_available", since=mark, count=sum(stack.counts.values()))
        else:
            await asyncio.gather(*map(stack.kill, await stack.instances(victim)))
        await stack.settled()
        await every_service_works(stack, connect, room_name)

    dropped = BOTS_PER_GAME if victim == "gateway" else 0
    assert counts(reports, "disconnects") == counts(reports, "resumes") == [dropped, dropped]
    if victim == "room":
        assert min(counts(reports, "epochs")) >= BOTS_PER_GAME


async def test_the_rooms_of_a_process_that_dies_are_taken_over(stack, play):
    client = await play("clockwork", kind="unsaved")
    room, epoch, me = client.room, client.room.epoch, client.room.entity.id
    await client.command("once_room", name="room", ms=HOUR_MS)
    await client.command("once_utc", name="utc", ms=HOUR_MS)
    await client.command("once_utc", name="meanwhile", ms=1500)
    before = deadlines(await read_checkpoint(stack, room))

    await stack.kill(await stack.owner(room))
    assert await asyncio.wait_for(client.durable("step"), TIMEOUT_S) == 1
    await sees(client, lambda: room.object("bell")["rings"])
    assert (room.epoch > epoch, room.entity.id) == (True, me)
    await client.durable("step")
    after = await read_checkpoint(stack, room)
    assert properties(after, "bell") == {"rings": 1, "starts": 1}
    assert deadlines(after) == {name: before[name] for name in ("room", "utc")}


async def test_a_process_frozen_past_its_lease_is_fenced_when_it_thaws(stack, play):
    client = await play("clockwork")
    room, old_epoch = client.room, client.room.epoch
    # The job gives the old owner something to save and to send.
    await client.command("every_room", name="tick", ms=50)
    old_owner, mark = await stack.owner(room), stack.logs.mark()
    epochs = []

    async with stack.frozen(old_owner):
        steps = [asyncio.create_task(client.durable("step")) for _ in range(3)]
        await sees(client, lambda: room.epoch > old_epoch)
        assert await asyncio.wait_for(asyncio.gather(*steps), TIMEOUT_S) == [1, 2, 3]
    with client.listen(lambda frame: epochs.append(frame.delta.epoch)):
        room_id = f"{room.game}/{room.name}"
        await stack.logs.wait("room_fenced", since=mark, instance=old_owner.id, room=room_id)
        await stack.settled()
        assert await client.durable("step") == 4

    assert old_epoch not in epochs
    assert await stack.owner(room) != old_owner
    assert int(await stack.redis("HGET", key_of(room), "epoch")) == room.epoch
    assert properties(await read_checkpoint(stack, room), room.entity.id)["steps"] == 4


async def test_stopping_one_of_two_room_processes_loses_no_state(stack, play, room_name):
    client = await play("clockwork", kind="unsaved")
    room, epoch = client.room, client.room.epoch
    await client.command("every_room", name="tick", ms=50)
    ticks, steps = [], []

    async def step_until_moved():
        while room.epoch == epoch:
            steps.append(await client.command("step"))
        steps.append(await client.command("step"))

    async with bots_playing(stack, room_name) as reports:
        with client.listen(lambda frame: frame.HasField("delta") and ticks.append(room.tick)):
            async with asyncio.timeout(TIMEOUT_S):
                await asyncio.gather(step_until_moved(), stack.terminate(await stack.owner(room)))
        await stack.settled()

    assert ticks == sorted(set(ticks))
    assert steps == list(range(1, len(steps) + 1))
    assert room.object("bell")["rings"] == len(heard(client))
    assert counts(reports, "disconnects") == [0, 0]


async def test_a_repeating_job_keeps_its_phase_through_stalls(stack, play):
    client = await play("clockwork")
    room = client.room
    await client.command("every_room", name="tick", ms=100)
    before, owner = await read_checkpoint(stack, room), await stack.owner(room)
    for stall_s in (0.23, 0.47):
        async with stack.frozen(owner):
            await asyncio.sleep(stall_s)
        await room_time_passes(client, 1000 * stall_s + 200)
    await client.durable("step")

    after = await read_checkpoint(stack, room)
    periods, drift_ms = divmod(deadlines(after)["tick"] - deadlines(before)["tick"], 100)
    assert drift_ms == 0
    assert 0 < rings(after) - rings(before) < periods, "missed periods make one firing"


async def test_a_deadline_holds_when_the_timers_restart_halfway_to_it(stack, play):
    client = await play("clockwork")
    room = client.room
    await client.command("every_room", name="slow", ms=2000)
    due_ms = deadlines(await read_checkpoint(stack, room))["slow"]
    await sees(client, lambda: room.time_ms >= due_ms - 1000)
    rang = asyncio.create_task(sees(client, lambda: heard(client) and room.time_ms))
    await asyncio.gather(*map(stack.terminate, await stack.instances("timer")))
    await stack.settled()

    assert await rang >= due_ms
    await client.durable("step")
    after = await read_checkpoint(stack, room)
    periods, drift_ms = divmod(deadlines(after)["slow"] - due_ms, 2000)
    assert drift_ms == 0
    assert 1 <= rings(after) <= periods


async def test_rooms_run_on_without_any_timer_and_go_back_to_one(stack, play):
    client = await play("clockwork")
    timers, owner = await stack.instances("timer"), await stack.owner(client.room)

    def summary(degraded, count):
        query = {"instance": owner.id, "degraded": degraded, "since": stack.logs.mark()}
        return stack.logs.wait("summary", where=lambda each: each[count], **query)

    async with stack.frozen(*timers):
        await stack.leases_end(*timers)
        await client.command("every_utc", name="tick", ms=100)
        await sees(client, lambda: len(heard(client)) >= 3)
        await summary(True, "jobs_local")
    await summary(False, "jobs_from_timer")
    await client.command("cancel", name="tick")
    assert client.room.object("bell")["rings"] == len(heard(client))


async def test_a_schedule_runs_once_with_two_room_processes_two_timers_and_no_player(stack):
    calendar = SimpleNamespace(game="clockwork", name="calendar")
    before = await checkpoint_where(stack, calendar, rings)
    after = await checkpoint_where(stack, calendar, lambda each: rings(each) >= rings(before) + 2)
    periods, drift_ms = divmod(deadlines(after)["day"] - deadlines(before)["day"], 1000)
    assert drift_ms == 0
    assert rings(after) - rings(before) <= periods
    assert properties(after, "bell")["starts"] == len(after.jobs.jobs) == 1
    assert not after.players.players


async def test_when_redis_is_away_rooms_run_on_and_all_resumes_unaided(stack, play, connect):
    client, newcomer = await play("clockwork"), await connect(stack)
    room, epoch = client.room, client.room.epoch
    await client.command("once_room", name="room", ms=HOUR_MS)
    await client.command("once_utc", name="utc", ms=HOUR_MS)
    before = deadlines(await read_checkpoint(stack, room))

    await stack.stop_redis()
    try:
        waiting = asyncio.create_task(client.command("once_utc", name="meanwhile", ms=500))
        await room_time_passes(client, 3500)  # Longer than a lease.
        await sees(client, lambda: heard(client))
        assert await client.command("step") == 1
        assert not waiting.done()
    finally:
        await stack.start_redis()

    await asyncio.wait_for(waiting, TIMEOUT_S)
    await stack.settled()
    await newcomer.join("clockwork", f"{room.name}-new")
    assert await client.durable("step") == 2
    after = await read_checkpoint(stack, room)
    assert (room.epoch, deadlines(after), rings(after)) == (epoch, before, 1)


async def test_a_damaged_checkpoint_puts_its_room_alone_in_quarantine(stack, play, connect):
    client = await play("clockwork")
    damaged = client.room
    neighbour = await connect(stack)
    await neighbour.join("clockwork", f"{damaged.name}-neighbour")
    await client.leave()
    await hibernation(stack, damaged)
    rubble = (await stack.redis_hash(key_of(damaged)))["checkpoint"][:-3] + b"\xff" * 8
    await stack.redis("HSET", key_of(damaged), "checkpoint", rubble)
    processes = await stack.instances("room")

    for _ in range(2):
        assert await refusal(client.join("clockwork", damaged.name)) == "QUARANTINED"
    (record,) = await stack.logs.wait("room_quarantined", room=f"clockwork/{damaged.name}")
    stored = await stack.redis_hash(key_of(damaged))
    assert (stored["state"], stored["checkpoint"]) == (b"quarantined", rubble)
    assert stored["quarantine"].decode() == record["reason"]
    assert damaged.name not in [each.name for each in await client.rooms("clockwork")]
    assert await neighbour.durable("step") == 1
    assert await stack.instances("room") == processes


async def test_every_service_is_scaled_up_and_down_while_bots_play(stack, connect, room_name):
    usual = dict(stack.counts)
    async with bots_playing(stack, f"{room_name}-early") as early:
        try:
            await stack.scale_to({service: count + 1 for service, count in usual.items()})
            await every_service_works(stack, connect, f"{room_name}-more")
            # These bots' rooms and sockets are spread over the new processes too.
            async with bots_playing(stack, f"{room_name}-late") as late:
                await stack.scale_to(usual)
        finally:
            if stack.counts != usual:
                await stack.scale_to(usual)
        await every_service_works(stack, connect, f"{room_name}-fewer")
    assert counts(early, "disconnects") == [0, 0]
    assert counts(late, "disconnects") == counts(late, "resumes")


@pytest.mark.only("local")
async def test_a_rolling_restart_loses_no_durable_effect_and_no_seat(stack, connect, room_name):
    old = [each for service in SERVICES for each in await stack.instances(service)]
    async with bots_playing(stack, room_name) as reports:
        for instance in old:
            await stack.terminate(instance)
            await stack.settled()
        await every_service_works(stack, connect, room_name)

    assert not {each.id for each in old} & set(await stack.redis("HKEYS", "rw:members"))
    assert counts(reports, "disconnects") == counts(reports, "resumes") == [BOTS_PER_GAME] * 2
    assert min(counts(reports, "epochs")) >= BOTS_PER_GAME


async def test_the_players_of_a_lost_gateway_resume_and_the_others_stay(stack, connect, room_name):
    (doomed,) = await stack.instances("gateway")
    witness = await connect(stack)
    await witness.join("meadow", room_name)
    await stack.scale("gateway", 2)
    try:
        (other,) = set(await stack.instances("gateway")) - {doomed}
        lobby = []

        async def other_has_a_client():
            lobby.append(await connect(stack))
            await asyncio.sleep(0.1)
            return stack.logs.find("summary", instance=other.id, where=lambda s: s["connects"])

        await eventually(other_has_a_client, "a client of the second gateway")
        players = [witness, *lobby]
        for number, client in enumerate(lobby):
            await client.join("meadow", f"{room_name}-{number // 8}")
        seats = [(client.room.player, client.room.entity.id) for client in players]
        for client in players:
            await client.command("count")

        await stack.kill(doomed)
        await eventually(lambda: witness.disconnected, "the loss of a socket")
        await stack.settled()
        lost = [client for client in players if client.disconnected]
        assert len(lost) < len(players)
        await asyncio.gather(*(client.resume() for client in lost))
        assert [(client.room.player, client.room.entity.id) for client in players] == seats
        assert {await client.command("count") for client in players} == {2}
    finally:
        await stack.scale("gateway", 1)


async def test_after_down_and_up_rooms_are_whole_and_a_due_job_fires_once(
    stack, play, connect, room_name
):
    player, sleeper = await play("clockwork", kind="unsaved"), await connect(stack)
    asleep = await sleeper.join("clockwork", f"{room_name}-asleep")
    running, me = player.room, player.room.entity.id

    async with bots_playing(stack, room_name) as reports:
        for client in (player, sleeper):
            await client.command("once_utc", name="later", ms=HOUR_MS)
        await sleeper.command("once_utc", name="meanwhile", ms=4000)
        await sleeper.leave()
        slept = deadlines(await hibernation(stack, asleep))
        await player.command("once_utc", name="meanwhile", ms=2500)
        ran = deadlines(await read_checkpoint(stack, running))
        assert await player.command("step") == 1

        await stack.down()
        await utc_passes(max(slept.get("meanwhile", 0), ran.get("meanwhile", 0)))
        await stack.up()

    assert counts(reports, "resumes") == [BOTS_PER_GAME, BOTS_PER_GAME]
    await checkpoint_where(stack, asleep, rings)
    await sleeper.connect()
    await sleeper.join("clockwork", asleep.name, create=False)
    await player.resume()
    assert (running.entity.id, running.entity["steps"]) == (me, 1)
    for client, before in ((player, ran), (sleeper, slept)):
        await sees(client, lambda room=client.room: room.object("bell")["rings"])
        await client.durable("step")
        after = await read_checkpoint(stack, client.room)
        assert properties(after, "bell") == {"rings": 1, "starts": 1}
        assert deadlines(after) == {"later": before["later"]}
