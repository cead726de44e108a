"""Backups, newer formats and a full Redis, as docs/backup.md describes them."""

import asyncio
import hashlib
import json
import subprocess
from types import SimpleNamespace

import pytest

from harness.clients import game_is_served, refusal
from harness.store import (
    checkpoint_where,
    deadlines,
    hibernation,
    key_of,
    properties,
    read_checkpoint,
    rings,
)
from harness.system import BIN, TIMEOUT_S, environment, eventually
from harness.watch import sees
from roomwire_client import ServerError

pytestmark = pytest.mark.only("local")

HOUR_MS = 3_600_000
BALLS = 12
# Two rooms throw balls to each other until they are told to hold them.
CATCH = """
format: 1
name: catch
prefabs:
  basket: {properties: {held: int, caught: int, holding: bool}}
rooms:
  side:
    persistent: true
    script: side
    objects: [{name: basket, prefab: basket}]
    commands:
      throw: {by: server, args: {here: text, there: text}}
      hold: {by: server, do: [set: {basket.holding: true}]}
"""
SIDE = """
local side = { commands = {} }

function side.commands.throw(args)
  local basket = room.object("basket")
  basket.caught = basket.caught + 1
  if basket.holding then
    basket.held = basket.held + 1
  else
    room.send(args.there, "throw", { here = args.there, there = args.here }, { kind = "side" })
  end
end

return side
"""
SIDES = [SimpleNamespace(game="catch", name=name) for name in ("left", "right")]


@pytest.fixture
def stack(own_stack):
    return own_stack


async def transfer(stack, *arguments, given=b"", status=0):
    """Runs `backup` or `restore` with pipes for its input and output."""
    command = [BIN / "roomwire", *arguments, "--data", stack.folder / "data"]
    result = await asyncio.to_thread(
        subprocess.run, command, input=given, capture_output=True, env=environment(), timeout=60
    )
    assert result.returncode == status, result.stderr
    return result


async def refused(stack, backup, *flags):
    """Why a restore fails, once it is seen to have left nothing behind."""
    result = await transfer(stack, "restore", "-", *flags, given=backup, status=1)
    assert not await stack.redis("KEYS", "rw:restor*")
    return result.stderr.decode()


def resealed(backup, at, number):
    """With another number at that offset, and the checksum to match."""
    body = backup[:at] + number.to_bytes(8) + backup[at + 8 : -32]
    return body + hashlib.blake2b(body, digest_size=32).digest()


async def deploy_catch(stack, folder, game=CATCH):
    (folder / "scripts").mkdir(parents=True)
    (folder / "game.yaml").write_text(game)
    (folder / "scripts/side.lua").write_text(SIDE)
    await stack.cli("deploy", folder)


async def start_catch(stack, folder):
    await deploy_catch(stack, folder)
    for _ in range(BALLS):
        throw = ("--command", "throw", "--args", '{"here": "left", "there": "right"}')
        await stack.cli("room", "catch/left", "--kind", "side", *throw)
    await checkpoint_where(stack, SIDES[1], lambda each: properties(each, "basket"))


async def balls_held(stack):
    for side in SIDES:
        await stack.cli("room", f"catch/{side.name}", "--command", "hold")

    async def landed():
        sides = [await read_checkpoint(stack, side) for side in SIDES]
        return not any(side.outbox.entries for side in sides)

    await eventually(landed, "every ball to land")
    sides = [properties(await read_checkpoint(stack, side), "basket") for side in SIDES]
    return sum(side.get("held", 0) for side in sides)


