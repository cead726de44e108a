"""Frame times in the wiring editor's canvas, with 500 nodes beside 20, in a real Chromium."""

import json
import statistics
import subprocess
from typing import Any, Literal

from playwright.sync_api import Browser, Error, Page, sync_playwright

from loading import CHROMIUM, PAGE, serving
from measure import ROOT, WAIT_S, BenchError, Row, Settings

FEW, MANY = 20, 500
# What each frame does, and which button is held on which part of the node in the middle.
Gesture = tuple[str, Literal["left", "middle"] | None, str]
GESTURES: dict[str, Gesture] = {
    "drag": ("drag", "left", "title"),
    "wire": ("drag", "left", "output"),
    "pan": ("drag", "middle", "title"),
    "zoom": ("zoom", None, "title"),
    "edit": ("edit", None, "title"),
    "live": ("live", None, "title"),
}
# "wide" is the least zoom at which a crowd of nodes keeps its ports, and "whole" fits them all.
ZOOMS = {"close": 1, "wide": 0.7, "whole": None}
CASES = [("close", name) for name in GESTURES]
CASES += [(view, name) for view in ("wide", "whole") for name in ("drag", "pan", "zoom")]


def call(page: Page, function: str, *arguments: object) -> Any:
    script = f"async (given) => (await import('./editor.js')).{function}(...given)"
    return page.evaluate(script, list(arguments))


def frames(page: Page, view: str, gesture: Gesture) -> list[float]:
    action, button, part = gesture
    x, y = call(page, "look", ZOOMS[view], part == "output")
    page.mouse.move(x, y)
    if button:
        page.mouse.down(button=button)
    lengths: list[float] = call(page, "measure", action, x, y)
    if button:
        page.keyboard.press("Escape")
        page.mouse.up(button=button)
    return lengths


def trial(browser: Browser, origin: str, catalogue: object, nodes: int) -> list[list[float]]:
    """The time to open the graph, and then the frames of each case."""
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(f"{origin}/{PAGE}/editor.html")
        opening = [call(page, "open", catalogue, nodes)]
        return [opening, *(frames(page, view, GESTURES[name]) for view, name in CASES)]


def run(settings: Settings) -> list[Row]:
    command = [str(settings.program("roomwire")), "graph", "nodes", "--json"]
    listed = subprocess.run(command, capture_output=True, text=True, timeout=WAIT_S)
    if listed.returncode:
        raise BenchError(listed.stderr)
    catalogue = json.loads(listed.stdout)
    try:
        with serving(ROOT) as origin, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            pairs = [
                [trial(browser, origin, catalogue, nodes) for nodes in (FEW, MANY)]
                for _ in range(settings.runs)
            ]
    except Error as error:
        raise BenchError(error.message) from error

    rows: list[Row] = []
    for case, (view, name) in enumerate([("whole", "open"), *CASES]):
        few, many = (sorted(ms for pair in pairs for ms in pair[size][case]) for size in (0, 1))
        rows.append(
            {
                "view": view,
                "gesture": name,
                f"mean_ms_{FEW}": statistics.mean(few),
                f"mean_ms_{MANY}": statistics.mean(many),
                f"p95_ms_{FEW}": few[len(few) * 95 // 100],
                f"p95_ms_{MANY}": many[len(many) * 95 // 100],
                "ratio": statistics.mean(many) / statistics.mean(few),
            }
        )
    return rows
