"""The wiring editor, against running rooms."""

import asyncio
import json

import pytest
import yaml
from playwright.async_api import expect

from designer import DESK, Designer
from harness.system import eventually
from harness.watch import samples, sees

EMPTY = "format: 1\nnodes: {}\nwires: []\n"
EMP = """\
# The gun turns the radio off.
format: 1
nodes:
  gun: {kind: object, tag: player, at: [0, 0]}
  flip: {kind: invert, at: [240, 0]} # Any shot counts as true.
  radio: {kind: object, name: radio, at: [480, 0]}
  wait: {kind: delay, ms: 500, at: [240, 160]}
wires:
  - gun.emp -> flip.in
  - flip.out -> radio.power
"""
NEGATE = """\
format: 1
nodes:
  signal: {kind: input, type: bool}
  flip: {kind: invert}
  opposite: {kind: output, type: bool}
wires:
  - signal.out -> flip.in
  - flip.out -> opposite.in
"""
MARKUP = "<img src=x onerror=alert(1)>名前"


@pytest.fixture
def chromium_flags():
    return ["--disable-gpu"]


@pytest.fixture
def meadow(publish):
    """`await meadow(yaml)` serves a meadow whose rooms run this graph, which is named `main`."""

    def use_main(pack):
        pack["rooms"]["meadow"]["graph"] = "main"

    async def with_graph(main, **others):
        files = {f"graphs/{name}.yaml": text for name, text in (others | {"main": main}).items()}
        return await publish("meadow", use_main, files)

    return with_graph


@pytest.fixture
def design(open_tab, stack):
    """`await design(game)` gives a Designer who has its main graph open; else, signed out."""

    async def new_designer(game=None):
        tab = await open_tab(f"game={game}&graph=main" if game else "", page="wiring/")
        await tab.page.set_viewport_size(DESK)
        designer = Designer(tab)
        if game:
            await designer.sign_in(await stack.admin_token())
            await expect(designer["#editor"]).to_be_visible()
        return designer

    return new_designer


async def apply_to(stack, designer, game):
    """Applies, and waits until the game's one room runs the new version."""
    await designer.apply()

    async def taken():
        versions = json.loads(
            (await stack.cli("deploy", "--list", "--game", game, "--json")).stdout
        )
        return any(each["current"] and each["rooms"] for each in versions["versions"])

    await eventually(taken, "the room to take the new graph")


async def test_wiring_with_the_mouse_changes_what_another_player_sees(meadow, design, play, stack):
    game = await meadow(EMPTY)
    shooter, witness = await play(game), await play(game)
    flower, animal, radio = map(witness.room.object, ("flower", "animal", "radio"))
    ada = await design(game)
    await expect(ada[".graph-empty"]).to_be_visible()

    await ada.add("Tags: every player", 20, 260)
    await ada.fill("Name", "gun")
    await ada.add("Flow: Hub", 230, 260)
    await ada.add("Objects: flower", 650, 120)
    await ada.add("Objects: animal", 650, 260)
    await ada.add("Logic: Invert", 440, 400)
    await ada.add("Objects: radio", 650, 400)
    await ada.connect("gun.emp -> hub.in")
    await ada.connect("hub.out -> flower.sway")
    await ada.connect("hub.out -> animal.scare")
    await ada.connect("hub.out -> invert.in")
    await ada.connect("invert.out -> radio.power")
    await apply_to(stack, ada, game)

    def at_rest():
        return (flower["sway"], animal["fleeing"], radio["on"]) == (0, False, True)

    assert at_rest()
    await asyncio.gather(
        sees(witness, lambda: flower["sway"]),
        sees(witness, lambda: animal["fleeing"]),
        sees(witness, lambda: not radio["on"]),
        shooter.command("fire_emp"),
    )

    await ada.disconnect("animal.scare")
    await expect(ada["[data-wire]"]).to_have_count(4)
    await apply_to(stack, ada, game)
    await shooter.command("reset")
    await sees(witness, at_rest)
    fled = []
    with witness.listen(lambda frame: fled.append(animal["fleeing"])):
        await asyncio.gather(
            sees(witness, lambda: flower["sway"]),
            sees(witness, lambda: not radio["on"]),
            shooter.command("fire_emp"),
        )
        fled += await samples(witness, lambda: animal["fleeing"], for_ms=300)
    assert set(fled) == {False}


