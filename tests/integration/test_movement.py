"""Inputs, the server's authority over speed, and the flush period."""

import asyncio
import math
import statistics
from itertools import pairwise

import pytest

from harness import games
from harness.watch import applied_input, room_time_passes, samples, sees


async def walking_speed(client):
    """In metres a second of simulated ticks."""
    room = client.room
    track = await samples(client, lambda: (room.tick, room.entity.position), for_ms=600)
    (first_tick, first), (last_tick, last) = track[0], track[-1]
    seconds = (last_tick - first_tick) * room.schema.tick_ms / 1000
    return math.hypot(last.x - first.x, last.z - first.z) / seconds


@pytest.mark.parametrize(
    ("x", "z", "share"), [(1, 0, 1), (0, -0.5, 0.5), (1, 1, 1), (-1e30, 1e30, 1), (0, 0, 0)]
)
async def test_a_player_walks_as_asked_but_no_faster_than_its_prefab(play, x, z, share):
    client = await play("meadow")
    await applied_input(client, move_x=x, move_z=z)
    expected = share * games.walking_speed("meadow")
    assert await walking_speed(client) == pytest.approx(expected, abs=0.05)


async def test_sending_inputs_more_often_is_no_faster(play):
    client = await play("meadow")
    await applied_input(client, move_x=1)
    measuring = asyncio.create_task(walking_speed(client))
    while not measuring.done():
        for _ in range(3):
            await client.set_input(move_x=1)
        await room_time_passes(client, 1)
    assert await measuring == pytest.approx(games.walking_speed("meadow"), abs=0.05)


async def test_the_arena_has_200_moving_entities_for_20_clients(play):
    clients = [await play("arena") for _ in range(20)]
    for client in clients:
        await sees(client, lambda room=client.room: len(room.entities) == 200)
    watcher = clients[0]
    room = watcher.room
    assert (len(room.of_prefab("drone")), len(room.of_prefab("pilot"))) == (180, 20)
    assert {pilot.owner for pilot in room.of_prefab("pilot")} == room.players.keys()

    before = {entity: (entity.position, entity["hp"]) for entity in room.entities.values()}
    await room_time_passes(watcher, 200)
    assert all(entity.position != position for entity, (position, _) in before.items())
    await sees(watcher, lambda: any(entity["hp"] != hp for entity, (_, hp) in before.items()))


@pytest.mark.parametrize("turn", [-1, 0, 0.5])
async def test_a_pilot_turns_as_it_is_steered(play, turn):
    client = await play("arena")
    room = client.room
    await applied_input(client, turn=turn)
    track = await samples(client, lambda: (room.tick, room.entity.yaw), for_ms=500)
    (first_tick, first), (last_tick, last) = track[0], track[-1]
    seconds = (last_tick - first_tick) * room.schema.tick_ms / 1000
    assert math.remainder(last - first, math.tau) == pytest.approx(turn * seconds, abs=0.03)


async def test_a_game_set_to_250_ms_is_flushed_by_the_timer_at_that_period(stack, play):
    client = await play("meadow-250ms")
    room = client.room
    assert room.schema.flush_ms == 250
    await client.command("fire_emp")
    await applied_input(client, move_x=1)

    # A summary counts since the one before, so this leaves out what came earlier.
    await stack.logs.wait("summary", service="room", degraded=False, since=stack.logs.mark())
    mark = stack.logs.mark()
    times = await samples(client, lambda: room.time_ms, for_ms=2000)
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert statistics.median(gaps) == pytest.approx(250, abs=25)
    assert not room.object("radio")["on"]
    assert await walking_speed(client) == pytest.approx(games.walking_speed("meadow"), abs=0.05)

    summaries = await stack.logs.wait("summary", service="room", since=mark, count=4)
    assert sum(summary["flushes_from_timer"] for summary in summaries) > 0
    if any(summary["flushes_local"] for summary in summaries):
        # A room is right to run a flush that is 100 ms overdue, if the machine held the timer up.
        timer = {"service": "timer", "where": lambda each: each["ts"] >= summaries[-1]["ts"]}
        await stack.logs.wait("process_summary", **timer)
        usage = stack.logs.find("process_summary", service="timer", since=mark)
        assert max(each["step_lateness_us"]["max"] for each in usage) > 50_000, summaries
