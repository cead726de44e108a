"""The example session of docs/protocol.md is what its text says, and what a stack does."""

import re

import pytest
from google.protobuf import text_format
from websockets.asyncio.client import connect

from harness.system import ROOT
from roomwire_client import Room
from roomwire_client.wire import client_pb2 as wire

pytestmark = pytest.mark.only("local")

PAGE = (ROOT / "docs/protocol.md").read_text()
TYPES = {"client": wire.ClientFrame, "server": wire.ServerFrame}


def session():
    """Each frame's bytes, and the message that its text gives."""
    for paragraph in re.search(r"```session\n(.*?)```", PAGE, re.DOTALL)[1].split("\n\n"):
        sender, digits, text = re.fullmatch(
            r"(?s)(\w+)((?: +[0-9a-f]+\n)+)(.*)", paragraph
        ).groups()
        yield bytes.fromhex(digits), text_format.Parse(text, TYPES[sender]())


def replay(frames):
    room = Room(frames[1].joined)
    for frame in frames[1:]:
        room.apply(frame)
    assert (room.hashes > 0, room.mismatches, room.stale) == (True, 0, False)
    return room


def gist(frames):
    """What does not depend on timing, or on which stack it is."""
    room = replay(frames)
    room.schema.pack = ""
    return (
        frames[0].welcome.version,
        room.schema,
        room.history[0].entity.wire_pose,
        [(each.wire_pose[0], each.yaw, each.properties) for each in room.entities.values()],
        [(each.name, each.value) for each in room.events],
        [reply for frame in frames for reply in frame.replies],
        frames[-1].left,
    )


def test_the_bytes_are_the_text_and_give_the_stated_view():
    for data, message in session():
        assert message.FromString(data) == message
    frames = [message for _, message in session() if isinstance(message, wire.ServerFrame)]
    (duck,) = replay(frames).entities.values()
    assert f"`{duck.prefab}` in slot {duck.slot} with `dives` {duck['dives']}." in PAGE
    assert f"Its pose is `{str(duck.wire_pose)[1:-1]}`" in PAGE


async def test_a_stack_answers_the_client_s_bytes_as_the_page_says(stack):
    def parts(frame):
        return {field.name for field, _ in frame.ListFields()} | {frame.own.last_input}

    expected, received = [], []
    async with connect(stack.url) as socket:
        for data, message in session():
            if isinstance(message, wire.ClientFrame):
                await socket.send(data)
                continue
            expected.append(message)
            seen = set()
            while not parts(message) <= seen:
                received.append(wire.ServerFrame.FromString(await socket.recv()))
                seen |= parts(received[-1])
    assert gist(received) == gist(expected)
