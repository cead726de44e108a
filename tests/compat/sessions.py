"""The bytes that a release's client libraries sent, and the answers that they relied on.

A session is a list of steps. The first sends the HTTP request, and each later one a WebSocket
frame. Answers are decoded with the release's own protos, as its clients would.
"""

import asyncio
import contextlib

from google.protobuf import descriptor_pb2, json_format, message_factory

from harness.system import BIN, TIMEOUT_S, environment, run
from roomwire_client import Client, CommandError, ServerError
from roomwire_client.wire import client_pb2

from .history import EVERY_TYPE, signed
from .releases import HERE, differences, read_json, write_lines
from .stored import GAME, lasting

BINARY = 2
# These differ from run to run. An entity's id has an epoch in it, and a quick join makes up a name.
PASSING = {"token", "account", "server_time_us", "resume_token", "invite", "tick", "entity"}
PASSING |= {"entity_value", "room"}


def server_frame_type(release):
    files = descriptor_pb2.FileDescriptorSet.FromString((release / "proto.binpb").read_bytes())
    return message_factory.GetMessages(files.file)["roomwire.client.v1.ServerFrame"]


async def read_frame(reader):
    """A WebSocket frame's opcode, its bytes, and its payload as it was sent."""
    head = await reader.readexactly(2)
    length = head[1] & 127
    if length >= 126:
        head += await reader.readexactly(2 if length == 126 else 8)
        length = int.from_bytes(head[2:])
    head += await reader.readexactly(4 if head[1] & 128 else 0)
    payload = await reader.readexactly(length)
    return head[0] & 15, head + payload, payload


class Listener:
    """Turns frames into answers, and leaves out what depends on timing, such as deltas."""

    def __init__(self, release):
        self._type = server_frame_type(release)
        self._last_input = 0

    def upgrade(self, response):
        status, *lines = response.decode().strip().split("\r\n")
        headers = {name.lower(): text for name, text in (line.split(": ", 1) for line in lines)}
        return [{"status": status.split()[1], "accept": headers.get("sec-websocket-accept")}]

    def frame(self, payload):
        frame = self._type.FromString(payload)
        parts = lasting(json_format.MessageToDict(frame, preserving_proto_field_name=True), PASSING)
        for part in ("error", "left"):
            parts.get(part, {}).pop("message", None)
        single = ("welcome", "pong", "games", "rooms", "joined", "left", "error")
        answers = [{name: parts[name]} for name in single if name in parts]
        answers += [{name: each} for name in ("events", "replies") for each in parts.get(name, [])]
        if frame.HasField("delta") and not frame.delta.baseline:
            answers.append({"snapshot": sorted(each.prefab for each in frame.delta.entered)})
        if frame.own.last_input > self._last_input:
            self._last_input = frame.own.last_input
            answers.append({"last_input": self._last_input})
        return answers


async def replay(release, steps, port):
    """Fails unless each step gets its answers. It may get others too."""
    listener, heard = Listener(release), []
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def hear(answer):
        while not (same := [each for each in heard if not differences(answer, each)]):
            opcode, _, payload = await read_frame(reader)
            heard.extend(listener.frame(payload) if opcode == BINARY else [])
        heard.remove(same[0])

    with contextlib.closing(writer):
        for number, step in enumerate(steps, 1):
            writer.write(bytes.fromhex(step["send"]))
            if number == 1:
                heard += listener.upgrade(await reader.readuntil(b"\r\n\r\n"))
            for answer in step["answers"]:
                try:
                    await asyncio.wait_for(hear(answer), TIMEOUT_S)
                except (TimeoutError, EOFError, ConnectionError):
                    near = [each for each in heard if each.keys() == answer.keys()]
                    wrong = [differences(answer, each) for each in near] or heard
                    raise AssertionError(f"step {number} lacks {answer}: {wrong}") from None


async def record(release, name, port, player):
    """Puts a proxy between the gateway and `player(url)`, which opens one socket."""
    listener, steps, ended = Listener(release), [], asyncio.Event()

    async def from_client(reader, writer):
        data = await reader.readuntil(b"\r\n\r\n")
        while True:
            steps.append({"send": data.hex(), "answers": []})
            writer.write(data)
            _, data, _ = await read_frame(reader)

    async def from_gateway(reader, writer):
        data = await reader.readuntil(b"\r\n\r\n")
        answers = listener.upgrade(data)
        while True:
            steps[-1]["answers"] += answers
            writer.write(data)
            opcode, data, payload = await read_frame(reader)
            answers = listener.frame(payload) if opcode == BINARY else []

    async def copy(direction, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(EOFError, ConnectionError):
            await direction(reader, writer)

    async def serve(reader, writer):
        gateway = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            copy(from_client, reader, gateway[1]), copy(from_gateway, gateway[0], writer)
        )
        ended.set()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        await player(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        await asyncio.wait_for(ended.wait(), TIMEOUT_S)
    write_lines(release / "sessions" / f"{name}.jsonl", steps)


async def play_in_python(url, known):
    """Bob comes back with his old tokens, and sends every kind of frame and of join."""
    porch = known["porch"]
    async with Client(url, name="Bob", token=bytes.fromhex(porch["token"]), timeout_s=300) as bob:
        await bob.ping()
        await bob.games()
        room = await bob.resume(bytes.fromhex(porch["resume"]))
        sequence = await bob.set_input(lean=-0.25)
        await bob.until(lambda: room.last_input == sequence)
        assert await bob.command("lean") == -0.25
        assert await bob.durable("step") == 2
        await bob.command("store", **EVERY_TYPE)
        await bob.release(porch["kite"])
        await bob.spawn("kite", (1, 2, 3), yaw=1)
        with contextlib.suppress(CommandError):
            await bob.command("refuse")
        deltas = []
        with bob.listen(lambda frame: deltas.append(frame.delta)):
            await bob.send(client_pb2.ClientFrame(resync={}))
            await bob.until(lambda: any(each.entered and not each.baseline for each in deltas))
        await bob.leave()

        await bob.rooms(GAME, kind="house", labels={"floor": "ground"})
        with contextlib.suppress(ServerError):
            await bob.join(GAME, "nowhere", create=False)
        await bob.join_invite(known["invite"], spectator=True)
        await bob.leave()
        await bob.quick_join(GAME, labels={"floor": "top"}, team="red")
        await bob.leave()


async def write(release, stack):
    """`stack` has just opened the release's data."""
    known = read_json(release / "data.json")
    node = environment(NODE_PATH="/usr/share/nodejs")
    players = {
        "python": lambda url: play_in_python(url, known),
        "js": lambda url: run("node", HERE / "players/player.mjs", url, signed("dee"), env=node),
        "c": lambda url: run(BIN / "compat-player", url),
    }
    (release / "sessions").mkdir()
    for name, player in players.items():
        await record(release, name, stack.port, player)
