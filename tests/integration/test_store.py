"""Room and pool state, read from Redis under the keys of docs/redis.md."""

import json

from harness.store import properties, read_checkpoint
from harness.system import eventually
from harness.watch import sees


async def test_a_room_has_an_owner_a_pack_a_listing_and_an_invite_code(stack, play):
    room = (await play("meadow")).room
    stored = await stack.redis_hash(f"rw:room:meadow/{room.name}")
    assert int(stored["epoch"]) == room.epoch
    assert (await stack.owner(room)).id in await stack.redis("HKEYS", "rw:members")
    assert await stack.redis("HGET", "rw:games", "meadow") == room.schema.pack
    assert await stack.redis("EXISTS", f"rw:pack:{room.schema.pack}")
    assert await stack.redis("HGET", "rw:invites", room.invite) == f"meadow/{room.name}"

    async def lists_the_player():
        listing = await stack.redis("HGET", "rw:rooms:meadow", room.name)
        return listing and json.loads(listing)["players"] == 1

    await eventually(lists_the_player, "the room's listing")


async def test_the_checkpoint_follows_the_game(stack, play):
    client = await play("meadow")
    room, radio = client.room, client.room.object("radio")
    await client.command("fire_emp")
    await sees(client, lambda: not radio["on"])
    tick = room.tick

    async def caught_up():
        checkpoint = await read_checkpoint(stack, room)
        return checkpoint if checkpoint.tick >= tick else None

    checkpoint = await eventually(caught_up, "a checkpoint")
    assert (checkpoint.kind, checkpoint.pack) == ("meadow", room.schema.pack)
    assert properties(checkpoint, radio.id)["on"] is False
    assert [player.account for player in checkpoint.players.players] == [client.account]
    assert checkpoint.jobs.jobs, "the tower's job is missing"


async def test_a_durable_command_is_in_redis_when_it_is_answered(stack, play):
    client = await play("meadow")
    for count in (1, 2, 3):
        await client.durable("count")
        checkpoint = await read_checkpoint(stack, client.room)
        assert properties(checkpoint, client.room.entity.id)["counter"] == count
        assert checkpoint.players.players[0].last_durable == count


async def test_a_pool_shows_its_grants_until_the_room_ends(stack, play):
    client = await play("meadow")
    room = client.room
    grants = f"rw:grants:meadow/{room.name}"
    await sees(client, lambda: room.of_prefab("arrow"))

    granted = int(await stack.redis("HGET", grants, "arrow:granted"))
    assert granted >= len(room.of_prefab("arrow"))
    pool = await stack.redis_hash("rw:pool:meadow/arrow")
    assert int(pool["granted"]) >= granted
    assert int(pool["rooms"]) >= 1

    async def reclaimed():
        return not await stack.redis("EXISTS", grants, f"rw:room:meadow/{room.name}")

    await client.leave()
    await eventually(reclaimed, "the end of the room and its grants")


async def test_redis_syncs_every_write_and_evicts_nothing(stack):
    for setting, value in {
        "appendonly": "yes",
        "appendfsync": "always",
        "maxmemory-policy": "noeviction",
    }.items():
        assert await stack.redis("CONFIG", "GET", setting) == [setting, value]
