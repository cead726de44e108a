"""Plays the game whose data a release keeps. test_stored.py carries on from where this stops.

| Room   | Is left |
|--------|---|
| home   | Running and locked, with Ada connected, Bob away and a spectator. A signal, a spawn and a
|        | message to the cellar are under way
| 다락    | Asleep and invite-only, with UTC jobs
| porch  | Running, with Bob away and his kite, for the sessions
| cellar | In quarantine, though nothing is wrong with it any more
| final  | Finished, with a webhook that has been refused
| mill   | Started by itself, with a hook that rests
"""

import asyncio
import contextlib
import json
import re
import shutil
from types import SimpleNamespace

import jwt

from harness import admin
from harness.clients import refusal, rejection
from harness.programs import roomwire
from harness.store import checkpoint_where, hibernation, key_of, read_checkpoint
from harness.system import ROOT, SERVICES
from harness.watch import sees
from roomwire.store.v1 import room_pb2
from roomwire_client import Client, Vec3

from .releases import HERE, write_json
from .stored import DAY_MS, GAME, JWT_AUDIENCE, JWT_KEY, KeepsakeStack, inventory

AHEAD_MS = 70 * 365 * DAY_MS
ATTIC = "다락"
EVERY_TYPE = {"a": True, "b": 0.25, "c": -1.5, "d": 2**40, "e": Vec3(1, -2, 3.5)}
EVERY_TYPE |= {"f": 0x11223344, "g": 'Grüße, "世界"', "h": [1, 2.5, "three", False]}
# Keys that expire or end with their process, and fields that no still moment has.
KEYS_LEFT_OUT = {"rw:members", "rw:upload:HASH", "rw:restoring:*"}
KEYS_LEFT_OUT |= {"rw:quick:*", "rw:forecast:*", "rw:reserved:*"}
KEYS_LEFT_OUT |= {"rw:recordings", "rw:recording_ends", "rw:recording_sums"}
KEYS_LEFT_OUT |= {"rw:recorded_part:EPOCH", "rw:recorded_pack:HASH"}
FIELDS_LEFT_OUT = {"Ledger.forgotten_ms", "Wiring.pulses", "Signal.object", "Signal.visitor"}


def signed(account):
    claims = {"sub": account, "aud": JWT_AUDIENCE, "exp": 10**11 - 1, "role": "keeper"}
    return jwt.encode(claims, JWT_KEY, "HS256")


def room_named(name):
    return SimpleNamespace(game=GAME, name=name)


async def publish_versions(stack):
    """After the folder's version: a deploy that loses a prefab, and then an edited graph."""
    second = shutil.copytree(HERE / GAME, stack.folder / "second")
    text = re.sub(r"  relic:.*\n", "", (second / "game.yaml").read_text())
    (second / "game.yaml").write_text(f"{text}version: 2\n")
    # Only a room that exists can lose anything.
    await checkpoint_where(stack, room_named("mill"), lambda each: True)
    assert json.loads((await stack.cli("deploy", second, "--force", "--json")).stdout)["losses"]
    graph = await admin.call(stack, "GET", "graph", game=GAME, name="house")
    edit = {"revision": graph["revision"], "yaml": f"# Edited.\n{graph['yaml']}"}
    await admin.call(stack, "POST", "graph", edit, game=GAME, name="house")


async def restore_once(stack):
    """A stack that has been restored has a key to show for it."""
    for command in ("backup", "restore"):
        await transfer(stack, command, stack.folder / "first.backup")


async def transfer(stack, command, file):
    done = await roomwire(command, file, "--data", stack.folder / "data")
    assert done.returncode == 0, done.stderr


async def leave_cellar(stack, client):
    cellar = await client.join(GAME, "cellar")
    await client.leave()
    whole = (await hibernation(stack, cellar)).SerializeToString()
    await stack.redis("HSET", key_of(cellar), "checkpoint", b"\xff")
    assert await refusal(client.join(GAME, "cellar")) == "QUARANTINED"
    await stack.redis("HSET", key_of(cellar), "checkpoint", whole)


async def leave_attic(stack, client):
    attic = await client.create(GAME, ATTIC, labels={"floor": "top"}, invite_only=True)
    await client.command("furnish")
    await client.durable("pay", to="home", gold=100)
    await client.leave()
    await checkpoint_where(stack, attic, lambda each: each.hibernating and not each.outbox.entries)
    return attic.invite


async def leave_final(stack, client):
    final = await client.join(GAME, "final")
    await client.command("win")
    (delivery, *_) = await stack.receiver.wait(status=503)
    await checkpoint_where(
        stack, final, lambda each: any(entry.failures for entry in each.outbox.entries)
    )
    return {"key": delivery.key, "body": delivery.body.decode()}


