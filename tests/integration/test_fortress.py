"""examples/fortress from the first join to the upgrade, on a small field with its own webhook."""

import asyncio
from types import SimpleNamespace

import pytest

from harness import games
from harness.clients import game_is_served, refusal, rejection
from harness.receiver import Receiver
from harness.store import checkpoint_where, ending, properties, read_checkpoint
from harness.system import eventually
from harness.watch import room_time_passes, sees


@pytest.fixture(scope="module")
def stack(clock_stack):
    return clock_stack


@pytest.fixture
async def receiver(stack, room_name, tmp_path):
    """Publishes the game as `room_name`. It waits for four, and red's walls outlast the others'."""
    rooms = games.load("fortress")["rooms"]
    referee, _mine, *castles = rooms["match"]["objects"]
    referee["set"] = {"players_needed": "4", "countdown": "0.2", "crumble": "100"}
    for castle in castles:
        castle["at"] = [str(int(each) // 2) for each in castle["at"]]
        castle["set"] = {"hp": "1000" if castle["team"] == "red" else "200"}
    mark = stack.logs.mark()
    async with Receiver(stack, status=500) as backend:
        source = games.EXAMPLES / "fortress"
        pack = backend.derive(source, tmp_path / "pack", name=room_name, rooms=rooms)
        await stack.cli("deploy", pack)
        yield backend
    assert not stack.logs.find("script_error", since=mark)


@pytest.fixture
async def ada(stack, receiver, connect, room_name):
    client = await connect(stack)
    await game_is_served(client, room_name)
    return client


def base_of(game, account):
    return SimpleNamespace(game=game, name=f"base-{account}")


async def play_through_kills(stack, ada, game):
    match = await ada.join(game, "match-1", team="red")
    assert await rejection(ada.command("recruit")) == "the battle has not begun"
    async with stack.bots(game, clients=3, prefix="match") as bots:
        await sees(ada, lambda: match.object("referee")["phase"] == "battle")
        await ada.command("recruit")
        await sees(ada, lambda: match.of_prefab("arrow"))
        epoch, (pool,) = match.epoch, await stack.instances("spawn-pool")
        await asyncio.gather(stack.kill(pool), stack.kill(await stack.owner(match)))
        await sees(ada, lambda: match.epoch > epoch)
        restored = {arrow.id for arrow in match.of_prefab("arrow")}
        await sees(ada, lambda: {arrow.id for arrow in match.of_prefab("arrow")} - restored)
        await bots_are_back(ada, match)
        await stack.cli("clock", "--advance", "3m")  # the walls begin to crumble
        report = await bots.report()
        assert bots.process.returncode == 0, bots.errors.digest()
    assert (report["finished"], report["mismatches"], report["seats_lost"]) == (1, 0, 0)
    await eventually(lambda: ada.departure, "the result")
    assert (ada.departure.reason, ada.departure.result) == ("FINISHED", "red")
    assert match.object("red")["prize"] == 100
    return match


async def bots_are_back(ada, match):
    """The test clock would end the grace of one that is still away."""
    await sees(
        ada, lambda: all(player.presence == "CONNECTED" for player in match.players.values())
    )


async def test_a_match_survives_kills_and_pays_once_for_an_upgrade(stack, receiver, ada, room_name):
    game = room_name
    match = await play_through_kills(stack, ada, game)

    await receiver.wait(status=500)
    receiver.status = 200
    result = (await receiver.wait())[0].json
    await ending(stack, match)
    assert len(receiver.distinct()) == 1
    assert (result["match"], result["winner"]) == (match.name, "red")
    assert result["players"][0]["account"] == ada.account
    assert [each["gold"] for each in result["players"]] == [100, 40, 20, 10]
    for each in result["players"]:
        saved = await read_checkpoint(stack, base_of(game, each["account"]))
        assert properties(saved, "vault") == {"gold": each["gold"]}

    base = await ada.join(game, base_of(game, ada.account).name, kind="base")
    assert base.object("vault")["gold"] == 100
    assert await ada.command("upgrade") == 0
    assert await rejection(ada.command("upgrade")) == "an upgrade is under way"
    await stack.cli("clock", "--advance", "470m")
    await room_time_passes(ada, 300)
    assert base.object("vault")["level"] == 0
    await ada.leave()
    await stack.cli("clock", "--advance", "10m")
    saved = await checkpoint_where(stack, base, lambda each: "level" in properties(each, "vault"))
    assert properties(saved, "vault") == {"level": 1, "price": 200}

    match = await ada.join(game, "match-2", team="red")
    await sees(ada, lambda: match.object("red")["power"] == match.object("blue")["power"] + 1)


async def test_a_player_left_alone_faces_the_computer(stack, ada, connect, room_name):
    match, guest = await ada.join(room_name, "alone"), await connect(stack)
    await guest.join(room_name, "alone", team="green")
    await sees(ada, lambda: match.object("green").owner)
    await guest.leave()
    await sees(ada, lambda: not match.object("green").owner)
    await ada.command("begin")
    await ada.command("march", to=(0, 0, 0))
    await ada.command("recruit")
    assert sorted(each.team for each in match.of_prefab("castle")) == ["blue", "red"]
    assert await rejection(ada.command("build")) == "that takes 60 supplies"
    await sees(ada, lambda: match.object("mine")["holder"] == "red")
    flags = [each.position for each in match.of_prefab("flag") if each.team == "red"]
    assert flags == [(0, 0, 0)]


async def test_only_its_owner_sees_or_spends_a_bases_gold(stack, ada, connect, room_name):
    game, visitor = room_name, await connect(stack)
    name = base_of(game, ada.account).name
    gift = ["--command", "deposit", "--kind", "base", "--args", '{"gold": 150}']
    await stack.cli("room", f"{game}/{name}", *gift)
    assert await refusal(visitor.join(game, name, kind="base")) == "FORBIDDEN"
    assert await refusal(visitor.join(game, "base-of-another", kind="match")) == "FORBIDDEN"

    seen = await visitor.join(game, name, kind="base", spectator=True)
    assert "gold" not in seen.object("vault").properties
    assert await rejection(visitor.command("upgrade"))
    base = await ada.join(game, name, kind="base")
    assert [each.name for each in base.schema.commands] == ["upgrade"]
    assert base.object("vault")["gold"] == 150
