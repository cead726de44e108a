"""The wiring editor's canvas by itself: gestures and keys, with no gateway behind it."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

ROOT = Path(__file__).parents[2]
POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:"
START = """async (nodes) => {
  const { GraphView } = await import("/clients/web/console/wiring/canvas/view.js");
  const element = document.getElementById("graph");
  window.model = (await import("/tests/web/wiring-rig.mjs")).modelOf(nodes);
  window.view = new GraphView(element, model);
  window.events = {};
  for (const type of ["palette", "enter", "fire"])
    view.addEventListener(type, ({ detail }) => { events[type] = detail; });
  view.focus();
}"""
NODES = {
    "wave": {"kind": "sine", "at": [40, 40]},
    "hub": {"kind": "hub", "at": [240, 40]},
    "no": {"kind": "invert", "at": [440, 40]},
    "tint": {"kind": "make_color", "at": [40, 200], "note": "<img src=x>"},
    "lock": {"kind": "graph", "file": "lock", "at": [440, 200]},
}
NOWHERE = (300, 400)


@pytest.fixture
def chromium_flags():
    return []


@pytest.fixture
async def page(browser):
    """The repository's files are handed to the browser directly."""

    async def serve(route):
        path = ROOT / urlsplit(route.request.url).path[1:]
        await route.fulfill(path=path, headers={"Content-Security-Policy": POLICY})

    page, errors = await browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda message: errors.append(message.text))
    await page.set_viewport_size({"width": 720, "height": 520})
    await page.route("**/*", serve)
    await page.goto("http://localhost/tests/bench/page/editor.html")
    await page.evaluate(START, NODES)
    yield page
    assert errors == []


async def point(page, place):
    """The middle of "node.port", or of a node's title. A point stays as it is."""
    if isinstance(place, tuple):
        return place
    node, _, port = place.partition(".")
    part = f"[data-port={port}]" if port else ".node-head"
    box = await page.locator(f"[data-node={node}] {part}").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def drag(page, start, end, button="left", drop=True):
    await page.mouse.move(*await point(page, start))
    await page.mouse.down(button=button)
    await page.mouse.move(*await point(page, end), steps=2)
    if drop:
        await page.mouse.up(button=button)


async def press(page, keys):
    for key in keys.split():
        await page.keyboard.press(key)


async def wires(page):
    """Those of the model, which must be those on show."""
    shown = await page.locator(".wire").evaluate_all("all => all.map((w) => w.dataset.wire)")
    kept = await page.evaluate("[...model.wires.keys()]")
    assert sorted(shown) == sorted(kept)
    return kept


async def test_wires_are_drawn_refused_moved_and_deleted_with_the_mouse(page):
    await drag(page, "wave.out", "hub.in")
    await drag(page, "no.in", "hub.out")
    both = ["wave.out -> hub.in", "hub.out -> no.in"]
    assert await wires(page) == both
    await expect(page.locator(".conversion")).to_have_text("→ bool")

    for start, end, reason in [
        ("tint.out", "hub.in", "does not convert to the bool of no.in (through hub)"),
        ("no.out", "hub", "loop: hub → no → hub"),
        ("wave.out", "hub.in", "already wired"),
        ("wave.out", "no.out", "both outputs"),
    ]:
        await drag(page, start, end)
        await expect(page.locator(".refusal")).to_contain_text(reason)

    await drag(page, "no.out", NOWHERE, drop=False)
    await expect(page.locator(".fits[data-side=input]")).to_have_text(["r", "key"])
    await page.mouse.up()
    assert await page.evaluate("events.palette.loose.end") == ["no", "out"]
    assert await wires(page) == both

    await drag(page, "no.in", "lock")
    assert await wires(page) == ["wave.out -> hub.in", "hub.out -> lock.key"]
    await drag(page, "lock.key", NOWHERE)
    await drag(page, (200, 90), NOWHERE)  # By its middle, a wire springs back.
    assert await wires(page) == both[:1]
    await page.mouse.click(200, 90)
    await press(page, "Delete")
    assert await wires(page) == []
    await press(page, "Control+z Control+z Control+z")
    assert await wires(page) == both


