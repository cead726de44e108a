"""Streamed chunks, and players on them."""

import itertools
import math

import pytest

from harness.watch import applied_input, room_time_passes, samples, sees
from roomwire_client.entity import UNITS_PER_METRE


def centre(room):
    position, side_m = room.entity.position, room.schema.terrain.chunk_m
    return math.floor(position.x / side_m), math.floor(position.z / side_m)


def around(x, z):
    return {(x + step_x, z + step_z) for step_x in (-1, 0, 1) for step_z in (-1, 0, 1)}


async def window_settles(client):
    room = client.room
    await sees(client, lambda: room.terrain.chunks.keys() == around(*centre(room)))
    assert room.terrain.window[0] == centre(room)
    assert len(room.terrain.window) == 9


async def test_the_3x3_window_follows_a_player_over_borders(play):
    client, stayer = await play("meadow-small-chunks"), await play("meadow-small-chunks")
    room = client.room
    await window_settles(client)

    received = []
    for move_x, move_z in ((1, 0), (0, -1), (-1, 0), (-1, 0), (-1, 1)):
        start, held = centre(room), set(room.terrain.chunks)
        received.clear()
        with client.listen(lambda frame: received.extend((c.x, c.z) for c in frame.terrain.chunks)):
            await client.set_input(move_x=move_x, move_z=move_z)
            await sees(client, lambda start=start: room.terrain.window[0] != start)
            await applied_input(client, move_x=0, move_z=0)
            await window_settles(client)
        assert len(received) == len(set(received)) >= 3
        assert not held & set(received), "a chunk that the client held was sent again"
    await window_settles(stayer)


@pytest.mark.parametrize("game", ["meadow", "meadow-small-chunks"])
async def test_players_stand_on_the_decoded_triangles(play, game):
    client = await play(game)
    room = client.room
    await window_settles(client)
    await applied_input(client, move_x=-0.8, move_z=0.45)

    def place():
        position = room.entity.position
        return position.y, room.terrain.height(position.x, position.z)

    places = await samples(client, place, for_ms=1500)
    # All three axes are rounded on the wire, and a slope turns two of those errors into height.
    slack = 2 * room.schema.position_step / UNITS_PER_METRE
    for height, ground in places:
        assert height == pytest.approx(ground, abs=slack)
    assert max(places)[0] - min(places)[0] > 4 * slack, "the ground is too flat to tell"


def assert_seamless(chunks):
    """The three lines of samples about an edge give both its heights and its normals."""
    for (x, z), here in chunks.items():
        last = here.grid - 1
        east, south = chunks.get((x + 1, z)), chunks.get((x, z + 1))
        for along, across in itertools.product(range(here.grid), (-1, 0, 1)):
            if east:
                assert here.vertex_height(last + across, along) == east.vertex_height(across, along)
            if south:
                height = south.vertex_height(along, across)
                assert here.vertex_height(along, last + across) == height


async def test_workers_stall_die_and_join_and_their_chunks_still_meet(own_stack, connect):
    stack, logs = own_stack, own_stack.logs
    (first,) = await stack.instances("terrain-gen")
    client = await connect(stack)
    await stack.freeze(first)
    room = await client.join("meadow", "seams")
    await stack.leases_end(first)
    await logs.wait("no_workers")
    await room_time_passes(client, 200)
    assert len(room.terrain.window) == 9
    assert not room.terrain.chunks
    await stack.kill(first)
    await sees(client, lambda: room.terrain.complete)

    await stack.scale("terrain-gen", 3)
    await logs.wait("summary", service="room", workers=3, since=logs.mark())
    stalled, *healthy = await stack.instances("terrain-gen")
    mark = logs.mark()
    async with stack.frozen(stalled):
        other = await connect(stack)
        terrain = (await other.join("meadow-small-chunks", "seams")).terrain
        await sees(other, lambda: terrain.complete)
    for worker in healthy:
        await logs.wait("worker_load", peer=worker.id, since=mark, where=lambda r: r["chunks"])
    assert min(terrain.chunks) == (-1, -1)
    assert_seamless(terrain.chunks)


async def test_neighbours_share_their_edges_and_aprons(play):
    client = await play("meadow")
    await window_settles(client)
    chunks = client.room.terrain.chunks
    assert chunks[-1, -1].side_m == client.room.schema.terrain.chunk_m
    assert_seamless(chunks)


async def test_two_rooms_of_a_game_get_the_same_chunks(stack, play, connect, room_name):
    one, other = await play("meadow"), await connect(stack)
    await other.join("meadow", f"{room_name}-other")
    await window_settles(one)
    await window_settles(other)
    shared = one.room.terrain.chunks.keys() & other.room.terrain.chunks.keys()
    assert shared
    for at in shared:
        assert one.room.terrain.chunks[at].data == other.room.terrain.chunks[at].data


async def test_a_game_without_terrain_sends_none(play):
    client = await play("arena")
    await room_time_passes(client, 300)
    assert not client.room.schema.HasField("terrain")
    assert not client.room.terrain.window
