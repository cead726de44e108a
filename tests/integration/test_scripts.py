"""Lua scripts on real processes: what their mistakes cost, and what a move keeps."""

import pytest

from harness.clients import rejection

GAME = "dice"


@pytest.mark.parametrize(
    ("command", "line", "reason"),
    [
        ("fumble", 17, "attempt to index a nil value"),
        ("spin", 21, "budget of 5000000 instructions"),
        ("hoard", 24, "32 MiB of memory"),
    ],
)
async def test_a_mistake_is_logged_with_its_place_and_ends_its_hook_alone(
    stack, play, connect, room_name, command, line, reason
):
    client, neighbour = await play(GAME), await connect(stack)
    await neighbour.join(GAME, f"{room_name}-next")
    await client.durable("roll")
    await neighbour.durable("roll")
    since = stack.logs.mark()

    assert reason not in await rejection(client.command(command))
    (record,) = await stack.logs.wait("script_error", since=since, file="scripts/table.lua")
    assert (record["line"], record["hook"]) == (line, f"commands.{command}")
    assert record["room"].endswith(room_name)
    assert reason in record["reason"]
    for each in (client, neighbour):
        rolls, _ = await each.durable("roll")
        assert rolls == 2


async def test_state_and_random_numbers_carry_on_in_another_process(
    spare_stack, connect, room_name
):
    client = await connect(spare_stack)
    await client.join(GAME, room_name)
    _, first = await client.durable("roll")
    foretold = int(await rejection(client.command("peek")))
    assert foretold != first

    await spare_stack.kill(await spare_stack.owner(client.room))
    assert list(await client.durable("roll")) == [2, foretold]