async def test_a_backup_under_load_gives_the_same_rooms_and_their_jobs_fire(
    stack, make_stack, play, connect, tmp_path
):
    empty, file = make_stack({}), tmp_path / "game.backup"
    try:
        await asyncio.gather(empty.up(), start_catch(stack, tmp_path / "catch"))
        player, sleeper = await play("clockwork"), await connect(stack)
        # Redis compresses such a key.
        asleep = await sleeper.join("clockwork", "빨강-" + "z" * 40)
        await sleeper.command("once_utc", name="later", ms=HOUR_MS)
        await sleeper.leave()
        await player.command("every_room", name="tick", ms=100)
        assert await player.durable("step") == 1
        async with stack.bots("meadow", rooms=3, clients=2, durable=True, prefix="load") as bots:
            await bots.playing()
            slept = await hibernation(stack, asleep)
            await eventually(lambda: stack.redis("HGET", "rw:pool:meadow/arrow", "rooms"), "a pool")
            names = sorted(await stack.redis("KEYS", "rw:room:*"))
            packs = sorted(await stack.redis("KEYS", "rw:pack:*"))
            made = await transfer(stack, "backup", file, "--json")
            report = await bots.finish()
        assert (bots.process.returncode, report["disconnects"]) == (0, 0), report
        summary = json.loads(made.stdout)
        assert list(summary) == ["rooms", "games", "packs", "taken_utc_ms"]
        assert summary["rooms"] == len(names)
        assert file.stat().st_mode & 0o777 == 0o600
        assert await player.durable("step") == 2, "this one is not in the backup"

        token = await empty.admin_token()
        async with empty.frozen(*await empty.instances("room")):
            await transfer(empty, "restore", "-", given=file.read_bytes())
            assert sorted(await empty.redis("KEYS", "rw:room:*")) == names
            assert sorted(await empty.redis("KEYS", "rw:pack:*")) == packs
            assert await read_checkpoint(empty, asleep) == slept
            due = await empty.redis("ZSCORE", "rw:deadlines", f"clockwork/{asleep.name}")
            assert int(due) == deadlines(slept)["later"]
            grants = await empty.redis("KEYS", "rw:grants:meadow/*")
            granted = [int(await empty.redis("HGET", key, "arrow:granted") or 0) for key in grants]
            assert sum(granted) == int(await empty.redis("HGET", "rw:pool:meadow/arrow", "granted"))
            rung = rings(await read_checkpoint(empty, player.room))
        assert await empty.admin_token() == token
        await checkpoint_where(empty, player.room, lambda each: rings(each) > rung)
        await game_is_served(await connect(empty), "catch")
        assert await balls_held(empty) == BALLS

        returning = await connect(empty, token=player.token)
        room = await returning.join("clockwork", player.room.name, create=False)
        assert (returning.account, room.entity.id) == (player.account, player.room.entity.id)
        assert (room.entity["steps"], room.epoch > player.room.epoch) == (1, True)
    finally:
        await empty.destroy()


async def test_a_restore_is_whole_or_nothing_and_replaces_only_when_told(stack, play, connect):
    client = await play("clockwork")
    room = client.room
    assert await client.durable("step") == 1
    await client.command("once_utc", name="soon", ms=2500)
    sleeper = await connect(stack)
    asleep = await sleeper.join("clockwork", "asleep")
    await sleeper.command("once_utc", name="soon", ms=4000)
    await sleeper.leave()
    await hibernation(stack, asleep)
    backup = (await transfer(stack, "backup", "-")).stdout
    assert await client.durable("step") == 2
    latecomer = await connect(stack)
    await latecomer.join("clockwork", "late")
    await latecomer.durable("step")

    middle = len(backup) // 2
    flipped = backup[:-40] + bytes([backup[-40] ^ 1]) + backup[-39:]
    for bad, reason in (
        (b"", "it is empty"),
        (b"format: 1\n", "not a Roomwire backup"),
        (backup[:20], "cut short"),
        (backup[:middle], "cut short"),
        (backup[:-1], "cut short"),
        (backup + b"\n", "checksum"),
        (flipped, "checksum"),
        (resealed(backup, 16, 2), "format 2, which needs a newer Roomwire"),
        (resealed(backup, 24, 2), "layout 2, which needs a newer Roomwire"),
        # Redis takes every record but the last.
        (resealed(backup, len(backup) - 40, 1), "Redis says"),
    ):
        assert reason in await refused(stack, bad, "--replace")
    assert "the stack has rooms (3," in await refused(stack, backup)
    assert (
        "is whole"
        in (await transfer(stack, "restore", "-", "--check", given=backup)).stdout.decode()
    )
    assert await client.durable("step") == 3

    epoch, late_epoch = room.epoch, latecomer.room.epoch
    await transfer(stack, "restore", "-", "--replace", given=backup)
    await sees(client, lambda: room.epoch > epoch)
    assert room.entity["steps"] == 1
    await sees(latecomer, lambda: latecomer.room.epoch > late_epoch)
    assert latecomer.room.entity["steps"] == 0, "a room that the backup lacks starts afresh"
    for each in (room, asleep):
        assert rings(await checkpoint_where(stack, each, rings)) == 1


async def test_a_deployed_game_and_a_used_autostart_room_are_not_discarded_unasked(stack, tmp_path):
    without = (await transfer(stack, "backup", "-")).stdout
    await deploy_catch(stack, tmp_path / "catch", CATCH.replace("persistent", "autostart"))
    assert "the game catch was deployed" in await refused(stack, without)
    backup = (await transfer(stack, "backup", "-")).stdout
    await stack.cli("room", "catch/side", "--command", "hold")
    assert "rooms (1, such as catch/side)" in await refused(stack, backup)


