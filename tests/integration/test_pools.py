"""Spawn pools on real processes, as docs/pools.md describes them."""

import asyncio
import json
from types import SimpleNamespace

from harness.clients import rejection
from harness.programs import roomwire
from harness.store import ending
from harness.system import eventually
from harness.watch import sees
from roomwire.store.v1 import room_pb2

GAME_QUOTA = 2000
SPAWNS = 100_000
# One script, so that it sees the sums, the grants and the checkpoints at the same instant.
READ_ALL = """
local all = {redis.call('HMGET', 'rw:pool:fountain/drop', 'granted', 'active', 'acquired')}
for _, name in ipairs(ARGV) do
  local row = redis.call('HMGET', 'rw:grants:fountain/' .. name, 'drop:granted', 'drop:active')
  row[3] = redis.call('HGET', 'rw:room:fountain/' .. name, 'checkpoint')
  all[#all + 1] = row
end
return all
"""


async def audit(stack, names):
    """Checks what must hold at every instant. Returns the sums, and whether the rest is exact."""
    sums, *rows = await stack.redis("EVAL", READ_ALL, 0, *names, text=False)
    granted, active, acquired = (int(each or 0) for each in sums)
    assert granted <= GAME_QUOTA
    assert granted == sum(int(row[0] or 0) for row in rows)
    assert active == sum(int(row[1] or 0) for row in rows)
    exact = True
    for held, in_use, stored in rows:
        checkpoint = room_pb2.Checkpoint.FromString(stored or b"")
        for pool in (each for each in checkpoint.pools if each.prefab == "drop"):
            layouts = checkpoint.world.layouts
            drops = [e for e in checkpoint.world.entities if layouts[e.layout].prefab == "drop"]
            assert int(in_use) == sum(not drop.inactive for drop in drops)
            assert int(in_use) + len(pool.free_slots) == pool.granted <= int(held)
            exact &= pool.granted == int(held)
    return SimpleNamespace(granted=granted, active=active, acquired=acquired, exact=exact)


async def audit_until(stack, names, condition, what):
    async def holds():
        return condition(await audit(stack, names))

    await eventually(holds, what, 120)


async def test_pools_reconcile_and_keep_to_the_quota_through_kills(spare_stack, connect, room_name):
    stack, clients, owners = spare_stack, [], set()
    await stack.settled()
    # Four rooms want more than the quota. More are opened only until both processes have one.
    while len(clients) < 4 or len(owners) < 2:
        client = await connect(stack)
        await client.join("fountain", f"{room_name}-{len(clients)}", kind="basin")
        clients.append(client)
        owners.add(await stack.owner(client.room))
    rooms = [client.room for client in clients]
    names = [room.name for room in rooms]

    async def spawned(count):
        await audit_until(stack, names, lambda sums: sums.acquired >= count, f"{count} spawns")

    await spawned(SPAWNS // 4)
    await stack.kill((await stack.instances("spawn-pool"))[0])
    await spawned(SPAWNS // 2)
    epoch = rooms[0].epoch
    await stack.kill(await stack.owner(rooms[0]))
    await audit_until(stack, names, lambda _: rooms[0].epoch > epoch, "the takeover")
    await spawned(max(SPAWNS, (await audit(stack, names)).acquired + SPAWNS // 10))
    await stack.settled()
    await audit_until(stack, names, lambda sums: sums.exact, "grants that match the checkpoints")
    assert stack.logs.find("pool_at_quota"), "the rooms never wanted more than the quota"

    await asyncio.gather(*(client.leave() for client in clients))
    for room in rooms:
        await ending(stack, room)
    counts = await stack.redis("HMGET", "rw:pool:fountain/drop", "rooms", "granted", "active")
    assert counts == ["0", "0", "0"]

    peaks = json.loads(await stack.redis("HGET", "rw:pool:fountain/drop", "peaks:basin"))
    assert len(peaks) == min(len(rooms), 9)


async def test_a_player_spawns_and_releases_and_the_pool_shows_it(stack, play):
    ann, bob = [await play("fountain", kind="lawn") for _ in range(2)]
    assert "within 10 m" in await rejection(ann.spawn("flag", (11, 0, 0)))
    assert "not a prefab" in await rejection(ann.spawn("spout"))
    first = await ann.spawn("flag", (3, 0, 4))
    (flag,) = await sees(bob, lambda: bob.room.of_prefab("flag"))
    assert (flag.id, flag.owner, flag.team, flag.position) == (first, 1, "red", (3, 0, 4))
    assert "at most 1" in await rejection(ann.spawn("flag"))
    assert "no such entity" in await rejection(bob.release(flag))
    await ann.release(first)
    await ann.spawn("flag", durable=True)

    token = await stack.redis("HGET", "rw:secrets", "admin_token")
    access = ("--url", stack.url, "--admin-token", token)
    shown = await roomwire("pools", f"fountain/{ann.room.name}", "--json", *access)
    pools = {pool["prefab"]: pool for pool in json.loads(shown.stdout)["pools"]}
    assert pools["flag"] | {"granted": 0, "free": 0} == {
        "game": "fountain",
        "prefab": "flag",
        "rooms": 1,
        "granted": 0,
        "in_use": 1,
        "free": 0,
        "peak": 1,
        "game_quota": None,
        "acquired": 2,
        "reused": 1,
        "reuse_rate": 0.5,
    }
    table = (await roomwire("pools", f"fountain/{ann.room.name}", *access)).stdout
    rows = [line.split() for line in table.replace("IN USE", "IN_USE").splitlines()]
    (row,) = (dict(zip(rows[0], row, strict=True)) for row in rows if row[1] == "flag")
    assert (row["IN_USE"], row["PEAK"], row["SPAWNS"], row["REUSE"]) == ("1", "1", "2", "50.0%")
