"""The programs in the client libraries' manuals, built against an installed Roomwire."""

import importlib.util
import re
import shlex
import subprocess
import sys

import pytest

from harness.clients import game_is_served
from harness.system import BIN, ROOT, environment, run
from roomwire_client import Client

pytestmark = pytest.mark.only("local")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BIN.parent, "--prefix", folder], check=True)
    return folder


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def first_block(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.search(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)[1]


async def test_the_python_program_plays(stack, prefix, tmp_path):
    (tmp_path / "walk.py").write_text(first_block("client-python.md", "python"))
    # With the build backend at hand, pip needs no network.
    offline = (
        ["--no-build-isolation", "--no-index"] if importlib.util.find_spec("flit_core") else []
    )
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--disable-pip-version-check"]
    await run(*pip, *offline, "--target", "site", prefix / "share/roomwire/python")

    played = await run(sys.executable, "walk.py", stack.url, env=environment(PYTHONPATH="site"))
    *lines, last = played.stdout.splitlines()
    assert lines == [
        "joined meadow as player 1",
        "radio.on went from True to False",
        "counted to 1",
    ]
    assert re.fullmatch(r"walked east, to ground at -?\d+\.\d m", last)
    assert played.stderr == ""


async def test_the_c_program_plays_with_the_shared_and_the_static_library(
    own_stack, prefix, tmp_path
):
    await run(prefix / "bin/roomwire", "new", "new-game")
    await own_stack.cli("deploy", "new-game")
    async with Client(own_stack.url) as client:
        await game_is_served(client, "new-game")
    (tmp_path / "game.c").write_text(first_block("client-c.md", "c"))
    (found,) = prefix.rglob("pkgconfig")
    options = ["-Wall", "-Wextra", "-Werror"]
    if "RW_SANITIZE:BOOL=ON" in (BIN.parent / "CMakeCache.txt").read_text():
        options.append("-fsanitize=address,undefined")

    # The static program is not told where the shared library is.
    for package, libraries in (("roomwire", found.parent), ("roomwire-static", "")):
        env = environment(PKG_CONFIG_PATH=found, LD_LIBRARY_PATH=libraries)
        flags = (await run("pkg-config", "--cflags", "--libs", package, env=env)).stdout
        assert str(prefix) in flags
        await run("cc", *options, "game.c", "-o", "game", *shlex.split(flags))
        assert ("libroomwire.so" in (await run("ldd", "game", env=env)).stdout) == bool(libraries)
        joined, *rest = (await run("./game", own_stack.url, env=env)).stdout.splitlines()
        assert joined.startswith("joined ")
        assert {"walked 3 m", "home: done"} <= set(rest)
