"""The programs in the client libraries' manuals, built against an installed Roomwire."""

import importlib.util
import re
import subprocess
import sys

import pytest

from harness.system import BIN, ROOT, environment, run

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
