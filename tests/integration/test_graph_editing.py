"""The wiring editor's routes, and `roomwire pull`. See docs/admin.md and docs/updating.md."""

import asyncio
import json
import os

import pytest

from harness.admin import bearer, call, send
from harness.clients import game_is_served
from harness.programs import Program, roomwire
from harness.system import BIN, eventually, free_port
from harness.watch import sees

GAME = """
format: 1
name: {name}
prefabs:
  lamp:
    properties: {{lit: bool}}
    inputs: {{light: {{type: bool, do: [set: {{lit: $value}}]}}}}
rooms:
  hall: {{graph: main, objects: [{{name: lamp, prefab: lamp}}]}}
"""
MAIN = """\
# The hall.
format: 1
nodes:
  switch: {kind: hub}  # fired by hand
  lamp: {kind: object, name: lamp}
"""
WIRE = {"from": ["switch", "out"], "to": ["lamp", "light"]}
WIRED = MAIN + "wires:\n  - switch.out -> lamp.light\n"


def write(folder, name):
    (folder / "graphs").mkdir(parents=True)
    (folder / "game.yaml").write_text(GAME.format(name=name))
    (folder / "graphs/main.yaml").write_text(MAIN)


@pytest.fixture
async def game(spare_stack, tmp_path, room_name):
    write(tmp_path, room_name)
    await spare_stack.cli("deploy", tmp_path)
    return room_name


async def save(stack, game, name, status=200, **body):
    return await call(stack, "POST", "graph", body, status, game=game, name=name)


async def rewrite_main(stack, game, text):
    main = await call(stack, "GET", "graph", game=game, name="main")
    await save(stack, game, "main", yaml=text, revision=main["revision"])


async def test_every_route_needs_the_token(stack):
    gets = ["nodes", "graphs", "graph", "edits", "room/wiring"]
    posts = ["graph", "graph/check", "edits/pulled", "room/fire"]
    good = bearer(await stack.admin_token())
    for method, route in [("GET", each) for each in gets] + [("POST", each) for each in posts]:
        for headers, expected in [({}, 401), (bearer("x" * 32), 401), (good, 400)]:
            assert (await send(stack.port, method, f"{route}?no=1", headers))[0] == expected, route


async def test_an_edit_is_checked_applied_traced_and_fired(spare_stack, game, connect):
    stack, where = spare_stack, {"game": game, "name": "main"}
    assert "hub" in [kind["kind"] for kind in (await call(stack, "GET", "nodes"))["kinds"]]
    main = await call(stack, "GET", "graph", **where)
    client = await connect(stack)
    await game_is_served(client, game)
    await client.join(game, "a")

    document = main["document"] | {"wires": [WIRE, WIRE | {"to": ["lamp", "nothing"]}]}
    checked = await call(stack, "POST", "graph/check", {"document": document}, **where)
    assert [(each["wire"], each["line"]) for each in checked["problems"]] == [(1, 8)]
    refused = await save(stack, game, "main", 422, document=document, revision=main["revision"])
    assert refused["error"]["problems"] == checked["problems"]

    document["wires"].pop()
    saved = await save(stack, game, "main", document=document, revision=main["revision"])
    assert saved["yaml"] == WIRED
    await sees(client, lambda: client.room.schema.pack == saved["pack"])
    listed = await call(stack, "GET", "graphs", game=game)
    assert [(each["edited"], each["used_by"]["kinds"]) for each in listed["graphs"]] == [
        (True, ["hall"])
    ]

    room, shot = f"{game}/a", {"node": "switch", "port": "out", "value": True}
    await call(stack, "GET", "room/wiring", room=room)
    await call(stack, "POST", "room/fire", shot | {"port": "nothing"}, 400, room=room)
    await call(stack, "POST", "room/fire", shot, room=room)
    await sees(client, lambda: client.room.object("lamp")["lit"])
    trace = await call(stack, "GET", "room/wiring", room=room)
    assert trace["outputs"]["switch.out"] == {"value": True, "count": 1}


