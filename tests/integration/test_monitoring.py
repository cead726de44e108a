"""`roomwire top`, the routes behind the Ops page, and /metrics: see docs/monitoring.md."""

import asyncio
import fcntl
import http.client
import json
import os
import pty
import struct
import subprocess
import termios

import pytest

from harness.admin import bearer, call
from harness.programs import roomwire
from harness.system import BIN, ROOT, SERVICES, environment, eventually, run

HOSTILE = "\x1b]0;title\x07\x9b2J\u202e"
ERROR = {
    "ts": "2026-01-02T03:04:05.678Z",
    "level": "error",
    "service": "room",
    "instance": "00000000000000aa",
    "event": "script_error",
    "room": f"g/{HOSTILE}",
    "file": "a.lua",
    "line": 12,
    "reason": HOSTILE,
}


async def fetch(stack, method, path, headers, body=None):
    def exchange():
        connection = http.client.HTTPConnection("127.0.0.1", stack.port, timeout=20)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    return await asyncio.to_thread(exchange)


async def test_the_gateway_hears_every_service_and_promtool_accepts_its_metrics(stack, play):
    room = (await play("meadow")).room

    async def heard():
        report = await call(stack, "GET", "ops")
        running = all(report["services"][name]["running"] for name in SERVICES)
        return running and report["figures"]["flush_time"]["count"]

    await eventually(heard, "summaries from every service")

    # A record is copied some time after it is written, and earlier ones may have left the tail.
    async def copied():
        tail = await call(stack, "GET", "ops/tail", q=room.name, service="room")
        return "room_opened" in [each["record"]["event"] for each in tail["records"]]

    await eventually(copied, "a copy of the room's first record")
    tail = await call(stack, "GET", "ops/tail", q="ROOM_OPENED", service="room", limit=1)
    assert [each["record"]["event"] for each in tail["records"]] == ["room_opened"]
    await call(stack, "GET", "ops/tail", None, 400, level="loud")

    assert (await fetch(stack, "GET", "/metrics", {}))[0] == 401
    status, page = await fetch(stack, "GET", "/metrics", bearer(await stack.admin_token()))
    assert status == 200
    assert 'roomwire_flush_time_seconds{statistic="p99"} ' in page
    assert 'roomwire_alert{id="redis_down",severity="critical"} 0\n' in page
    folder = (await run(ROOT / "tools/apt-unpack.sh", "metrics")).stdout.strip()
    check = [f"{folder}/promtool", "check", "metrics"]
    result = subprocess.run(check, input=page, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr


async def test_top_and_the_gateway_read_a_saved_log_alike(stack, tmp_path):
    await stack.logs.wait("process_summary")
    lines = [f"\x1b[36mgame_room_1  |\x1b[0m {line}" for line in stack.logs.lines[:3000]]
    saved = tmp_path / "saved.log"
    saved.write_bytes(("\ufeff" + "\r\n".join([*lines, lines[-1][:60]])).encode())
    report = json.loads((await roomwire("top", saved, "--once", "--json")).stdout)
    assert list(report["services"]).count("up") == 0
    for name in SERVICES:
        seen = {each["instance"] for each in stack.logs.records[:3000] if each["service"] == name}
        assert report["services"][name]["instances"] == len(seen)

    token = bearer(await stack.admin_token())
    status, answer = await fetch(stack, "POST", "/admin/v1/ops/read", token, saved.read_bytes())
    read = json.loads(answer)
    assert status == 200
    assert read.pop("tail")["records"]
    assert read == report
    assert (await fetch(stack, "POST", "/admin/v1/ops/read", token, b"no log"))[0] == 422


@pytest.mark.only("local")
async def test_top_says_why_it_has_nothing_to_show(tmp_path):
    (tmp_path / "foreign").write_text("hello\n")
    (tmp_path / "later").write_text(json.dumps(ERROR))
    for arguments, status, words in [
        ([tmp_path / "absent"], 1, "cannot open"),
        ([tmp_path], 1, "Is a directory"),
        ([tmp_path / "foreign"], 1, "no Roomwire log records"),
        ([tmp_path / "later", "--until", "2026-01-01T00:00:00Z"], 1, "up to 2026-01-01T00:00:00Z"),
        (["a", "b"], 2, "one file"),
        (["--until", "noon"], 2, "--until takes a time"),
    ]:
        result = await roomwire("top", *arguments)
        assert (result.returncode, words in result.stderr) == (status, True), result.stderr


@pytest.mark.only("local")
async def test_top_redraws_a_terminal_and_keeps_users_text_from_it():
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    os.set_blocking(screen, False)
    shown = bytearray()

    def shows(words):
        shown.extend(reader.read() or b"")
        return words in shown

    with (
        open(screen, "rb", buffering=0) as reader,
        open(terminal, "wb") as writer,
        subprocess.Popen(
            [BIN / "roomwire", "top"],
            stdin=subprocess.PIPE,
            stdout=writer,
            env=environment(TERM="xterm"),
        ) as top,
    ):
        try:
            await eventually(lambda: shows(b"Waiting"), "the first screen")
            top.stdin.write(json.dumps(ERROR).encode() + b"\n")
            top.stdin.flush()
            await eventually(lambda: shows(b"a.lua:12"), "the alert")
            top.terminate()
            await eventually(lambda: shows(b"\x1b[?1049l") and top.poll() == 0, "a clean exit")
        finally:
            top.kill()
    assert rb"\u001b]0;title" in shown
    assert not any(part.encode() in shown for part in ("\x1b]", "\x07", "\x9b", "\u202e"))
