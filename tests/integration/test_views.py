"""What each player is sent, and what becomes of one who does not read it."""

import asyncio
import itertools

from harness.clients import Tap
from harness.system import eventually
from harness.watch import heard, sees
from roomwire_client.wire import client_pb2 as wire

GAME = "clubhouse"
TEXT_BYTES_MAX = 16384


def story(room, entity_id):
    return [change.kind for change in room.history if change.entity.id == entity_id]


async def test_an_entity_out_of_range_is_hidden_and_comes_back_as_it_now_is(play):
    walker, stayer = await play(GAME, kind="field"), await play(GAME)
    room, board = walker.room, walker.room.object("board").id
    await walker.set_input(x=1)
    await sees(walker, lambda: story(room, board) == ["shown", "hidden"])
    assert room.entity.position.x + 15 > 22, "it went before it was a tenth beyond the radius"
    await walker.set_input(x=0)
    await stayer.command("tally", amount=7)

    await walker.set_input(x=-1)
    await sees(walker, lambda: story(room, board) == ["shown", "hidden", "shown"])
    assert room.by_id(board)["total"] == 7


async def test_an_entity_that_goes_while_in_range_is_released(play):
    watcher, leaver = await play(GAME, kind="field"), await play(GAME)
    entity = leaver.room.entity.id
    await leaver.leave()
    await sees(watcher, lambda: story(watcher.room, entity) == ["activated", "released"])


async def test_far_away_a_player_sees_only_what_is_global_and_a_spectator_sees_all(play):
    player, spectator = await play(GAME, kind="field"), await play(GAME, spectator=True)
    near = {"member", "board", "beacon"}
    assert {each.prefab for each in player.room.entities.values()} == near
    assert {each.prefab for each in spectator.room.entities.values()} == near | {"stone"}


async def test_private_values_are_in_no_byte_that_another_socket_gets(play):
    owner, early = await play(GAME, Tap), await play(GAME, Tap)
    spectator = await play(GAME, Tap, spectator=True)
    await owner.command("write", badge="for-everyone", diary="for-the-owner", dossier="for-nobody")
    await owner.command("whisper", text="a-whisper")
    late = await play(GAME, Tap)
    await owner.command("shout", text="a-shout")

    secrets = {b"for-everyone", b"a-shout", b"for-the-owner", b"a-whisper", b"for-nobody"}
    for client in (owner, early, spectator, late):
        await client.send(wire.ClientFrame(resync=wire.Resync()))
        await sees(client, lambda c=client: c.room.snapshots > 1 and "a-shout" in heard(c))
        expected = {b"for-everyone", b"a-shout"}
        expected |= {b"for-the-owner", b"a-whisper"} if client is owner else set()
        assert {each for each in secrets if each in client.received} == expected
        assert "dossier" not in client.room.by_id(owner.room.entity.id).properties


async def test_a_client_that_stops_reading_misses_deltas_and_then_gets_a_snapshot(stack, play):
    painter, slow = await play(GAME), await play(GAME, Tap)
    mark, coats = stack.logs.mark(), itertools.count()
    slow.stop_reading()

    async def deltas_are_dropped():
        await painter.command("paint", text=str(next(coats)).ljust(TEXT_BYTES_MAX))
        summaries = stack.logs.find("summary", service="gateway", since=mark)
        return any(each["views_dropped"] for each in summaries[1:])

    await eventually(deltas_are_dropped, "the socket's buffers to fill", 120)
    await painter.command("paint", text="last")
    await painter.command("shout", text="still here")
    slow.read_on()
    await sees(slow, lambda: slow.room.object("board")["north"] == "last" and heard(slow))
    assert slow.room.snapshots > 1
    assert heard(slow) == ["still here"]


async def test_a_client_that_stays_behind_is_closed_and_others_play_on(stack, play):
    other, slow = await play(GAME), await play(GAME, Tap)
    number = slow.room.player
    slow.stop_reading()

    async def closed():
        # Events are never dropped, so these pile up.
        text = "x" * TEXT_BYTES_MAX
        await asyncio.gather(*(other.command("shout", text=text) for _ in range(12)))
        return stack.logs.find("client_closed", account=slow.account)

    (record,) = await eventually(closed, "the gateway to give up", 120)
    assert record["reason"] == "too_slow"
    await sees(other, lambda: other.room.players[number].presence == "AWAY")

    slow.read_on()
    await eventually(lambda: slow.disconnected, "the client to notice")
    assert (await slow.resume()).player == number