async def test_of_saves_at_once_one_wins_each_graph(spare_stack, game):
    def saving(name, number, status):
        text = f"# {number}\nformat: 1\nnodes: {{}}\n"
        return save(spare_stack, game, name, status, yaml=text, revision=None)

    names = ["문", "no", "1", "z"]
    await asyncio.gather(*(saving(name, 0, 200) for name in names))
    listed = await call(spare_stack, "GET", "graphs", game=game)
    assert [each["name"] for each in listed["graphs"]] == sorted([*names, "main"])

    answers = await asyncio.gather(*(saving("one", number, None) for number in range(4)))
    (winner,) = [each for each in answers if "error" not in each]
    newer = [each["error"]["graph"]["yaml"] for each in answers if "error" in each]
    assert newer == [winner["yaml"]] * 3
    await saving("../game", 0, 400)


async def test_a_deploy_waits_for_a_pull_which_spares_local_changes(spare_stack, game, tmp_path):
    stack, main = spare_stack, tmp_path / "graphs/main.yaml"
    await rewrite_main(stack, game, WIRED)
    await save(stack, game, "새것", yaml=MAIN, revision=None)
    assert "roomwire pull" in (await stack.cli("deploy", tmp_path, "--force", status=1)).stderr

    main.write_text(MAIN + "# mine\n")
    pulled = json.loads((await stack.cli("pull", tmp_path, "--json", status=1)).stdout)
    assert [each["result"] for each in pulled["graphs"]] == ["kept", "written"]
    assert main.read_text() == MAIN + "# mine\n"
    await stack.cli("pull", tmp_path, "--force")
    assert main.read_text() == WIRED
    assert "already runs" in (await stack.cli("deploy", tmp_path)).stdout
    assert "no edited graphs" in (await stack.cli("pull", tmp_path)).stdout

    await rewrite_main(stack, game, MAIN)
    assert "discarded" in (await stack.cli("deploy", tmp_path, "--discard-edits")).stdout


@pytest.mark.only("compose")
async def test_a_container_of_its_own_pulls_into_the_hosts_folder(spare_stack, game, tmp_path):
    await rewrite_main(spare_stack, game, WIRED)
    await spare_stack.compose(
        *("run", "--rm", "--no-deps", "--user", f"{os.getuid()}:{os.getgid()}"),
        *("-e", f"ROOMWIRE_ADMIN_TOKEN={await spare_stack.admin_token()}"),
        *("--volume", f"{tmp_path}:/game"),
        *("gateway", "roomwire", "pull", "/game", "--url", "http://gateway:8080"),
    )
    assert (tmp_path / "graphs/main.yaml").read_text() == WIRED


@pytest.mark.only("local")
async def test_an_edit_outlasts_a_restart_and_watch_until_it_is_pulled(tmp_path):
    folder, data, port = tmp_path / "game", tmp_path / "data", free_port()
    write(folder, "hall")
    command = [BIN / "roomwire", "up", "--game", folder, "--watch", "--port", port, "--data", data]

    async def says(text):
        await eventually(lambda: any(text in line for line in up.errors.lines), text, 60)

    async def main(method="GET", body=None):
        return (await send(port, method, "graph?game=hall&name=main", headers, body))[1]

    async with Program(*command) as up:
        await says("Roomwire is serving")
        headers = bearer((await roomwire("admin-token", "--data", data)).stdout.strip())
        await main("POST", {"yaml": WIRED, "revision": (await main())["revision"]})
    (folder / "game.yaml").write_text(GAME.format(name="hall") + "version: 2\n")
    async with Program(*command) as up:
        assert (await up.logs.wait("folder_lacks_edit"))[0]["graph"] == "main"
        await says("roomwire pull '")
        assert (await main())["yaml"] == WIRED
        assert (await roomwire("pull", folder, "--data", data)).returncode == 0
        await says("Reloaded hall: version 2")
        assert (await main())["yaml"] == WIRED
