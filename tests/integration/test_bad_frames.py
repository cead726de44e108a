"""A client that breaks the protocol is closed, with a reason, and nobody else notices."""

import asyncio

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import ConnectionClosed

from harness.system import TIMEOUT_S
from harness.watch import room_time_passes, sees
from roomwire_client import CommandError, ServerError
from roomwire_client.wire import client_pb2 as wire

FRAME_BYTES_MAX = 65536


def frame(**body):
    return wire.ClientFrame(**body).SerializeToString()


def hello_of_size(size):
    """A valid Hello, padded with a feature that no server knows."""
    overhead = len(frame(hello={"version": 1, "features": ["x" * size]})) - size
    return frame(hello={"version": 1, "features": ["x" * (size - overhead)]})


async def receive(socket):
    return wire.ServerFrame.FromString(await asyncio.wait_for(socket.recv(), TIMEOUT_S))


async def assert_closed(socket, error_code, close_code):
    last = None
    try:
        async with asyncio.timeout(TIMEOUT_S):
            while True:
                last = await receive(socket)
    except ConnectionClosed:
        pass
    assert last, "the socket closed with no Error"
    assert wire.ErrorCode.Name(last.error.code) == f"ERROR_CODE_{error_code}"
    assert last.error.fatal
    assert last.error.message
    assert (socket.close_code, socket.close_reason) == (close_code, last.error.message)


BAD_FRAMES = {
    "not protobuf": (b"\xff" * 16, "MALFORMED", 1007),
    "cut short": (frame(join={"game": b"meadow"})[:-2], "MALFORMED", 1007),
    "empty": (b"", "MALFORMED", 1007),
    "text": ('{"join": "meadow"}', "MALFORMED", 1003),
    "one byte too large": (hello_of_size(FRAME_BYTES_MAX + 1), "TOO_LARGE", 1009),
    "too large in fragments": ([bytes(30000)] * 3, "TOO_LARGE", 1009),
    "a megabyte": (bytes(1 << 20), "TOO_LARGE", 1009),
}


@pytest.mark.parametrize("name", BAD_FRAMES)
async def test_a_bad_frame_closes_that_player_alone(stack, play, room_name, name):
    message, error_code, close_code = BAD_FRAMES[name]
    bystander = await play("parlour")
    async with open_socket(stack.url) as socket:
        await socket.send(frame(hello={"version": 1}))
        account = (await receive(socket)).welcome.account
        await socket.send(frame(join={"game": b"parlour", "room": room_name.encode()}))
        number = (await receive(socket)).joined.player
        await socket.send(message)
        await assert_closed(socket, error_code, close_code)

    players = bystander.room.players
    await sees(bystander, lambda: number in players and players[number].presence == "AWAY")
    assert await bystander.command("say", text="still here") == "still here"
    await stack.logs.wait("client_closed", account=account)


@pytest.mark.parametrize(
    ("body", "error_code"),
    [
        ({"join": {"game": b"meadow"}}, "WRONG_STATE"),
        ({"hello": {"version": 0}}, "VERSION"),
        ({"hello": {"version": 1, "name": b"\xff\xfe"}}, "INVALID"),
        ({"hello": {"version": 1, "token": b"made up"}}, "BAD_TOKEN"),
    ],
)
async def test_a_bad_first_frame_closes_the_socket(stack, body, error_code):
    async with open_socket(stack.url) as socket:
        await socket.send(frame(**body))
        await assert_closed(socket, error_code, 1008)


async def test_a_frame_of_the_largest_size_is_accepted_in_fragments(stack):
    hello = hello_of_size(FRAME_BYTES_MAX)
    assert len(hello) == FRAME_BYTES_MAX
    async with open_socket(stack.url) as socket:
        await socket.send([hello[:1], hello[1:40000], hello[40000:]])
        welcome = (await receive(socket)).welcome
    assert (welcome.version, welcome.features) == (1, [])


async def test_a_newer_client_is_answered_in_version_1(stack):
    async with open_socket(stack.url) as socket:
        await socket.send(frame(hello={"version": 99}))
        assert (await receive(socket)).welcome.version == 1


async def test_a_mistake_in_a_well_formed_frame_keeps_the_socket(play, room_name):
    client = await play("parlour")
    with pytest.raises(ServerError, match="WRONG_STATE"):
        await client.join("parlour", room_name)
    with pytest.raises(CommandError, match="REJECTED"):
        await client.command("say", text=b"\xff")

    replies = []
    with client.listen(lambda each: replies.extend(each.replies)):
        await client.send(wire.ClientFrame(command={"id": 1000, "type": 4_000_000_000}))
        (reply,) = await sees(client, lambda: replies)
    assert (reply.id, reply.outcome) == (1000, wire.OUTCOME_REJECTED)


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
async def test_an_input_that_is_not_finite_is_refused(play, number):
    client = await play("meadow")
    start = client.room.entity.position
    await client.send(wire.ClientFrame(input={"sequence": 1, "values": [1, number]}))
    assert (await sees(client, lambda: client.last_error)).code == "INVALID"
    await room_time_passes(client, 200)
    assert (client.room.entity.position, client.room.last_input) == (start, 0)
