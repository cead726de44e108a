"""An asyncio client for Roomwire. docs/client-python.md is its manual.

async with Client("ws://127.0.0.1:8080", name="Ada") as client:
    room = await client.join("meadow", "lobby")
    await client.set_input(move_x=1)
    await client.command("fire_emp")
    await client.until(lambda: not room.object("radio")["on"])
"""

from .client import Client, Departure, Pong
from .entity import Entity
from .errors import (
    CommandError,
    DisconnectedError,
    NotInRoomError,
    ProtocolError,
    RoomwireError,
    ServerError,
)
from .room import Change, Event, Player, Room, Status
from .terrain import Chunk, Prop, Terrain
from .values import Value, Vec3

__all__ = [
    "Change",
    "Chunk",
    "Client",
    "CommandError",
    "Departure",
    "DisconnectedError",
    "Entity",
    "Event",
    "NotInRoomError",
    "Player",
    "Pong",
    "Prop",
    "ProtocolError",
    "Room",
    "RoomwireError",
    "ServerError",
    "Status",
    "Terrain",
    "Value",
    "Vec3",
]
