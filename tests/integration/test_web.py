"""What the gateway serves to browsers."""

import contextlib
import http.client
import json
import os
import random
import socket
import unicodedata
from urllib.parse import quote

import pytest

from harness.programs import Service
from harness.system import ROOT, eventually, free_port

GAME = "format: 1\nname: {name}\nrooms: {{hall: {{script: rules}}}}\n"
LARGE = random.Random(1).randbytes(3_000_001)


def get(port, path, method="GET", **headers):
    """The response, with its `body`. The path is sent as it is."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as link:
        link.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
        response = link.getresponse()
        response.body = response.read()
        return response


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.fixture
def deploy(stack, tmp_path, room_name):
    """`await deploy(files)` publishes a version of this test's game, and gives its URL's path."""

    async def publish(files):
        base = {"game.yaml": GAME.format(name=room_name), "scripts/rules.lua": "return {}"}
        write(tmp_path, base | files)
        await stack.cli("deploy", tmp_path)
        return f"/packs/{await stack.redis('HGET', 'rw:games', room_name)}"

    return publish


@pytest.fixture
async def lone_gateway(tmp_path):
    """The port of a gateway that has no Redis, and serves the folder `web`."""
    write(tmp_path, {"web/console/index.html": "page", "web/beside": "secret", "above": "secret"})
    port = free_port()
    flags = ["--port", port, "--console", tmp_path / "web", "--redis", tmp_path / "no.sock"]
    async with Service("gateway", *flags) as gateway:
        await gateway.logs.wait("listening")
        yield port
    assert gateway.process.returncode == 0, gateway.errors.digest()


async def test_the_console_the_library_and_three_js_come_with_the_gateway(stack):
    root = get(stack.port, "/?quality=low")
    assert (root.status, root.headers["Location"]) == (302, "/console/?quality=low")
    page = get(stack.port, "/console/")
    assert page.body == (ROOT / "clients/web/console/index.html").read_bytes()
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert not any(word in policy for word in ("unsafe", "*", "http"))
    for path in ("/sdk/roomwire.js", "/vendor/three/build/three.module.js"):
        script = get(stack.port, path)
        assert script.headers["Content-Type"] == "text/javascript; charset=utf-8"
        assert b"export " in script.body


@pytest.mark.only("compose")
async def test_compose_names_the_published_address_in_a_log_that_is_still_json(stack):
    async def announcements():
        log = await stack.compose("logs", "--no-log-prefix", "gateway")
        records = [json.loads(line) for line in log.stdout.splitlines() if line.strip()]
        return [list(each.values()) for each in records if "event" not in each]

    assert (await eventually(announcements, "the address"))[0] == [
        f"http://127.0.0.1:{stack.port}/"
    ]


@pytest.mark.only("local")
async def test_up_names_the_address_to_open(stack):
    lines = stack.supervisor.errors.lines
    wanted = f"Open http://127.0.0.1:{stack.port}/ to play"
    await eventually(lambda: any(wanted in line for line in lines), "the address")


async def test_a_pack_offers_its_assets_and_its_look_and_nothing_else(stack, deploy):
    name = "모델/tré e+1?#%&;=.OBJ"
    active = {f"assets/a.{ending}": "<script/>" for ending in ("html", "js", "css", "xml", "svg")}
    pack = await deploy(
        {f"assets/{name}": "v 1", "assets/empty": "", "look.yaml": "{format: 1, title: 7}"} | active
    )
    for form in ("NFC", "NFD"):
        model = get(stack.port, f"{pack}/assets/{quote(unicodedata.normalize(form, name))}")
        assert (model.body, model.headers["Content-Type"]) == (b"v 1", "model/obj")
        assert "immutable" in model.headers["Cache-Control"]
    empty = get(stack.port, f"{pack}/assets/empty")
    assert (empty.status, empty.body) == (200, b"")
    assert json.loads(get(stack.port, f"{pack}/look.json").body) == {"format": 1, "title": "7"}

    for path in active:
        headers = get(stack.port, f"{pack}/{path}").headers
        inert = ("text/plain", "application/octet-stream", "image/svg+xml")
        assert headers.get_content_type() in inert
        assert headers["Content-Security-Policy"].endswith("; sandbox")
        assert headers["X-Content-Type-Options"] == "nosniff"
    for path in ("game.yaml", "scripts/rules.lua", "assets/../game.yaml", "assets/", "look.yaml"):
        refusal = get(stack.port, f"{pack}/{path}")
        assert (refusal.status, refusal.headers["Cache-Control"]) == (404, "no-store")
        assert b"no such file" in refusal.body
    assert b"no pack" in get(stack.port, f"/packs/{'0' * 32}/look.json").body


async def test_a_stalled_download_delays_nobody_and_survives_new_versions(stack, deploy):
    old = await deploy({"assets/large": LARGE})
    with socket.create_connection(("127.0.0.1", stack.port), timeout=10) as slow:
        slow.sendall(f"GET {old}/assets/large HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        received = slow.recv(1)
        new = await deploy({"assets/large": "small now"})
        assert get(stack.port, f"{new}/assets/large").body == b"small now"
        assert get(stack.port, f"{old}/assets/large").body == LARGE
        with slow.makefile("rb") as rest:
            assert (received + rest.read()).partition(b"\r\n\r\n")[2] == LARGE


@pytest.mark.only("local")
async def test_console_files_load_without_redis_and_are_cached_until_edited(lone_gateway, tmp_path):
    port, path = lone_gateway, quote("/console/지도/")
    write(tmp_path, {"web/console/지도/index.html": "one"})
    assert get(port, path[:-1]).headers["Location"] == path
    first = get(port, path)
    assert (first.body, first.headers["Cache-Control"]) == (b"one", "no-cache")
    assert get(port, path, If_None_Match=f'"x", W/{first.headers["ETag"]}').status == 304
    with socket.create_connection(("127.0.0.1", port), timeout=10) as link:
        link.sendall(f"HEAD {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        with link.makefile("rb") as stream:
            head, _, body = stream.read().partition(b"\r\n\r\n")
    assert (b"Content-Length: 3\r\n" in head, body) == (True, b"")
    write(tmp_path, {"web/console/지도/index.html": "three"})
    assert get(port, path, If_None_Match=first.headers["ETag"]).body == b"three"

    assert get(port, path, "POST").status == 405
    assert get(port, f"/packs/{'0' * 32}/look.json").status == 503
    for origin, allowed in (("http://localhost:3000", True), ("https://example.com", False)):
        headers = get(port, path, Origin=origin).headers
        assert headers["Access-Control-Allow-Origin"] == (origin if allowed else None)


@pytest.mark.only("local")
async def test_no_path_leads_out_of_the_consoles_folders(lone_gateway, tmp_path):
    console = tmp_path / "web/console"
    write(console, {".hidden": "secret"})
    (console / "link").symlink_to(tmp_path / "above")
    (console / "up").symlink_to(tmp_path)
    os.mkfifo(console / "pipe")
    paths = ["../beside", "../../above", "%2e%2e/%2e%2e/above", "..%2f..%2fabove", "..%5cbeside"]
    paths += [f"/{tmp_path}/above", "link", "up/above", ".hidden", "pipe", "%ff", "x" * 5000]
    for path in paths:
        response = get(lone_gateway, f"/console/{path}")
        assert response.status in (403, 404), path
        assert b"secret" not in response.body
    assert get(lone_gateway, "/console/").body == b"page"
