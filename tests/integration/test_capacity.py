"""A stack that is out of time refuses newcomers, and keeps serving those that it has."""

import pytest

from harness.system import eventually
from roomwire_client import ServerError


@pytest.fixture
async def strict_stack(make_stack):
    stack = make_stack({}, settings={"ROOMWIRE_MAX_LOAD_PERCENT": 70})
    try:
        await stack.up()
        yield stack
    finally:
        await stack.destroy()


async def refusal(client, room):
    try:
        await client.join("furnace", room)
    except ServerError as error:
        if error.code != "UNAVAILABLE" or error.fatal:
            raise
        return error.message
    return None


async def get_in(client, room):
    """On a busy machine, any process may be at capacity for a while."""

    async def seated():
        return not await refusal(client, room)

    await eventually(seated, f"a seat in {room}", 60)


async def expect_refusal(client, room, words):
    async def refused_by_a_room_process():
        message = await refusal(client, room)
        assert message, "the join was let in"
        return None if "gateway" in message else message

    assert words in await eventually(refused_by_a_room_process, f"a refusal of {room}")


async def test_past_its_capacity_a_stack_refuses_joins_until_it_has_time(strict_stack, connect):
    stack = strict_stack
    stoker, newcomer, founder = [await connect(stack) for _ in range(3)]
    await get_in(stoker, "hot")
    hot = await stack.owner(stoker.room)
    await stoker.command("light")
    await stack.logs.wait("capacity_reached", instance=hot.id)
    mark = stack.logs.mark()
    await stack.logs.wait("process_summary", instance=hot.id, since=mark, count=2, at_capacity=True)

    await expect_refusal(newcomer, "hot", "that room's server is at capacity")
    await expect_refusal(founder, "cold", "every room server is at capacity")
    await stoker.drop()
    await stoker.resume()

    await stack.scale("room", 2)
    for number in range(6):
        await get_in(founder, f"cold-{number}")
        assert await stack.owner(founder.room) != hot
        await founder.leave()

    await stoker.command("douse")
    await stack.logs.wait("capacity_regained", instance=hot.id, since=mark, timeout_s=60)
    await get_in(newcomer, "hot")