async def test_a_full_redis_refuses_new_rooms_and_keeps_what_it_acknowledged(stack, play, connect):
    client, newcomer = await play("clockwork"), await connect(stack)
    assert await client.durable("step") == 1
    await stack.redis("CONFIG", "SET", "maxmemory", 1)
    waiting = asyncio.create_task(client.durable("step"))
    await stack.logs.wait("checkpoint_failed", where=lambda each: "OOM" in each["reason"])
    for join in (newcomer.join, newcomer.quick_join):
        with pytest.raises(ServerError, match="Redis is full") as raised:
            await join("clockwork", *(["new"] if join == newcomer.join else []))
        assert raised.value.code == "UNAVAILABLE"
    backup = (await transfer(stack, "backup", "-")).stdout
    assert "Redis is full" in await refused(stack, backup, "--replace")
    assert "OOM" in (await stack.cli("deploy", stack.games / "clockwork", status=1)).stderr

    epoch = client.room.epoch
    await stack.kill(await stack.owner(client.room))
    await sees(client, lambda: client.room.epoch > epoch)
    assert not waiting.done()
    assert properties(await read_checkpoint(stack, client.room), client.room.entity.id) == {
        "steps": 1
    }
    await stack.redis("CONFIG", "SET", "maxmemory", 0)
    assert await asyncio.wait_for(waiting, TIMEOUT_S) == 2
    await newcomer.join("clockwork", "new")


async def test_newer_formats_are_refused_and_not_overwritten(stack, play):
    client = await play("clockwork")
    room = client.room
    await client.leave()
    checkpoint = await hibernation(stack, room)
    checkpoint.format += 1
    await stack.redis("HSET", key_of(room), "checkpoint", checkpoint.SerializeToString())
    assert await refusal(client.join("clockwork", room.name)) == "QUARANTINED"
    assert "format 2" in await stack.redis("HGET", key_of(room), "quarantine")
    assert await read_checkpoint(stack, room) == checkpoint

    async def contents():
        keys = await stack.redis("KEYS", "rw:*")
        return {key: await stack.redis("DUMP", key, text=False) for key in keys}

    backup = (await transfer(stack, "backup", "-")).stdout
    assert await stack.redis("SET", "rw:layout", 2, "GET") == "1"
    before, mark = await contents(), stack.logs.mark()
    await stack.kill(*await stack.instances("gateway"))
    (started,) = await stack.logs.wait("started", since=mark, service="gateway")
    await stack.logs.wait(
        "redis_unavailable",
        instance=started["instance"],
        where=lambda each: "needs a newer Roomwire" in each["reason"],
    )
    assert "needs a newer Roomwire" in await refused(stack, backup, "--replace")
    assert b"layout 2" in (await transfer(stack, "backup", "-", status=1)).stderr
    assert await contents() == before
    await stack.redis("SET", "rw:layout", 1)
    await stack.settled()


async def test_values_of_every_type_and_size_come_back(stack):
    """Redis encodes a small collection in one way, and a large one in another."""
    fill = """
        for _, size in ipairs({1, 100, 1000}) do
          for i = 1, size do
            local text = string.rep('v', i % 2 * size) .. i
            redis.call('APPEND', 'rw:t:string' .. size, text)
            redis.call('RPUSH', 'rw:t:list' .. size, text)
            redis.call('SADD', 'rw:t:set' .. size, text)
            redis.call('SADD', 'rw:t:numbers' .. size, i * 1000)
            redis.call('HSET', 'rw:t:hash' .. size, i * i, text)
            redis.call('ZADD', 'rw:t:sorted' .. size, i / 3, text)
          end
        end
    """
    read = {"string": ["GET"], "list": ["LRANGE", 0, -1], "set": ["SMEMBERS"], "hash": ["HGETALL"]}
    read["zset"] = ["ZRANGE", 0, -1, "WITHSCORES"]

    async def contents():
        found = {}
        for key in await stack.redis("KEYS", "rw:t:*"):
            command, *rest = read[await stack.redis("TYPE", key)]
            found[key] = sorted(await stack.redis(command, key, *rest))
            assert await stack.redis("TTL", key) == -1
        return found

    await stack.redis("EVAL", fill, 0)
    before = await contents()
    await stack.redis("SET", "rw:t:hint", 1, "EX", 600)
    await stack.redis("SET", "foreign", "old")
    backup = (await transfer(stack, "backup", "-")).stdout
    await stack.redis("DEL", *before)
    await stack.redis("SET", "foreign", "new")
    await transfer(stack, "restore", "-", given=backup)
    assert (await contents(), await stack.redis("GET", "foreign")) == (before, "new")