async def test_a_stale_save_is_refused_and_loses_nothing(meadow, design):
    game = await meadow(EMP)
    ada, bob = await design(game), await design(game)
    ada.tab.excused = bob.tab.excused = ["status of 409"]
    conflict = bob["#conflict"]

    async def ada_waits(ms):
        await ada.page.bring_to_front()  # A tab behind another draws once a second.
        await ada.select("wait")
        await ada.fill("ms", ms)
        await ada.apply()
        await bob.page.bring_to_front()

    await bob.connect("gun.emp -> wait.in")
    await ada_waits("900")
    await bob.button("Apply").click()
    await expect(conflict.get_by_label("They changed")).to_contain_text("wait: ms from 500 to 900")
    await expect(conflict.get_by_label("You changed")).to_contain_text("gun.emp → wait.in")
    await bob.button("Take theirs").click()
    await expect(bob.wire("gun.emp -> wait.in")).to_have_count(0)
    await bob.button("Undo").click()
    await expect(bob.wire("gun.emp -> wait.in")).to_have_count(1)

    await ada_waits("700")
    await bob.page.reload()  # The draft remembers which version it began from.
    await bob.button("Apply").click()
    await expect(conflict).to_contain_text("You both changed wait")
    await expect(bob.button("Combine both")).to_be_disabled()
    await ada.page.bring_to_front()
    await ada.disconnect("radio.power")
    await bob.page.bring_to_front()
    await bob.button("Apply mine over theirs").click()
    await expect(bob["#state"]).to_have_text("Applied")

    await ada.page.bring_to_front()
    await ada.button("Apply").click()
    await ada.button("Combine both").click()
    await ada.apply()
    stored = await ada.export()
    assert "ms: 500" in stored
    assert "gun.emp -> wait.in" in stored
    assert "radio.power" not in stored
    await bob.page.bring_to_front()  # With no draft, he is shown the newest version.
    await expect(bob.wire("flip.out -> radio.power")).to_have_count(0)
    await expect(bob.button("Undo")).to_be_disabled()


async def test_a_watched_room_shows_its_values_and_can_be_fired_by_hand(meadow, design, play):
    game = await meadow(
        EMP.replace("invert", "graph, file: negate")
        .replace("flip.in", "flip.signal")
        .replace("flip.out", "flip.opposite"),
        negate=NEGATE,
    )
    player = await play(game)
    radio = player.room.object("radio")
    ada = await design(game)
    await ada["#room"].select_option(player.room.name)
    await expect(ada["#live"]).to_contain_text("Live")
    await player.command("fire_emp")
    await expect(ada.node("gun").locator(".live")).to_contain_text("0.6")
    await sees(player, lambda: not radio["on"])

    await ada.node("flip").dblclick(position={"x": 40, "y": 10})
    await expect(ada["#crumbs b"]).to_have_text("negate")
    await expect(ada.node("flip").locator(".live")).to_contain_text("false")
    await ada.node("flip").locator(".fire").click()
    await ada.button("True").click()
    await sees(player, lambda: radio["on"])

    await ada["#crumbs"].get_by_role("link", name="main").click()
    await ada.node("gun").locator(".fire").click()
    await ada["#fire input"].fill("0.9")
    await ada["#fire input"].press("Enter")
    await sees(player, lambda: not radio["on"])
    await expect(ada.node("gun").locator(".live")).to_contain_text("0.9")


async def test_files_come_back_as_they_went_in(meadow, design):
    ada = await design(await meadow(EMP))
    assert await ada.export() == EMP
    await ada.select("wait")
    await ada.fill("ms", "250")
    assert await ada.export() == EMP.replace("500", "250")

    await ada.import_file("nodes: [")
    await expect(ada["#notice"]).to_contain_text("Nothing was imported. a.yaml, line")
    other = (
        EMP.replace("The gun", "A shot")
        + f"comments:\n  - {{text: {json.dumps(MARKUP)}, at: [0, 300], size: [400, 100]}}\n"
    )
    await ada.import_file(other)
    await expect(ada["#graph"]).to_contain_text(MARKUP)
    await expect(ada["#editor img"]).to_have_count(1)  # The logo.
    await ada.button("Undo").click()
    assert await ada.export() == EMP.replace("500", "250")
    await ada.button("Redo").click()
    await ada.apply()
    await ada.page.reload()
    assert await ada.export() == other


