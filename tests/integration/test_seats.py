"""Who gets into a room, and how they leave it."""

import asyncio
from collections import Counter

import pytest

from harness.clients import refusal, rejection
from harness.store import ending, hibernation
from harness.system import eventually
from harness.watch import room_time_passes, sees
from roomwire_client import Room, ServerError

GAME = "clubhouse"


async def outcomes(*joins):
    """Runs joins at once, and counts how they ended."""
    results = await asyncio.gather(*joins, return_exceptions=True)
    return Counter("in" if isinstance(each, Room) else each.code for each in results)


@pytest.fixture
def crowd(stack, connect):
    async def clients(count):
        return [await connect(stack) for _ in range(count)]

    return clients


async def test_two_who_join_a_two_seat_room_together_get_in_and_a_third_does_not(crowd, room_name):
    *pair, third = await crowd(3)
    joins = (each.join(GAME, room_name, kind="duel") for each in pair)
    assert await outcomes(*joins) == {"in": 2}
    assert await refusal(third.join(GAME, room_name)) == "ROOM_FULL"
    for client in pair:
        await sees(client, lambda room=client.room: len(room.players) == 2)


async def test_a_rush_for_the_seats_fills_them_exactly(crowd, room_name):
    joins = [each.join(GAME, room_name) for each in await crowd(10)]
    assert await outcomes(*joins) == {"in": 4, "ROOM_FULL": 6}


async def test_of_those_who_create_one_name_together_one_succeeds(crowd, room_name):
    joins = [each.create(GAME, room_name) for each in await crowd(5)]
    assert await outcomes(*joins) == {"in": 1, "ROOM_EXISTS": 4}


async def test_simultaneous_quick_joins_fill_as_few_rooms_as_they_can(crowd, room_name):
    labels = {"test": room_name}
    joins = [each.quick_join(GAME, kind="club", labels=labels) for each in await crowd(10)]
    rooms = await asyncio.gather(*joins)
    assert sorted(Counter(room.name for room in rooms).values()) == [2, 4, 4]


async def test_a_listing_is_narrowed_by_kind_and_labels(crowd, room_name):
    *hosts, seeker = await crowd(4)
    ours = {"test": room_name}
    rooms = [
        await host.create(GAME, kind=kind, labels=ours | {"map": map_name})
        for host, kind, map_name in zip(hosts, ("club", "club", "duel"), "aba", strict=True)
    ]

    async def names(kind="", **labels):
        return {each.name for each in await seeker.rooms(GAME, kind=kind, labels=ours | labels)}

    async def all_listed():
        return await names() == {room.name for room in rooms}

    await eventually(all_listed, "the listings")
    assert await names(map="a") == {rooms[0].name, rooms[2].name}
    assert await names("club", map="a") == {rooms[0].name}
    assert await names(map="c") == set()
    assert (await seeker.quick_join(GAME, labels=ours | {"map": "b"})).name == rooms[1].name


async def test_a_newcomer_joins_the_team_asked_for_or_the_smallest(play):
    await play(GAME, kind="match", team="red")
    await play(GAME, team="red")
    assert await refusal(play(GAME, team="red")) == "ROOM_FULL"
    assert await refusal(play(GAME, team="green")) == "INVALID"
    room = (await play(GAME)).room
    assert [player.team for player in room.players.values()] == ["red", "red", "blue"]


async def test_a_spectator_watches_a_full_room_with_no_entity_and_no_commands(play):
    player, _ = await play(GAME, kind="duel"), await play(GAME)
    spectator = await play(GAME, spectator=True)
    room = spectator.room
    assert (room.players[room.player].spectator, room.players[room.player].entity) == (True, 0)
    assert len(room.of_prefab("member")) == 2
    assert await refusal(play(GAME, spectator=True)) == "ROOM_FULL"
    assert await rejection(spectator.command("shout", text="boo"))
    await player.command("tally", amount=3)
    await sees(spectator, lambda: room.object("board")["total"] == 3)


async def test_a_locked_room_refuses_newcomers_and_lets_its_players_resume(play, crowd, room_name):
    labels = {"test": room_name}
    host, guest = await play(GAME, labels=labels), await play(GAME)
    newcomer, seeker = await crowd(2)
    assert await rejection(guest.command("lock", locked=True))
    await host.durable("lock", locked=True)
    await sees(guest, lambda: guest.room.locked)
    assert await refusal(newcomer.join(GAME, room_name)) == "ROOM_LOCKED"
    assert await refusal(newcomer.join_invite(host.room.invite)) == "ROOM_LOCKED"
    assert [each.locked for each in await seeker.rooms(GAME, labels=labels)] == [True]
    assert (await seeker.quick_join(GAME, labels=labels)).name != room_name

    await guest.drop()
    await guest.resume()
    await host.command("lock", locked=False)
    assert len((await newcomer.join(GAME, room_name)).players) == 3


async def test_a_kicked_player_loses_the_seat_and_may_join_again(play, room_name):
    host, guest = await play(GAME), await play(GAME)
    number, entity, token = guest.room.player, guest.room.entity.id, guest.room.resume_token
    assert await rejection(guest.command("kick", player=host.room.player))
    await host.command("kick", player=number)
    assert (await sees(guest, lambda: guest.departure)).reason == "KICKED"
    await sees(host, lambda: number not in host.room.players)
    assert host.room.of_prefab("member") == [host.room.entity]
    assert await refusal(guest.resume(token)) == "NO_SEAT"
    assert (await guest.join(GAME, room_name)).entity.id != entity


