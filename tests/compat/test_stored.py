"""Each release's Redis, backup and client sessions, against a real stack.

history.py made the data, and says how it left each room.
"""

import contextlib
import json

import pytest

from harness import admin
from harness.clients import refusal, rejection
from harness.store import checkpoint_where, ending, key_of, read_checkpoint
from harness.system import eventually
from harness.watch import sees
from roomwire_client import Client

from . import sessions
from .history import ATTIC, room_named, signed
from .releases import differences, read_json, read_lines
from .stored import GAME, inventory, restored, upgraded

MINUTE_MS = 60_000


@pytest.fixture
async def connect():
    async with contextlib.AsyncExitStack() as cleanup:
        yield lambda stack, **options: cleanup.enter_async_context(
            Client(stack.url, reconnect_s=0, timeout_s=300, **options)
        )


def after_catching_up(old, moth):
    """The inventory, once `home` has had the answers that it was waiting for."""
    home = old["rooms"]["home"]
    for entity in home["entities"]:
        entity["active"] |= entity["id"] == str(moth)
        if entity["name"] == "chest":
            entity["properties"]["clicks"] += 1
    home["pools"] = [{} if each["prefab"] == "moth" else each for each in home["pools"]]
    # Those who were connected are away now, and each has a job for the end of the grace.
    for player in home["players"]:
        del player["connected"]
    del home["checkpoint"]["jobs"]
    return home.pop("jobs")


async def check_nothing_is_lost(stack, known):
    old = known["inventory"]
    jobs = after_catching_up(old, known["moth"])
    await stack.chest_has("home", clicks=2)
    await checkpoint_where(
        stack, room_named("home"), lambda each: not any(pool.waiting for pool in each.pools)
    )
    new = await inventory(stack)
    assert differences(old, new) == []
    by_id = {job["id"]: job for job in new["rooms"]["home"]["jobs"]}
    assert differences(jobs, [by_id.get(job["id"]) for job in jobs]) == []


async def check_players_come_back(stack, known, connect):
    seat = known["home"]
    bob = await connect(stack, token=bytes.fromhex(seat["token"]))
    home = await bob.resume(bytes.fromhex(seat["resume"]))
    assert (bob.account, home.entity.id) == (seat["account"], seat["entity"])
    assert await bob.durable("step") == 2
    assert await rejection(bob.command("peek")) == known["random"]
    await bob.command("click")
    await sees(bob, lambda: home.object("chest")["clicks"] == 3)
    assert await bob.spawn("kite") > known["moth"], "an id was given out again"

    ada = await connect(stack, jwt=signed("ada"))
    assert (await ada.join(GAME, "home")).entity["steps"] == 1

    stranger = await connect(stack)
    assert await refusal(stranger.join(GAME, "home")) == "ROOM_LOCKED"
    assert await refusal(stranger.join(GAME, "cellar")) == "QUARANTINED"
    assert (await stranger.join_invite(known["invite"])).name == ATTIC
    await stranger.leave()
    await asleep(stack, room_named(ATTIC))


async def check_what_was_pending_happens_once(stack, known):
    gold = (await stack.chest("home"))["gold"]
    repeat = json.loads((await stack.deposit("home", 10, "order-1")).stdout)
    assert (repeat["repeated"], repeat["value"]) == (True, gold - 100)

    stack.receiver.status = 200
    await stack.cli("room", f"{GAME}/cellar", "--unquarantine")
    await stack.advance(110 * MINUTE_MS)
    await stack.chest_has("home", rings=["room"])
    await stack.advance(20 * MINUTE_MS)
    await stack.chest_has("home", rings=["room", "utc"], late=7, gold=gold)
    await stack.chest_has(ATTIC, rings=["utc"])
    await stack.chest_has("cellar", gold=5)
    kites = [each for each in (await stack.show("home"))["entities"] if each["prefab"] == "kite"]
    assert kites[0]["properties"]["old"]

    await stack.receiver.wait()
    webhook = known["webhook"]
    assert stack.receiver.distinct() == {(webhook["key"], webhook["body"].encode())}
    assert await stack.redis("HGET", "rw:secrets", "webhook_secret") == known["webhook_secret"]
    await ending(stack, room_named("final"))


async def check_the_history_rolls_back(stack):
    await stack.cli("deploy", stack.games / GAME, status=1)  # It lacks the edited graph.
    versions = (await admin.call(stack, "GET", "versions", game=GAME))["versions"]
    first = versions[-1]["pack"]
    await admin.call(stack, "POST", "rollback", game=GAME, pack=first, discard_edits=1)
    await checkpoint_where(stack, room_named("home"), lambda each: each.pack == first)


@pytest.mark.parametrize("opened", [upgraded, restored])
async def test_its_data_opens_whole_and_play_goes_on(release, opened, connect, tmp_path):
    known = read_json(release / "data.json")
    async with opened(release, tmp_path) as stack:
        assert (await stack.admin_token() == known["admin_token"]) == (opened is upgraded)
        await check_nothing_is_lost(stack, known)
        await check_players_come_back(stack, known, connect)
        await check_what_was_pending_happens_once(stack, known)
        await check_the_history_rolls_back(stack)


async def test_its_clients_get_the_answers_that_they_got(release, tmp_path):
    async with upgraded(release, tmp_path) as stack:
        for name in ("python", "js", "c"):
            steps = read_lines(release / f"sessions/{name}.jsonl")
            assert sum(len(step["answers"]) for step in steps) >= 10
            await sessions.replay(release, steps, stack.port)


async def asleep(stack, room):
    async def let_go():
        return await stack.redis("HGET", key_of(room), "state") == "hibernating"

    await eventually(let_go, f"{key_of(room)} to sleep")


def newer_checkpoint(checkpoint):
    checkpoint.format = 99


def newer_graph_state(checkpoint):
    checkpoint.wiring.state = b"\x08\x63" + checkpoint.wiring.state[2:]


async def test_a_room_with_a_part_in_a_newer_format_is_kept_as_it_is(release, connect, tmp_path):
    invite, attic = read_json(release / "data.json")["invite"], room_named(ATTIC)
    async with upgraded(release, tmp_path) as stack:
        client = await connect(stack)
        for change in (newer_graph_state, newer_checkpoint):
            checkpoint = await read_checkpoint(stack, attic)
            readable = checkpoint.SerializeToString()
            change(checkpoint)
            await stack.redis("HSET", key_of(attic), "checkpoint", checkpoint.SerializeToString())
            assert await refusal(client.join_invite(invite)) == "QUARANTINED"
            reason = await stack.redis("HGET", key_of(attic), "quarantine")
            assert "format 99, which needs a newer Roomwire" in reason
            assert await read_checkpoint(stack, attic) == checkpoint

            await stack.redis("HSET", key_of(attic), "checkpoint", readable)
            await stack.cli("room", f"{GAME}/{ATTIC}", "--unquarantine")
            await client.join_invite(invite)
            await client.durable("step")
            await client.leave()
            await asleep(stack, attic)
