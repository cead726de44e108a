"""What the Python client does by itself: resuming, callbacks and server time."""

import asyncio
import time

import pytest
from websockets.asyncio.server import serve

from harness.system import TIMEOUT_S, eventually, free_port
from harness.watch import sees
from roomwire_client import Client, DisconnectedError, NotInRoomError
from roomwire_client.wire import client_pb2 as wire

pytestmark = pytest.mark.only("local")

GAME = "clubhouse"


def calls(client, topic):
    made = []
    client.on(topic, lambda first, *_: made.append(first))
    return made


async def test_it_resumes_by_itself_with_its_controls_commands_and_objects(
    stack, connect, room_name
):
    client = await connect(stack, reconnect_s=TIMEOUT_S)
    states, activated = calls(client, "state"), calls(client, "activate")
    room = await client.join(GAME, room_name)
    me = room.entity
    await client.set_input(x=1)
    tallies = [asyncio.create_task(client.command("tally"))]
    waiting = asyncio.create_task(sees(client, lambda: room.snapshots > 1 and me["x"] == -1))
    await asyncio.sleep(0)
    await client.drop()

    await client.set_input(x=-1)
    with pytest.raises(DisconnectedError):
        await client.command("shout", text="too late")
    # One at every step of the resume, such as when the socket is open but has no seat yet.
    for _ in range(2):
        steps = (client.disconnected is None, client.state)
        tallies.append(asyncio.create_task(client.command("tally")))
        while steps == (client.disconnected is None, client.state) and steps[1] != "connected":
            await asyncio.sleep(0)
    assert await asyncio.gather(*tallies) == [1, 2, 3]
    await waiting
    assert states == ["reconnecting", "connected"]
    assert client.room is room
    assert room.entity is me
    assert activated == list(room.entities.values())


async def test_a_seat_that_went_meanwhile_is_reported_as_lost(stack, connect, room_name):
    host, client = await connect(stack), await connect(stack, reconnect_s=TIMEOUT_S)
    await host.join(GAME, room_name)
    room = await client.join(GAME, room_name)
    left, deactivated = calls(client, "left"), calls(client, "deactivate")
    client.url = f"ws://127.0.0.1:{free_port()}"
    await client.drop()
    tally = asyncio.create_task(client.command("tally"))
    await host.command("kick", player=room.player)
    client.url = stack.url

    with pytest.raises(NotInRoomError):
        await tally
    assert [each.reason for each in left] == ["LOST"]
    assert deactivated == list(room.entities.values())
    assert (await client.join(GAME, room_name)).entity.active


@pytest.mark.parametrize("ending", ["time", "close"])
async def test_when_it_stops_trying_nothing_is_left_waiting(stack, connect, room_name, ending):
    client = await connect(stack, reconnect_s=0.2 if ending == "time" else TIMEOUT_S)
    await client.join(GAME, room_name, kind="brief")
    states = calls(client, "state")
    client.url = f"ws://127.0.0.1:{free_port()}"
    await client.drop()
    waits = (client.command("tally"), client.until(lambda: False, None), client.games())
    outcomes = asyncio.gather(*waits, return_exceptions=True)
    if ending == "close":
        await asyncio.sleep(0)
        await client.close()
    assert [type(each) for each in await outcomes] == [DisconnectedError] * 3
    assert states == ["reconnecting", "closed"]


async def test_callbacks_may_fail_be_async_and_be_removed(play, caplog):
    client = await play(GAME)

    async def answer(event):
        stop()
        await client.command("write", badge=event.value, diary="", dossier="")

    client.on("event", lambda event: 1 / 0)
    stop = client.on("event", answer)
    await client.command("shout", text="first")
    await eventually(lambda: client.room.entity["badge"] == "first", "the answer")
    await client.command("shout", text="second")
    await client.command("tally")
    assert client.room.entity["badge"] == "first"
    assert caplog.messages == ["a callback for 'event' failed"] * 2
    with pytest.raises(ValueError, match="no callback 'activated'"):
        client.on("activated", print)


async def test_server_time_does_not_follow_this_machine_s_clock(stack, monkeypatch):
    now = time.time
    async with Client(stack.url.replace("ws:", "http:")) as client:
        monkeypatch.setattr(time, "time", lambda: 0)
        pong = await client.ping()
        assert client.server_time() == pytest.approx(now(), abs=pong.round_trip_s + 1)


async def test_a_kick_that_crosses_a_leave_does_not_fail_the_next_request():
    async def gateway(socket):
        late = []
        async for data in socket:
            frame = wire.ClientFrame.FromString(data)
            body = frame.WhichOneof("body")
            answer = {
                "hello": {"welcome": {"version": 1}},
                "ping": {"pong": {"echo": frame.ping.echo}},
                "leave": {"left": {"reason": wire.LEFT_REASON_KICKED}},
                "list_games": {"games": {"games": [{"name": "pond"}]}},
            }[body]
            for fields in [*late, answer]:
                await socket.send(wire.ServerFrame(**fields).SerializeToString())
            late = [{"error": {"code": wire.ERROR_CODE_WRONG_STATE}}] * (body == "leave")

    port = free_port()
    async with serve(gateway, "127.0.0.1", port), Client(f"ws://127.0.0.1:{port}") as client:
        await client.leave()
        assert [game.name for game in await client.games()] == ["pond"]


async def test_an_address_with_no_server_is_named():
    url = f"ws://127.0.0.1:{free_port()}"
    with pytest.raises(DisconnectedError, match=f"cannot reach {url}"):
        await Client(url).connect()