async def test_when_the_host_leaves_the_longest_seated_follows(play):
    first, second, third = [await play(GAME) for _ in range(3)]
    assert third.room.host == first.room.player
    await first.leave()
    await sees(third, lambda: third.room.host == second.room.player)
    await second.command("lock", locked=True)


@pytest.mark.parametrize("kind", ["club", "lodge"])
async def test_finishing_gives_everyone_the_result_and_ends_the_room(stack, play, kind):
    clients = [await play(GAME, kind=kind), await play(GAME), await play(GAME, spectator=True)]
    room = clients[0].room
    await clients[1].command("finish", result="a draw")
    for client in clients:
        departure = await sees(client, lambda client=client: client.departure)
        assert (departure.reason, departure.result) == ("FINISHED", "a draw")
    await ending(stack, room)
    assert await refusal(clients[0].join(GAME, room.name, create=False)) == "NO_ROOM"
    assert await refusal(clients[0].join_invite(room.invite)) == "NO_ROOM"


async def test_a_lost_socket_stops_the_entity_and_keeps_it_for_the_resume(play):
    client, watcher = await play(GAME), await play(GAME)
    number, seen = client.room.player, watcher.room.by_id(client.room.entity.id)
    await client.set_input(x=1)
    await sees(watcher, lambda: seen["x"] == 1)
    await client.drop()
    await sees(watcher, lambda: watcher.room.players[number].presence == "AWAY" and seen["x"] == 0)

    room = await client.resume()
    assert (room.player, room.entity.id, room.entity.wire_pose) == (number, seen.id, seen.wire_pose)
    await client.set_input(x=-1)
    await sees(watcher, lambda: seen["x"] == -1)


@pytest.mark.parametrize("by", ["token", "name"])
async def test_a_new_socket_wins_and_the_late_close_of_the_old_changes_nothing(
    stack, play, connect, by
):
    old, watcher = await play(GAME, kind="brief"), await play(GAME)
    before, entity = old.room, old.room.entity.id
    new = await connect(stack, token=old.token)
    room = await (new.resume(before.resume_token) if by == "token" else new.join(GAME, before.name))
    assert (room.player, room.entity.id) == (before.player, entity)
    assert (await sees(old, lambda: old.departure)).reason == "REPLACED"

    await old.drop()
    await room_time_passes(watcher, 700)  # Longer than the grace period.
    assert watcher.room.players[room.player].presence == "CONNECTED"
    assert await new.command("tally") == 1


async def test_a_wrong_resume_token_is_refused_and_the_real_player_can_resume(stack, play, connect):
    client, stranger = await play(GAME), await connect(stack)
    token, entity = client.room.resume_token, client.room.entity.id
    await client.drop()
    assert await refusal(stranger.resume(token)) == "BAD_TOKEN"
    altered = token[:-2] + bytes([token[-2] ^ 1]) + token[-1:]
    for wrong in (altered, token[:-1], b""):
        assert await refusal(client.resume(wrong)) == "BAD_TOKEN"
    assert (await client.resume(token)).entity.id == entity


async def test_a_seat_expires_while_wrong_tokens_keep_coming(stack, play, connect):
    client, watcher = await play(GAME, kind="brief"), await play(GAME)
    stranger, number = await connect(stack), client.room.player
    await client.drop()

    async def expired():
        assert await refusal(stranger.resume(client.room.resume_token)) == "BAD_TOKEN"
        return number not in watcher.room.players

    await eventually(expired, "the end of the grace period")
    assert watcher.room.of_prefab("member") == [watcher.room.entity]
    assert await refusal(client.resume()) == "NO_SEAT"


async def test_a_persistent_room_hibernates_and_wakes_as_it_was(stack, play, crowd):
    client = await play(GAME, kind="lodge")
    before = client.room
    await client.command("paint", text="ochre")
    await client.leave()
    await hibernation(stack, before)

    (visitor,) = await crowd(1)
    room = await visitor.join_invite(before.invite)
    assert room.epoch > before.epoch
    assert room.object("board").id == before.object("board").id
    assert room.object("board")["north"] == "ochre"


async def test_a_join_that_meets_a_closing_room_gets_a_working_room_or_a_refusal(crowd, room_name):
    async def come_back(client, number):
        kind, create = [("club", True), ("club", False), ("lodge", False)][number % 3]
        name, labels = f"{room_name}-{number}", {"test": f"{room_name}-{number}"}
        await client.create(GAME, name, kind=kind, labels=labels)
        await client.command("tally")
        await client.leave()
        # An empty room closes after a second. The joins are spread over that moment.
        await asyncio.sleep(0.9 + number * 0.005)
        refused = None
        try:
            await client.join(GAME, name, create=create)
        except ServerError as error:
            refused = error.code
        if refused:
            assert (kind, create, refused) == ("club", False, "NO_ROOM")
            assert await client.rooms(GAME, labels=labels) == []
        else:
            assert await client.command("tally") in ((1, 2) if create else (2,))

    await asyncio.gather(*(come_back(each, number) for number, each in enumerate(await crowd(45))))
