"""A room as Redis keeps it, which can be read with no player in the room."""

from roomwire.store.v1 import room_pb2
from roomwire_client import values

from .system import eventually


def key_of(room):
    """`room` is anything with a `game` and a `name`."""
    return f"rw:room:{room.game}/{room.name}"


async def read_checkpoint(stack, room):
    stored = await stack.redis_hash(key_of(room))
    return room_pb2.Checkpoint.FromString(stored.get("checkpoint", b""))


async def checkpoint_where(stack, room, condition):
    async def found():
        checkpoint = await read_checkpoint(stack, room)
        return checkpoint if checkpoint.format and condition(checkpoint) else None

    return await eventually(found, f"a checkpoint of {key_of(room)}")


async def hibernation(stack, room):
    """Waits until the room sleeps, and returns its checkpoint."""
    return await checkpoint_where(stack, room, lambda checkpoint: checkpoint.hibernating)


async def ending(stack, room):
    async def gone():
        return not await stack.redis("EXISTS", key_of(room))

    await eventually(gone, f"the end of {key_of(room)}")


def properties(checkpoint, which):
    """Of the entity with this id or name, those that differ from their initial values."""
    (entity,) = [each for each in checkpoint.world.entities if which in (each.id, each.object)]
    names = checkpoint.world.layouts[entity.layout].properties
    stored = zip(entity.properties, entity.values, strict=True)
    return {names[index]: values.decode(value) for index, value in stored}


def deadlines(checkpoint):
    """When each named job is due, in ms by its own clock."""
    return {job.name: job.due_ms for job in checkpoint.jobs.jobs if job.name}


def rings(checkpoint):
    """How many jobs have fired in a room of the game `clockwork`."""
    return properties(checkpoint, "bell").get("rings", 0)
