"""A Fortress match is recorded through a kill and a deploy, and replayed once it is over."""

import json
import shutil

import pytest

from harness import games
from harness.clients import game_is_served
from harness.receiver import Receiver
from harness.store import ending
from harness.system import BIN, ROOT, eventually, run
from harness.watch import sees

pytestmark = pytest.mark.only("local")

CLANG_ROOM = ROOT / "build/fuzz/bin/roomwire-room"


@pytest.fixture(scope="module")
def stack(clock_stack):
    return clock_stack


def small_field(**castle):
    """It waits for four, and red's walls outlast the others'."""
    rooms = games.load("fortress")["rooms"]
    rooms["match"]["record"] = "true"
    referee, _mine, *castles = rooms["match"]["objects"]
    referee["set"] = {"players_needed": "4", "countdown": "0.2", "crumble": "100"}
    for each in castles:
        each["at"] = [str(int(metres) // 2) for metres in each["at"]]
        each["set"] = {"hp": "1000" if each["team"] == "red" else "200"} | castle
    return rooms


async def replay(*arguments, status=0, program=BIN / "roomwire"):
    result = await run(program, "replay", *arguments, check=False)
    assert result.returncode == status, result.stdout + result.stderr
    return result


async def report_of(*arguments, **options):
    return json.loads((await replay(*arguments, "--json", **options)).stdout)


async def listed(stack, *arguments):
    return json.loads((await stack.cli("recordings", *arguments, "--json")).stdout)["recordings"]


async def play(stack, ada, game, next_version):
    """Returns the match once its room has gone, and a tick with the arrows that ada saw then."""

    def all_are_back():
        return all(player.presence == "CONNECTED" for player in match.players.values())

    match = await ada.join(game, "match-1", team="red")
    async with stack.bots(game, clients=3, prefix="match") as bots:
        await sees(ada, lambda: match.object("referee")["phase"] == "battle")
        await ada.command("recruit")
        await sees(ada, lambda: match.of_prefab("arrow"))
        epoch = match.epoch
        await stack.kill(await stack.owner(match))
        await sees(ada, lambda: match.epoch > epoch and all_are_back())
        epoch = match.epoch
        await stack.cli("deploy", next_version)
        await sees(ada, lambda: match.epoch > epoch and all_are_back() and match.of_prefab("arrow"))
        seen = match.tick, {str(arrow.id) for arrow in match.of_prefab("arrow")}
        await stack.cli("clock", "--advance", "3m")  # the walls begin to crumble
        await bots.report()
    await eventually(lambda: ada.departure, "the result")
    await ending(stack, match)
    return match, seen


async def test_a_match_that_is_over_replays_exactly(stack, connect, room_name, tmp_path):
    game, file, source = room_name, tmp_path / "match.recording", games.EXAMPLES / "fortress"
    async with Receiver(stack) as backend:
        first = backend.derive(source, tmp_path / "first", name=game, rooms=small_field())
        second = backend.derive(source, tmp_path / "second", name=game, rooms=small_field())
        weak = backend.derive(source, tmp_path / "weak", name=game, rooms=small_field(hp="150"))
        with (second / "scripts/match.lua").open("a") as script:
            script.write("-- another version\n")
        await stack.cli("deploy", first)
        ada = await connect(stack)
        await game_is_served(ada, game)
        match, (tick, arrows) = await play(stack, ada, game, second)

    (recording,) = await listed(stack, "--game", game)
    assert (recording["room"], recording["kind"]) == (f"{game}/match-1", "match")
    assert recording["last_tick"] >= match.tick
    assert f"{game}/match-1" in (await stack.cli("recordings")).stdout
    await stack.cli("recordings", f"{game}/match-1", "-o", file)

    report = await report_of(file)
    parts = report["parts"]
    assert report["difference"] is None
    assert (parts[0]["began"], parts[1]["began"]) == ("created", "restored")
    assert "migrated" in [part["began"] for part in parts]
    assert report["ticks"] == sum(part["last_tick"] - part["first_tick"] for part in parts)
    assert parts[1]["first_tick"] <= parts[0]["last_tick"]

    shown = (await report_of(file, "--tick", tick, "--entity", "arrow"))["entities"]
    assert {each["id"] for each in shown if each["active"]} == arrows
    assert json.loads((await replay(file, "--entity", "red")).stdout)["properties"]["prize"] == 100

    assert (await report_of(file, "--game", second))["difference"] is None
    words = (await replay(file, "--game", weak, status=1)).stdout
    assert f"Tick 0 of epoch {parts[0]['epoch']} is the first that differs" in words
    assert "hp of castle red: was 1000" in words

    assert "no such tick" in (await replay(file, "--tick", 10**9, status=1)).stderr
    assert "no entity" in (await replay(file, "--entity", "dragon", status=1)).stderr
    cut = shutil.copy(file, tmp_path / "cut")
    cut.write_bytes(file.read_bytes()[:-100])
    assert "cut short: 100 bytes are missing" in (await replay(cut, status=1)).stderr

    if not CLANG_ROOM.exists():
        pytest.skip("all but the replay by clang's build, which `make build-fuzz` makes")
    assert await report_of(file, program=CLANG_ROOM) == report


async def test_mistakes_are_named(stack, connect, room_name, tmp_path):
    await (await connect(stack)).join("meadow", room_name)
    assert await listed(stack, f"meadow/{room_name}") == []
    refused = await stack.cli("recordings", f"meadow/{room_name}", "-o", tmp_path / "x", status=1)
    assert "`record: true`" in refused.stderr
    assert not list(tmp_path.iterdir())
    assert "GAME/NAME" in (await stack.cli("recordings", room_name, status=2)).stderr
    assert "name one recording" in (await replay(status=2)).stderr
    assert "No such file" in (await replay(tmp_path / "absent", status=1)).stderr
    assert "not a recording" in (await replay(ROOT / "README.md", status=1)).stderr
