"""examples/fortress from the first join to the upgrade, with a quicker match and its own webhook."""

import asyncio
from types import SimpleNamespace

import pytest

from harness import games
from harness.clients import refusal, rejection
from harness.programs import roomwire
from harness.receiver import Receiver
from harness.store import checkpoint_where, ending, properties, read_checkpoint
from harness.system import eventually
from harness.watch import room_time_passes, sees

GAME = "quick-fortress"


@pytest.fixture(scope="module")
def clock_stack(make_stack):
    own = make_stack({"room": 2})
    own._env["ROOMWIRE_TEST_CLOCK"] = "1"
    try:
        asyncio.run(own.up())
        yield own
    finally:
        asyncio.run(own.destroy())


async def admin(stack, *arguments):
    token = await stack.redis("HGET", "rw:secrets", "admin_token")
    result = await roomwire(*arguments, "--url", stack.url, "--token", token)
    assert result.returncode == 0, result.stderr


@pytest.fixture
async def receiver(clock_stack, tmp_path):
    """Publishes the game. It waits for four, and red's walls outlast the others'."""
    rooms = games.load("fortress")["rooms"]
    referee, _red, *others = rooms["match"]["objects"]
    referee["set"] = {"players_needed": "4", "countdown": "0.2", "crumble_after": "10"}
    for castle in others:
        castle["set"] = {"hp": "150"}
    async with Receiver(clock_stack, status=500) as backend:
        pack = backend.derive(games.EXAMPLES / "fortress", tmp_path / GAME, name=GAME, rooms=rooms)
        await admin(clock_stack, "deploy", pack)
        yield backend
    assert not clock_stack.logs.find("script_error")


async def arrive(stack, connect):
    client = await connect(stack)

    async def served():
        return GAME in [each.name for each in await client.games()]

    await eventually(served, "the game to be served")
    return client


def base_of(account):
    return SimpleNamespace(game=GAME, name=f"base-{account}")


async def play_through_kills(stack, ada, prefix):
    match = await ada.join(GAME, f"{prefix}-1", team="red")
    assert await rejection(ada.command("recruit")) == "you have no castle yet"
    async with stack.bots(GAME, clients=3, prefix=prefix) as bots:
        await sees(ada, lambda: match.by_name("referee")["phase"] == "battle")
        await ada.command("recruit")
        await sees(ada, lambda: len(match.of_prefab("soldier")) >= 3)
        epoch, (pool,) = match.epoch, await stack.instances("spawn-pool")
        await asyncio.gather(stack.kill(pool), stack.kill(await stack.owner(match)))
        await sees(ada, lambda: match.epoch > epoch and match.of_prefab("arrow"))
        report = await bots.report()
        assert bots.process.returncode == 0, bots.errors.digest()
    assert (report["finished"], report["mismatches"], report["seats_lost"]) == (1, 0, 0)
    await eventually(lambda: ada.departure, "the result")
    assert (ada.departure.reason, ada.departure.result) == ("FINISHED", "red")
    return match


async def test_a_match_survives_kills_and_pays_once_for_an_upgrade(
    clock_stack, receiver, connect, room_name
):
    stack, ada = clock_stack, await arrive(clock_stack, connect)
    match = await play_through_kills(stack, ada, room_name)

    await receiver.wait(status=500)
    receiver.status = 200
    result = (await receiver.wait())[0].json
    await ending(stack, match)
    assert len(receiver.distinct()) == 1
    assert (result["match"], result["winner"]) == (match.name, "red")
    assert result["players"][0]["account"] == ada.account
    bases = [await read_checkpoint(stack, base_of(each["account"])) for each in result["players"]]
    assert [properties(each, "vault")["gold"] for each in bases] == [100, 40, 20, 10]
    assert [each["gold"] for each in result["players"]] == [100, 40, 20, 10]

    base = await ada.join(GAME, base_of(ada.account).name, kind="base")
    assert base.by_name("vault")["gold"] == 100
    assert await ada.command("upgrade") == 0
    assert await rejection(ada.command("upgrade")) == "an upgrade is under way"
    await admin(stack, "clock", "--advance", "479m")
    await room_time_passes(ada, 300)
    assert base.by_name("vault")["level"] == 0
    await ada.leave()
    await admin(stack, "clock", "--advance", "1m")
    saved = await checkpoint_where(stack, base, lambda each: "level" in properties(each, "vault"))
    assert properties(saved, "vault") == {"level": 1}


async def test_only_its_owner_sees_or_spends_a_bases_gold(clock_stack, receiver, connect):
    stack = clock_stack
    owner, visitor = await arrive(stack, connect), await connect(stack)
    name = base_of(owner.account).name
    assert await refusal(visitor.join(GAME, name, kind="base")) == "FORBIDDEN"
    gift = ["--command", "deposit", "--kind", "base", "--arguments", '{"gold": 150}']
    await admin(stack, "room", f"{GAME}/{name}", *gift)

    seen = await visitor.join(GAME, name, kind="base", spectator=True)
    assert "gold" not in seen.by_name("vault").properties
    assert await rejection(visitor.command("upgrade"))
    base = await owner.join(GAME, name, kind="base")
    assert await rejection(owner.command("deposit", gold=1000))
    assert base.by_name("vault")["gold"] == 150
