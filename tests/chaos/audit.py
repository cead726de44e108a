"""Publishes the game `ledger`, and reads from a stack what a run of it has left."""

import asyncio
import contextlib
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

from harness.games import EXAMPLES
from harness.store import properties, read_checkpoint
from harness.system import eventually
from roomwire.store.v1 import room_pb2
from roomwire_client import Client

from . import history
from .crowd import GAME, PATIENCE_S

PACK = Path(__file__).parent / "game"
# Nothing that the runs do gives a reason for one of these.
ALARMS = (
    "invariant_broken",
    "loop_stuck",
    "room_quarantined",
    "script_error",
    "pack_broken",
    "message_dropped",
    "message_rejected",
    "webhook_abandoned",
    "node_overflowed",
    "evaluation_faulted",
)
# One script, so that it sees the sums, the grants and the checkpoints at the same instant.
READ_POOLS = """
local all = {redis.call('HMGET', 'rw:pool:ledger/drop', 'granted', 'active', 'rooms', 'quota')}
for _, key in ipairs(redis.call('KEYS', 'rw:grants:*')) do
  local row = redis.call('HMGET', key, 'drop:granted', 'drop:active')
  row[3] = key:sub(#'rw:grants:' + 1)
  row[4] = redis.call('HGET', 'rw:room:' .. row[3], 'checkpoint')
  if row[1] then all[#all + 1] = row end
end
return all
"""


@contextlib.contextmanager
def workspace():
    """A folder for a stack, and one with a game to start on: `ledger` needs a receiver first."""
    with tempfile.TemporaryDirectory(prefix="roomwire-chaos-") as name:
        folder, games = Path(name), Path(name) / "games"
        shutil.copytree(EXAMPLES / "arena", games / "arena")
        for path in (games, *games.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        yield folder, games


async def publish(stack, receiver):
    await stack.cli("deploy", receiver.derive(PACK, stack.folder / GAME))

    def stored(record):
        return record["service"] == "gateway" and record["game"] == GAME

    for gateway in await stack.instances("gateway"):
        await stack.logs.wait("pack_loaded", instance=gateway.id, where=stored)


async def pool_problems(stack, *, at_rest=False):
    """What must hold at every instant; and at rest, that no slot has leaked."""
    sums, *rows = await stack.redis("EVAL", READ_POOLS, 0, text=False)
    granted, active, rooms, quota = (int(each or 0) for each in sums)
    found = []
    if granted > quota:
        found.append(f"{granted} slots are granted, over the quota of {quota}")
    added = (sum(int(row[0]) for row in rows), sum(int(row[1] or 0) for row in rows), len(rows))
    if (granted, active, rooms) != added:
        found.append(f"the pool has {granted, active, rooms}, and its rooms add up to {added}")
    for held, _, room, stored in rows:
        checkpoint = room_pb2.Checkpoint.FromString(stored or b"")
        world = checkpoint.world
        drops = [each for each in world.entities if world.layouts[each.layout].prefab == "drop"]
        slots = [drop.slot for drop in drops if not drop.inactive]
        slots += [slot for pool in checkpoint.pools for slot in pool.free_slots]
        if len(set(slots)) < len(slots):
            found.append(f"{room.decode()} holds a slot twice")
        if len(slots) > int(held) or (at_rest and len(slots) < int(held)):
            found.append(f"{room.decode()} has {len(slots)} slots, and a grant of {int(held)}")
    return found


async def final_problems(stack, crowd, receiver):
    """Sends the crowd home, lets every room come to rest, and judges it all."""
    await crowd.served()
    await crowd.go_home()
    await asyncio.gather(*(_run_out(stack, bank) for bank in crowd.banks))
    found = [*crowd.problems, *await _unrested(stack, crowd.banks)]
    found += await pool_problems(stack, at_rest=True)
    found += [f"a process logged {record}" for event in ALARMS for record in stack.logs.find(event)]

    webhooks = defaultdict(set)
    for delivery in receiver.deliveries:
        body = delivery.json
        webhooks[body["bank"]].add((delivery.key, body["position"], body["amount"]))
    for bank in crowd.banks:
        book = await _stored(stack, bank, "book")
        copy = await _stored(stack, f"vault-of-{bank}", "copy")
        wrong = history.problems(crowd.entries[bank], webhooks[bank], book, copy)
        found += [f"{bank}: {problem}" for problem in wrong]
    return found


async def _stored(stack, name, entity):
    return properties(await read_checkpoint(stack, SimpleNamespace(game=GAME, name=name)), entity)


async def _run_out(stack, bank):
    """Keeps a bank awake until its jobs and delays in room time are over."""
    async with Client(stack.url) as client:
        book = (await client.join(GAME, bank, create=False)).object("book")
        # If one never comes, the history says which.
        with contextlib.suppress(TimeoutError):
            await client.until(
                lambda: min(book["jobs"], book["echoes"], book["clicks"]) >= book["entries"],
                PATIENCE_S,
            )
        await client.leave()


async def _unrested(stack, banks):
    """Every match must end. Banks must send all that they owe, and sleep. Vaults may stay up."""
    left = []

    async def rested():
        left.clear()
        for key in await stack.redis("KEYS", f"rw:room:{GAME}/*"):
            name = key.partition("/")[2]
            saved = await read_checkpoint(stack, SimpleNamespace(game=GAME, name=name))
            asleep = name in banks and saved.hibernating and not saved.outbox.entries
            if not asleep and saved.kind != "vault":
                left.append(f"the {saved.kind or 'room'} {name} has not come to rest")
        return not left

    with contextlib.suppress(TimeoutError):
        await eventually(rested, "every room to rest", PATIENCE_S)
    return left