async def test_a_draft_outlives_problems_a_lost_gateway_and_a_reload(meadow, design):
    ada = await design(await meadow(EMP))
    ada.tab.excused = ["status of 422", "ERR_INTERNET_DISCONNECTED"]
    await ada.add("World: Spawn", 60, 60)
    await expect(ada.node("spawn")).to_contain_class("problem")
    await ada.button("Apply").click()
    await expect(ada["#notice"]).to_contain_text("Fix 1 problem first")
    await ada.select("gun")
    await ada["#problems button"].click()

    await ada.page.context.set_offline(True)
    await ada.field("prefab").select_option("arrow")
    await ada.button("Apply").click()
    await expect(ada["#state"]).to_have_text("Offline: your draft is kept")
    await ada.page.context.set_offline(False)
    await ada.page.reload()
    await expect(ada["#state"]).to_have_text("Draft")
    await ada.button("Discard the draft").click()
    await expect(ada.node("spawn")).to_have_count(0)
    await ada.button("Undo").click()
    await ada.apply()
    assert "prefab: arrow" in await ada.export()


async def test_only_the_right_token_leads_to_a_new_graph(meadow, design, stack):
    game = await meadow(EMP)
    ada = await design()
    ada.tab.excused = ["status of 401"]
    await ada.sign_in("not-the-admin-token")
    await expect(ada["#refused"]).to_contain_text("not this server's admin token")
    await expect(ada["#gate"]).to_contain_text("roomwire admin-token")
    await ada.sign_in(f" {await stack.admin_token()} ")

    card = ada.page.get_by_role("article", name=game)
    await card.get_by_role("textbox").fill("扉")
    await card.get_by_role("button", name="Start").click()
    await expect(ada["#state"]).to_have_text("New")
    await ada["#graph"].dblclick(position={"x": 200, "y": 200})
    await ada["#quick input"].fill("no such node")
    await ada.page.keyboard.press("Escape")
    await expect(ada["#quick"]).to_have_count(0)
    await ada.page.keyboard.press("a")
    await ada["#quick input"].fill("input")
    await ada["#quick input"].press("Enter")
    await ada.port("output", "input.out").drag_to(
        ada["#graph"], target_position={"x": 500, "y": 400}
    )
    await ada["#quick"].get_by_role("option", name="Logic: Invert").click()
    await expect(ada["#quick"]).to_have_count(0)
    await expect(ada.wire("input.out -> invert.in")).to_have_count(1)
    await ada.apply()
    await expect(ada["#notice"]).to_contain_text("Nothing runs this graph yet")
    await ada["#crumbs a"].click()
    await card.get_by_role("link", name="main").click()
    await ada.add("Subgraphs: 扉", 60, 60)
    await expect(ada.port("input", "扉.input")).to_be_visible()

    await ada["#crumbs a"].click()
    await ada.button("Sign out").click()
    await ada.page.reload()
    await expect(ada["#gate"]).to_be_visible()


async def test_the_inspector_sets_and_unsets_each_kind_of_field(meadow, design):
    ada = await design(await meadow(EMPTY))
    await ada.add("World: Zone entered", 40, 40)
    await ada.field("zone_tag").select_option("left_plate")
    await ada.field("tag").select_option("player")
    await ada.field("tag").select_option("")
    await ada.add("Math: Lerp", 40, 240)
    await ada.fill("t", "7")  # A unit, so it is refused.
    await ada.fill("a", "2")
    await ada.field("type").select_option("color")
    await ada.fill("b", "#ff8000")
    await ada.add("Vectors and colours: Scale", 340, 40)
    await ada.fill("in y", "1.5")
    await ada.add("Objects: radio", 340, 240)
    await ada.fill("Name", "lerp")
    await expect(ada["#inspector"]).to_contain_text("another node is named lerp")
    await ada.field("Reaches").select_option(label="Every animal")
    await ada.field("within").fill("10")
    await ada.page.keyboard.press("Control+s")  # With the field still being typed in.
    await expect(ada["#state"]).to_have_text("Applied")

    nodes = yaml.safe_load(await ada.export())["nodes"]
    assert all(node.pop("at") for node in nodes.values())
    assert nodes == {
        "zone_entered": {"kind": "zone_entered", "zone_tag": "left_plate"},
        "lerp": {"kind": "lerp", "type": "color", "b": "#ff8000"},
        "scale": {"kind": "scale", "in": [0, 1.5, 0]},
        "radio": {"kind": "object", "tag": "animal", "within": 10},
    }
