"""Hello, finding and joining rooms, commands, and resuming."""

import asyncio
import time

import pytest

from harness.clients import game_is_served, refusal
from harness.system import TIMEOUT_S, eventually
from harness.watch import sees
from roomwire_client import CommandError, Vec3
from roomwire_client.wire import client_pb2 as wire


async def test_a_token_names_the_same_account_again(stack, connect):
    first, stranger = await connect(stack), await connect(stack)
    again = await connect(stack, token=first.token)
    assert again.account == first.account != stranger.account
    altered = first.token[:-2] + bytes([first.token[-2] ^ 1]) + first.token[-1:]
    assert await refusal(connect(stack, token=altered)) == "BAD_TOKEN"


async def test_a_ping_gives_the_time_of_the_server(stack, connect):
    pong = await (await connect(stack)).ping()
    assert pong.server_time_us / 1e6 == pytest.approx(time.time(), abs=60)


async def test_the_games_are_listed_with_their_room_kinds(stack, connect, games_folder):
    client, published = await connect(stack), await stack.redis("HKEYS", "rw:games")
    for name in published:  # Other tests deploy games on this stack.
        await game_is_served(client, name)
    games = {game.name: game for game in await client.games()}
    assert games.keys() == set(published) >= {folder.name for folder in games_folder.iterdir()}
    assert [(kind.name, kind.seats) for kind in games["arena"].kinds] == [("arena", 20)]


async def test_a_refused_join_says_why_and_keeps_the_socket(stack, play, connect, room_name):
    client = await connect(stack)
    assert await refusal(client.join("no-such-game", room_name)) == "NO_GAME"
    assert await refusal(client.join("parlour", room_name, create=False)) == "NO_ROOM"
    assert await refusal(client.join("parlour", "line\nbreak")) == "INVALID"
    assert await refusal(client.join_invite("AAAAAAAA")) == "NO_ROOM"
    first, _ = await play("parlour"), await play("parlour")
    assert await refusal(client.create("parlour", room_name)) == "ROOM_EXISTS"
    assert await refusal(client.join("parlour", room_name)) == "ROOM_FULL"

    await first.leave()
    assert first.departure.reason == "ASKED"
    room = await client.join("parlour", room_name, create=False)
    assert len(room.players) == 2


async def test_a_room_is_found_by_its_labels(stack, connect, room_name):
    host, guest, other = [await connect(stack) for _ in range(3)]
    labels = {"test": room_name, "level": "größer"}
    room = await host.create("parlour", labels=labels)
    assert room.name
    assert room.labels == labels

    (listing,) = await eventually(lambda: guest.rooms("parlour", labels=labels), "the listing")
    assert (listing.name, listing.seats) == (room.name, 2)
    assert (await guest.quick_join("parlour", labels=labels)).name == room.name
    assert (await other.quick_join("parlour", labels=labels)).name != room.name


async def test_an_invite_only_room_admits_by_its_code_alone(stack, connect, room_name):
    host, guest = await connect(stack, name="Ada"), await connect(stack, name="Grace")
    room = await host.create("parlour", room_name, invite_only=True)
    assert await refusal(guest.join("parlour", room_name)) == "FORBIDDEN"
    assert (await guest.join_invite(room.invite)).name == room_name
    await sees(host, lambda: len(room.players) == 2)
    assert [player.name for player in room.players.values()] == ["Ada", "Grace"]
    assert room_name not in [listing.name for listing in await guest.rooms("parlour")]


async def test_a_command_is_answered_and_its_event_reaches_everyone(play):
    speaker, listener = await play("parlour"), await play("parlour")
    assert await speaker.command("say", text="grüß dich") == "grüß dich"
    for client in (speaker, listener):
        (event,) = await sees(client, lambda room=client.room: room.events)
        assert (event.name, event.value) == ("said", "grüß dich")


async def test_a_rejected_command_gives_the_reason_and_changes_nothing(play):
    client = await play("parlour")
    assert await client.command("pay", amount=4) == 14
    with pytest.raises(CommandError) as raised:
        await client.command("pay", amount=-7)
    assert (raised.value.outcome, raised.value.message) == (
        "REJECTED",
        "a payment must be positive",
    )
    assert await client.command("pay") == 15


async def test_properties_of_every_type_are_copied_and_hashed(play):
    painter, watcher = await play("parlour"), await play("parlour")
    look = {"mood": 0.25, "size": -1.5, "aim": Vec3(1, -0.0, 2**40), "tint": 0xFF8000C0}
    look |= {"friend": watcher.room.entity.id, "motto": "naïve", "bag": [1, 0.5, "x", True]}
    await painter.command("dress", **look)
    seen = watcher.room.by_id(painter.room.entity.id)
    await sees(watcher, lambda: seen["motto"])
    assert seen.properties == look

    hashes = watcher.room.hashes
    await sees(watcher, lambda: watcher.room.hashes > hashes)
    assert watcher.room.mismatches == 0


async def test_a_snapshot_comes_when_asked_for(play):
    client = await play("arena")
    await client.send(wire.ClientFrame(resync=wire.Resync()))
    await sees(client, lambda: client.room.snapshots == 2)


async def test_a_burst_of_durable_commands_is_answered_in_order(play):
    client = await play("arena")
    replies = await asyncio.gather(*(client.command("count") for _ in range(150)))
    assert replies == list(range(1, 151))


async def test_durable_commands_count_once_across_a_lost_socket(play):
    client, watcher = await play("meadow"), await play("meadow")
    me, number = client.room.entity.id, client.room.player
    await client.durable("count")
    unsure = [asyncio.create_task(client.durable("count")) for _ in range(5)]
    await client.ping()
    await client.drop()
    unsure += [asyncio.create_task(client.durable("count")) for _ in range(2)]
    await sees(watcher, lambda: watcher.room.players[number].presence == "AWAY")

    room = await client.resume()
    await asyncio.wait_for(asyncio.gather(*unsure), TIMEOUT_S)
    await client.durable("count")
    assert (room.player, room.entity.id, room.entity["counter"]) == (number, me, 9)
    await sees(watcher, lambda: watcher.room.players[number].presence == "CONNECTED")
    assert "counter" not in watcher.room.by_id(me).properties
