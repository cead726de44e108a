"""Log records, as docs/logs.md describes them."""

import contextlib
import json
import os
import re
from collections import defaultdict
from pathlib import Path

import pytest

from harness import admin
from harness.clients import rejection
from harness.system import SERVICES, eventually

ROOT = Path(__file__).parents[2]
FIXED = {"ts", "level", "service", "instance", "pid", "event"}
SHARED = {"room", "epoch", "pack", "player", "request_id"}
NAME = re.compile(r"`(\w+)`")


def documented():
    """The names that stand with each event: in its rows, or for a summary in its sections."""
    names = defaultdict(set)
    for section in re.split(r"^#+ ", (ROOT / "docs/logs.md").read_text(), flags=re.MULTILINE):
        title = section.partition("\n")[0].strip("`")
        if title in ("process_summary", "room", "gateway"):
            names[title if "_" in title else f"{title} summary"] |= set(NAME.findall(section))
        header = None
        for row in section.splitlines():
            cells = [cell.strip() for cell in row.split("|")[1:-1]] if row[:1] == "|" else None
            header = cells and (header or cells)
            if header and "Event" in header:
                for event in NAME.findall(cells[header.index("Event")]):
                    key = f"{cells[0]} summary" if event == "summary" else event
                    names[key] |= set(NAME.findall(row))
    names["started"].add("port")  # of `roomwire up`, which has no row for it
    return dict(names)


def undocumented(records):
    names, missing = documented(), set()
    for record in records:
        event = record["event"]
        key = f"{record['service']} summary" if event == "summary" else event
        fields = {re.sub(r"^closed_.*", "closed_REASON", name) for name in record}
        if key not in names:
            missing.add(key)
        missing |= {f"{key}: {name}" for name in fields - FIXED - SHARED - names.get(key, fields)}
    return missing


@pytest.mark.only("local")
def test_every_event_that_the_source_can_log_is_documented():
    call = re.compile(r'RW_LOG_(?:DEBUG|INFO|WARN|ERROR|FATAL)\(\s*"(\w+)"(.*?)\);', re.DOTALL)
    records = [
        dict.fromkeys(re.findall(r'RW_[A-Z]+\("(\w+)"', fields)) | {"event": event}
        for folder in ("common", "services", "clients/cli")
        for source in (ROOT / folder).rglob("*.c")
        for event, fields in call.findall(source.read_text())
        if event != "summary"
    ]
    assert len(records) > 50
    assert undocumented(records) == set()
    made_up = [{"event": "ready", "mood": 1}, {"event": "bored"}]
    assert undocumented(made_up) == {"ready: mood", "bored"}


async def test_real_records_are_documented_and_hold_no_secret(stack, play, room_name):
    mark = stack.logs.mark()
    player = await play("meadow")
    await admin.call(stack, "POST", "room/lock", room=f"meadow/{room_name}")
    await stack.logs.wait("room_load", room=f"meadow/{room_name}", players=1)
    await stack.logs.wait("pool_load", game="meadow", since=mark)
    await stack.logs.wait("summary", service="room", where=lambda each: each["flush_us"]["max"])
    for service in SERVICES:
        await stack.logs.wait("summary", service=service)
    await player.leave()
    assert undocumented(stack.logs.find()) == set()

    secrets = await stack.redis("HVALS", "rw:secrets")
    secrets += [await stack.secret("secret"), await stack.secret("redis-password")]
    log = "\n".join(stack.logs.lines)
    assert len(secrets) > 3
    assert not any(secret in log for secret in secrets)


async def test_an_id_follows_a_request_from_the_gateway_into_the_room(stack, play, room_name):
    room = f"dice/{room_name}"
    player = await play("dice")
    (joined,) = await stack.logs.wait("client_joined", room=room)
    (seated,) = await stack.logs.wait("player_joined", request_id=joined["request_id"])
    await rejection(player.command("fumble"))
    (error,) = await stack.logs.wait("script_error", room=room, player=seated["player"], line=17)
    assert error["pack"] == seated["pack"]
    await admin.call(stack, "POST", "room/lock", room=room)
    (order,) = await stack.logs.wait("admin_order", room=room)
    await stack.logs.wait("order_taken", room=room, request_id=order["request_id"])
    assert len({each["request_id"] for each in (joined, error, order)}) == 3


async def gateway_has(stack, service, text):
    async def found():
        tail = await admin.call(stack, "GET", "ops/tail", service=service, q=text)
        return text in json.dumps(tail)

    await eventually(found, f"a copy of {text} from {service}")


def fill_output(pid):
    pipe = os.open(f"/proc/{pid}/fd/1", os.O_WRONLY | os.O_NONBLOCK)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(pipe, b"\n" * 64)
    os.close(pipe)


@pytest.mark.only("local")
async def test_rooms_and_dashboards_go_on_while_nobody_reads_the_log(own_stack, connect):
    stack = own_stack
    await stack.scale("room", 2)
    _, beside_up = await stack.instances("room")
    owners, rooms = set(), 0
    with stack.logs.unread():
        while len(owners) < 2 or rooms < 4:
            fill_output(stack.supervisor.process.pid)
            fill_output(beside_up.pid)
            player = await connect(stack)
            await player.join("dice", f"unread-{rooms}")
            await player.command("roll")
            owners.add(await stack.owner(player.room))
            rooms += 1
        await gateway_has(stack, "room", f"unread-{rooms - 1}")
        for service in ("up", *SERVICES):
            await gateway_has(stack, service, "started")
        assert not stack.logs.find("player_joined")
    await stack.logs.wait("player_joined", count=rooms)
