"""The integration tests' fixtures, and a Chromium for each test, so that none is left drawing."""

import itertools
import os

import pytest
from playwright.async_api import async_playwright, expect

from harness import games
from harness.clients import game_is_served
from harness.receiver import Receiver
from harness.system import TIMEOUT_S
from tab import Tab

pytest_plugins = ["integration.conftest"]

CHROMIUM = os.environ.get("CHROMIUM", "/usr/bin/chromium")
# Without a GPU, every pixel costs.
VIEWPORT = {"width": 480, "height": 320}

expect.set_options(timeout=TIMEOUT_S * 1000)


@pytest.fixture
def chromium_flags():
    return ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


@pytest.fixture
async def browser(chromium_flags):
    """One profile of a new Chromium."""
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=CHROMIUM, args=chromium_flags)
        try:
            profile = await chromium.new_context(viewport=VIEWPORT)
            profile.set_default_timeout(TIMEOUT_S * 1000)
            yield profile
        finally:
            await chromium.close()


@pytest.fixture
async def open_tab(stack, browser):
    """`await open_tab(address)` gives a Tab. Any error in its console fails the test."""
    tabs = []

    async def new_tab(address="", quality="low", page=""):
        tab = Tab(await browser.new_page(), f"http://127.0.0.1:{stack.port}")
        tabs.append(tab)
        await tab.page.goto(f"{tab.origin}/console/{page}?quality={quality}#{address}")
        return tab

    yield new_tab
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def enter(open_tab, room_name):
    """`await enter(game)` gives a Tab that plays in this test's room."""

    async def new_player(game, **options):
        tab = await open_tab(f"game={game}&room={room_name}", **options)
        await tab.playing()
        return tab

    return new_player


@pytest.fixture
async def publish(stack, connect, room_name, tmp_path):
    """`await publish(example, change, files)` serves a variant of an example, and gives its name.

    `change(pack)` edits game.yaml, and `files` has new contents by path, or None to remove a file.
    Webhooks lead to a receiver of the test's own.
    """
    versions = itertools.count()

    async def new_version(example, change=lambda pack: None, files=None):
        pack = games.load(example) | {"name": room_name}
        if "terrain" in pack:  # Fewer triangles, for a browser that has no GPU.
            pack["terrain"] |= {"grid": "17", "cell_size": "4", "props": {}}
        change(pack)
        folder = tmp_path / f"pack-{next(versions)}"
        receiver.derive(games.EXAMPLES / example, folder, **pack)
        for path, text in (files or {}).items():
            if text is None:
                (folder / path).unlink()
            else:
                (folder / path).write_text(text)
        await stack.cli("deploy", folder)
        await game_is_served(await connect(stack), room_name)
        return room_name

    async with Receiver(stack) as receiver:
        yield new_version