async def leave_seat(client):
    seat = {"token": client.token.hex(), "resume": client.room.resume_token.hex()}
    seat |= {"account": client.account, "entity": client.room.entity.id}
    await client.durable("step")
    await client.drop()
    return seat


async def play(stack, connect):
    """Returns what the players and the backend know."""
    ada, cy = await connect(name="Ada", jwt=signed("ada")), await connect(name="Cy")
    home = await ada.join(GAME, "home", team="blue", labels={"floor": "ground"})
    await ada.command("store", **EVERY_TYPE)
    await ada.command("furnish")
    for _ in range(2):
        await ada.release(await ada.spawn("kite"))
    await ada.set_input(lean=0.5)
    await ada.command("note", value=7)
    await ada.command("click")
    await sees(ada, lambda: home.object("chest")["clicks"] == 1)
    fire = {"node": "count", "port": "out", "value": 1}
    await admin.call(stack, "POST", "room/fire", fire, room=f"{GAME}/home")
    await stack.deposit("home", 10, "order-1")

    known = {"invite": await leave_attic(stack, cy), "webhook": await leave_final(stack, cy)}
    await leave_cellar(stack, cy)
    await cy.join(GAME, "home")
    await cy.leave()
    await cy.join(GAME, "home", spectator=True)

    bob = await connect(name="Bob")
    await bob.join(GAME, "home")
    known["home"] = await leave_seat(bob)
    await bob.connect()
    await bob.join(GAME, "porch")
    kite = await bob.spawn("kite")
    known["porch"] = await leave_seat(bob) | {"kite": kite}

    await ada.command("lock")
    await ada.durable("pay", to="cellar", gold=5)
    await checkpoint_where(stack, home, lambda each: each.outbox.entries[0].failures)
    known["random"] = await rejection(ada.command("peek"))
    return ada, known


async def processes(stack, *services):
    return [each for service in services for each in await stack.instances(service)]


async def write(release, folder):
    stack = KeepsakeStack(folder, HERE / GAME)
    async with stack.running(), contextlib.AsyncExitStack() as cleanup:

        def connect(**options):
            client = Client(stack.url, reconnect_s=0, timeout_s=300, **options)
            return cleanup.enter_async_context(client)

        await stack.advance(AHEAD_MS)
        await restore_once(stack)
        await publish_versions(stack)
        ada, known = await play(stack, connect)

        await cleanup.enter_async_context(
            stack.frozen(*await processes(stack, "event-router", "spawn-pool"))
        )
        await ada.command("click")
        await ada.spawn("kite")
        known["moth"] = await ada.command("hatch")
        await ada.durable("step")
        known["inventory"] = await inventory(stack)
        known["utc_ms"] = (await admin.call(stack, "GET", "clock"))["utc_ms"]
        known["admin_token"] = await stack.admin_token()
        known["webhook_secret"] = await stack.redis("HGET", "rw:secrets", "webhook_secret")

        await cleanup.enter_async_context(stack.frozen(*await processes(stack, *SERVICES)))
        await check_complete(stack, known["inventory"]["names"])
        # Without the leases, nothing that opens the data looks for these processes' ports.
        await stack.redis("DEL", "rw:members")
        await stack.redis("HDEL", "rw:clock", "skipped_ms", "renewed_ms")
        await transfer(stack, "backup", release / "data.backup")
        await stack.redis("SAVE")
        await asyncio.to_thread(shutil.copyfile, folder / "data/dump.rdb", release / "data.rdb")
    (release / "data.backup").chmod(0o644)
    write_json(release / "data.json", known)


def fields_in(message):
    for field, value in message.ListFields():
        yield f"{message.DESCRIPTOR.name}.{field.name}"
        if field.message_type:
            for each in [value] if hasattr(value, "ListFields") else value:
                yield from fields_in(each)


def fields_of(descriptor):
    for field in descriptor.fields:
        name = f"{descriptor.name}.{field.name}"
        if name not in FIELDS_LEFT_OUT:
            yield name
            if field.message_type and field.message_type.file.package == descriptor.file.package:
                yield from fields_of(field.message_type)


async def check_complete(stack, names):
    """A new key or field needs a place in `play`, or a reason to be left out."""
    keys = await stack.redis("KEYS", "rw:*")
    documented = re.findall(r"^\| `(rw:[^`]+)`", (ROOT / "docs/redis.md").read_text(), re.M)
    missing = {
        pattern
        for pattern in set(documented) - KEYS_LEFT_OUT
        if not any(re.fullmatch(re.sub(r"[A-Z]+|\*", ".+", pattern), key) for key in keys)
    }
    missing |= set(fields_of(room_pb2.Checkpoint.DESCRIPTOR))
    for name in names:
        missing -= set(fields_in(await read_checkpoint(stack, room_named(name))))
    assert not missing, f"the data lacks {sorted(missing)}"
