"""The numbering of durable commands, with frames that a well-behaved client would not send."""

import itertools

from harness.store import hibernation
from harness.watch import sees
from roomwire_client import values
from roomwire_client.wire import client_pb2 as wire

GAME = "clubhouse"
# Far from the ids that the client gives its own commands.
IDS = itertools.count(1 << 32)


async def tally(client, *sequences, amount=1):
    """Sends a command under each number at once. Gives each reply's outcome and what it carries."""
    [declared] = [command for command in client.room.schema.commands if command.name == "tally"]
    argument = values.encode(amount, declared.arguments[0].type)
    ids, replies = [next(IDS) for _ in sequences], {}
    with client.listen(lambda frame: replies.update({each.id: each for each in frame.replies})):
        for id_, sequence in zip(ids, sequences, strict=True):
            command = wire.Command(id=id_, type=declared.id, durable_sequence=sequence)
            command.arguments.append(argument)
            await client.send(wire.ClientFrame(command=command))
        await sees(client, lambda: replies.keys() >= set(ids))
    return [gist(replies[id_]) for id_ in ids]


def gist(reply):
    outcome = wire.Outcome.Name(reply.outcome).removeprefix("OUTCOME_")
    carried = {"DONE": values.decode(reply.value), "OUT_OF_ORDER": reply.last_durable}
    return outcome, carried.get(outcome)


async def test_a_duplicate_gets_the_first_reply_and_has_no_effect(play):
    client = await play(GAME)
    assert await tally(client, 1, 1, 2) == [("DONE", 1), ("DONE", 1), ("DONE", 2)]
    assert await tally(client, 1, 2, amount=100) == [("DONE", 1), ("DONE", 2)]
    assert await tally(client, 3) == [("DONE", 3)]


async def test_a_command_before_its_turn_does_not_run_and_keeps_its_number(play):
    client = await play(GAME)
    assert await tally(client, 1, 3) == [("DONE", 1), ("OUT_OF_ORDER", 1)]
    assert await tally(client, 2, 3) == [("DONE", 2), ("DONE", 3)]


async def test_a_rejection_uses_its_number_up(play):
    client = await play(GAME)
    assert await tally(client, 1, amount=0) == [("REJECTED", None)]
    assert await tally(client, 1, 2) == [("REJECTED", None), ("DONE", 1)]


async def test_a_durable_command_with_no_number_is_rejected(play):
    assert await tally(await play(GAME), 0, 1) == [("REJECTED", None), ("DONE", 1)]


async def test_a_duplicate_older_than_the_kept_replies_is_unknown_and_has_no_effect(play):
    client = await play(GAME)
    await tally(client, *range(1, 65))
    await tally(client, 65)
    assert await tally(client, 1, 2) == [("UNKNOWN", None), ("DONE", 2)]
    assert await tally(client, 66) == [("DONE", 66)]


async def test_the_numbers_are_the_accounts_and_outlive_its_seat_and_a_hibernation(stack, play):
    client = await play(GAME, kind="lodge")
    room = client.room
    await tally(client, 1, 2)
    await client.leave()
    await hibernation(stack, room)

    await client.join(GAME, room.name)
    assert await tally(client, 2) == [("DONE", 2)]
    assert await client.command("tally") == 3, "it numbers on from Joined.last_durable"
    assert await tally(await play(GAME), 1) == [("DONE", 4)]
