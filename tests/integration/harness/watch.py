"""Watching a room by its own clock, which a slow machine does not distort."""

from .system import TIMEOUT_S


async def room_time_passes(client, duration_ms):
    end_ms = client.room.time_ms + duration_ms
    await client.until(lambda: client.room.time_ms >= end_ms, TIMEOUT_S + duration_ms / 1000)


async def samples(client, take, *, for_ms):
    """What `take()` gives after each delta, for this much room time."""
    taken = []

    def listener(frame):
        if frame.HasField("delta"):
            taken.append(take())

    with client.listen(listener):
        await room_time_passes(client, for_ms)
    return taken


async def applied_input(client, **controls):
    sequence = await client.set_input(**controls)
    await client.until(lambda: client.room.last_input >= sequence)


async def same_tick(first, second, take):
    """What `take(room)` gives for two clients at a tick that both reach."""
    seen = ({}, {})

    def recorder(client, by_tick):
        return lambda _: by_tick.setdefault(client.room.tick, take(client.room))

    with first.listen(recorder(first, seen[0])), second.listen(recorder(second, seen[1])):
        tick = min(await second.until(lambda: seen[0].keys() & seen[1].keys()))
    return seen[0][tick], seen[1][tick]


async def sees(client, condition):
    """`Client.until`, with the patience that a busy machine needs."""
    return await client.until(condition, TIMEOUT_S)


def heard(client):
    """The values of the events that the client has had in its room."""
    return [event.value for event in client.room.events]
