"""Starting badly: a broken pack, a busy port, no Redis, the wrong order."""

import contextlib
import re
import shutil
import socket

import pytest

from harness.programs import Program, Service, roomwire
from harness.stack import http_status
from harness.system import BIN, ROOT, SERVICES, eventually, free_port
from harness.watch import sees
from roomwire_client import Client

pytestmark = pytest.mark.only("local")

MEADOW = ROOT / "examples/meadow"

# The file, the text to replace, its replacement, and the text at which the error should point.
MISTAKES = {
    "unknown key": ("game.yaml", "format: 1", "format: 1\ngravity: 9.8", "gravity"),
    "wrong format": ("game.yaml", "format: 1", "format: 77", "77"),
    "not a number": ("game.yaml", "speed: 5", "speed: brisk", "brisk"),
    "unknown prefab": ("game.yaml", "fires: arrow", "fires: cannonball", "cannonball"),
    "not yaml": ("game.yaml", "format: 1", "format: @1", "@1"),
    "unknown node": ("graphs/emp.yaml", "kind: invert", "kind: subvert", "subvert"),
}


def break_meadow(folder, mistake):
    """Returns the place of the mistake, as file:line:column."""
    name, old, new, culprit = MISTAKES[mistake]
    shutil.copytree(MEADOW, folder)
    text = (folder / name).read_text()
    assert old in text
    text = text.replace(old, new, 1)
    (folder / name).write_text(text)
    before = text[: text.index(culprit)].split("\n")
    return f"{folder / name}:{len(before)}:{len(before[-1]) + 1}"


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


async def test_check_accepts_the_examples_and_the_test_packs(games_folder):
    for game in games_folder.iterdir():
        result = await roomwire("check", game)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("mistake", MISTAKES)
async def test_check_names_the_file_line_and_column(tmp_path, mistake):
    place = break_meadow(tmp_path / "game", mistake)
    result = await roomwire("check", tmp_path / "game")
    assert result.returncode == 1
    assert re.search(rf"^{re.escape(place)}: \S", result.stderr, re.MULTILINE), result.stderr


async def test_check_names_a_folder_that_is_not_there(tmp_path):
    result = await roomwire("check", tmp_path / "absent")
    assert result.returncode == 1
    assert str(tmp_path / "absent") in result.stderr


@pytest.mark.parametrize("arguments", [["check"], ["up", "--port", "x"], ["bots"], ["frobnicate"]])
async def test_wrong_usage_exits_with_2(arguments):
    result = await roomwire(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr


async def test_up_refuses_a_bad_pack(tmp_path):
    place = break_meadow(tmp_path / "game", "unknown prefab")
    options = ["--game", tmp_path / "game", "--port", free_port(), "--data", tmp_path / "data"]
    async with Program(BIN / "roomwire", "up", *options) as up:
        assert await up.wait() == 1
    assert f"{place}: " in up.errors.digest()


async def test_up_gives_one_line_for_a_busy_port(tmp_path, busy_port):
    options = ["--game", MEADOW, "--port", busy_port, "--data", tmp_path]
    async with Program(BIN / "roomwire", "up", *options) as up:
        assert await up.wait() == 1
    (line,) = up.errors.lines
    assert str(busy_port) in line
    assert "in use" in line


async def test_the_gateway_gives_one_error_for_a_busy_port(busy_port):
    options = ["--port", busy_port, "--game", MEADOW, "--redis", f"127.0.0.1:{free_port()}"]
    async with Service("gateway", *options) as gateway:
        assert await gateway.wait() == 1
    (error,) = gateway.logs.find(level="error")
    assert str(busy_port) in str(error)
    assert "in use" in str(error)
    assert gateway.logs.strays == gateway.errors.lines == []


@pytest.mark.parametrize("order", [SERVICES, SERVICES[::-1]], ids=["room first", "gateway first"])
async def test_services_start_in_any_order_and_wait_for_redis_with_one_line(tmp_path, order):
    port, redis_port = free_port(), free_port()
    address = f"127.0.0.1:{redis_port}"
    running = {}

    async def start(name):
        options = ["--port", port, "--game", MEADOW, "--allow-guests"] if name == "gateway" else []
        service = Service(name, "--redis", address, *options)
        running[name] = await cleanup.enter_async_context(service)
        return service

    async def ready():
        return await http_status(port, "/readyz") == 200

    async with contextlib.AsyncExitStack() as cleanup:
        for name in order[:3]:
            await (await start(name)).logs.wait("redis_unavailable", address=address)
        if "gateway" in running:
            assert await http_status(port, "/healthz") == 200
            assert await http_status(port, "/readyz") == 503

        redis = ["redis-server", "--bind", "127.0.0.1", "--port", redis_port, "--dir", tmp_path]
        await cleanup.enter_async_context(Program(*redis, "--save", ""))
        for name in order[:3]:
            await running[name].logs.wait("ready")
            assert len(running[name].logs.find(level="error")) == 1
        for name in order[3:]:
            await (await start(name)).logs.wait("ready")

        await eventually(ready, "/readyz")
        async with Client(f"ws://127.0.0.1:{port}") as client:
            room = await client.join("meadow", "first")
            await client.command("fire_emp")
            await sees(client, lambda: not room.object("radio")["on"])
            await sees(client, lambda: room.terrain.complete and room.of_prefab("arrow"))
