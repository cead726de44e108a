"""The longest stall of a browser's main thread while chunks and a large model load, both ways."""

import asyncio
import functools
import math
import os
import statistics
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict
from playwright.sync_api import Browser, Error, sync_playwright

from measure import ROOT, WAIT_S, BenchError, Row, Settings
from roomwire_client import Client
from stacks import running

CHROMIUM = os.environ.get("CHROMIUM", "/usr/bin/chromium")
FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
PAGE = "tests/bench/page"
SEGMENTS = 400  # round each of the model's two circles
GOAL = 10


async def save_chunks(settings: Settings, site: Path) -> dict[str, Any]:
    """Saves the window that a player of the Meadow gets, and describes it for the page."""
    async with running(settings, ROOT / "examples", {}) as stack, Client(stack.url) as client:
        room = await client.join("meadow", "loading")
        await client.until(lambda: room.terrain.complete, WAIT_S)
        for (x, z), chunk in room.terrain.chunks.items():
            (site / f"chunk_{x}_{z}").write_bytes(chunk.data)
        return {
            "terrain": MessageToDict(room.schema.terrain),
            "window": [{"x": x, "z": z} for x, z in room.terrain.window],
        }


def torus() -> Iterator[str]:
    """The lines of an OBJ file, with quads and normals as Blender exports them."""
    cells = [(i, j) for i in range(SEGMENTS) for j in range(SEGMENTS)]
    for i, j in cells:
        around, across = (2 * math.pi * step / SEGMENTS for step in (i, j))
        x, z = math.cos(around), math.sin(around)
        out, up = math.cos(across), math.sin(across)
        yield f"v {(3 + out) * x:.6f} {up:.6f} {(3 + out) * z:.6f}\n"
        yield f"vn {out * x:.4f} {up:.4f} {out * z:.4f}\n"
    for i, j in cells:
        corners = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)]
        numbers = [1 + a % SEGMENTS * SEGMENTS + b % SEGMENTS for a, b in corners]
        yield "f " + " ".join(f"{number}//{number}" for number in numbers) + "\n"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(site: Path) -> Iterator[str]:
    handler = functools.partial(QuietHandler, directory=str(site))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def trial(browser: Browser, origin: str, options: dict[str, Any]) -> dict[str, float]:
    """In a new page, so that each trial starts its workers and compiles its code afresh."""
    with browser.new_page(viewport={"width": 400, "height": 300}) as page:
        page.on("requestfailed", lambda failed: print(failed.url, failed.failure, file=sys.stderr))
        page.goto(f"{origin}/{PAGE}/")
        script = f"""async (options) => Promise.race([
            (await import("./loading.js")).measure(options),
            new Promise((_, fail) => setTimeout(fail, {1000 * WAIT_S}, Error("it never ended"))),
        ])"""
        result: dict[str, float] = page.evaluate(script, options)
    if result["chunks"] != len(options["window"]):
        raise BenchError(f"only {result['chunks']} chunks loaded")
    return result


def compare(browser: Browser, origin: str, options: dict[str, Any], runs: int) -> Row:
    """Medians of runs that take turns."""
    pairs = [
        [trial(browser, origin, options | {"workers": workers}) for workers in (False, True)]
        for _ in range(runs)
    ]
    uploads = [result["uploaded"] for pair in pairs for result in pair]
    if min(uploads) <= 0.9 * max(uploads):
        raise BenchError("the two ways uploaded different amounts")

    def median(way: int, key: str) -> float:
        return float(statistics.median(pair[way][key] for pair in pairs))

    return {
        "chunks": int(median(1, "chunks")),
        "model_triangles": int(median(1, "triangles")),
        "uploaded_mib": median(1, "uploaded") / 2**20,
        "main_total_ms": median(0, "total"),
        "workers_total_ms": median(1, "total"),
        "main_stall_ms": median(0, "stall"),
        "workers_stall_ms": median(1, "stall"),
        "ratio": median(0, "stall") / median(1, "stall"),
    }


def run(settings: Settings) -> list[Row]:
    web = settings.programs.parent / "share/roomwire/web"
    if not web.is_dir():
        raise BenchError(f"{web} is not built; `make bench` builds it")
    with tempfile.TemporaryDirectory(prefix="roomwire-bench-") as folder:
        site = Path(folder)
        for path, target in {PAGE: ROOT / PAGE, "clients/web": web}.items():
            (site / path).parent.mkdir(parents=True)
            (site / path).symlink_to(target.resolve())
        (site / "torus.obj").write_text("".join(torus()))
        options = asyncio.run(save_chunks(settings, site))
        try:
            with serving(site) as origin, sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
                return [
                    compare(browser, origin, options | {"model": "/torus.obj"}, settings.runs)
                    | {"goal": GOAL},
                    compare(browser, origin, options | {"model": None}, settings.runs),
                ]
        except Error as error:
            raise BenchError(error.message) from error