async def test_selecting_moving_copying_and_comments_at_any_zoom(page):
    await drag(page, "wave.out", "hub.in")
    await drag(page, (20, 20), (300, 120))
    assert await page.evaluate("view.selection.nodes") == ["wave", "hub"]
    await press(page, "Control+c c")
    await page.keyboard.type("<b>all</b>\n")
    await expect(page.locator(".comment")).to_have_text("<b>all</b>")
    await expect(page.locator("[data-node=tint]")).to_contain_text("<img src=x>")

    before = await point(page, "hub")
    await page.mouse.move(*before)
    await page.mouse.wheel(0, 120)
    await expect(page.locator(".graph-tools")).to_contain_text("84%")
    assert await point(page, "hub") == pytest.approx(before, abs=1)
    await drag(page, NOWHERE, (340, 460), button="middle")
    assert await point(page, "hub") == pytest.approx((before[0] + 40, before[1] + 60), abs=1)

    x, y = await point(page, "wave")
    await drag(page, (x, y - 50), (x, y + 4))  # By the comment's title.
    await drag(page, "no", NOWHERE, drop=False)
    await press(page, "Escape")
    await page.mouse.up()
    places = await page.evaluate("['wave', 'hub', 'no'].map((id) => model.nodes.get(id).at)")
    assert places == [[40, 104], [240, 104], [440, 40]]

    await press(page, "Control+v Control+d")
    assert (await wires(page))[1:] == ["wave_2.out -> hub_2.in", "wave_3.out -> hub_3.in"]


async def test_the_keyboard_alone_wires_fires_and_enters_a_subgraph(page):
    await press(page, "ArrowRight ArrowUp ArrowLeft ArrowLeft")
    assert await page.evaluate("view.selection.nodes") == ["wave"]
    await press(page, "w Enter ArrowRight Enter Enter Enter")
    assert (await wires(page))[0] == "wave.out -> no.in"
    assert len(await wires(page)) == 2
    await press(page, "n Delete")
    assert len(await wires(page)) == 1

    await page.evaluate("view.showTrace({outputs: {'wave.out': {value: 0.25, count: 2}}})")
    await press(page, "f")
    assert await page.evaluate("[events.fire.node, events.fire.value]") == ["wave", 0.25]
    await press(page, "Escape Escape ArrowRight ArrowRight ArrowDown Enter")
    assert await page.evaluate("events.enter") == {"node": "lock", "file": "lock"}


async def test_a_trace_and_problems_show_and_outlast_edits(page):
    await drag(page, "wave.out", "hub.in")
    sparks = await page.evaluate("""() => {
      const overflows = {"sub/lock/wait": 3, "sub/lock/hold": 4, hub: 9};
      for (const count of [1, 1200])
        view.showTrace({outputs: {"sub/wave.out": {value: 0.5, count}}, overflows}, "sub/");
      view.showProblems([{message: "<i>wrong</i>", wire: 0}]);
      const sparks = document.querySelectorAll(".wire-pulse").length;
      for (const id of ["wave", "hub"]) model.setParam(id, "ms", 5);
      return sparks;
    }""")
    assert sparks == 1
    await expect(page.locator(".live")).to_have_text("0.5×1.2K")  # noqa: RUF001
    await expect(page.locator(".node.overflow .node-notes")).to_have_text("Overflows: 7")
    await expect(page.locator("[data-node=hub].problem")).to_contain_text("<i>wrong</i>")
    await page.locator("[data-node=no] .fire").click()
    assert await page.evaluate("[events.fire.node, events.fire.type]") == ["no", "bool"]

    await page.evaluate("view.showTrace(null), view.showProblems([])")
    await expect(page.locator(".live, .fire, .overflow, .problem")).to_have_count(0)


async def test_a_large_graph_shows_what_is_in_sight_and_can_be_edited_from_afar(page):
    await page.evaluate("""() => {
      const at = (i) => [200 * (i % 20), 120 * Math.floor(i / 20)];
      const node = (_, i) => ({id: `n${i}`, kind: "hub", at: at(i)});
      model.load({nodes: Array.from({length: 500}, node)});
    }""")
    await expect(page.locator("[data-node=n0]")).to_be_visible()
    await expect(page.locator("[data-node=n499]")).to_be_hidden()

    await page.evaluate("view.camera = {x: 100, y: 100, zoom: 0.125}")
    await expect(page.locator(".graph-overview")).to_be_visible()
    await expect(page.locator(".node:visible")).to_have_count(0)
    await drag(page, (105, 104), (55, 54))
    assert await page.evaluate("model.nodes.get('n0').at") == [-400, -400]

    await page.evaluate("view.reveal('n499')")
    await drag(page, "n498.out", "n499.in")
    await expect(page.locator(".wire:not([hidden])")).to_have_count(1)
    await expect(page.locator("[data-node=n0]")).to_be_hidden()
