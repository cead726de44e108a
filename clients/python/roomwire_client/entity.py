"""One entity in a client's view."""

import copy
import math
from typing import Any, Self

from . import digest, values
from .values import Value, Vec3
from .wire import client_pb2 as wire
from .wire import schema_pb2, value_pb2

UNITS_PER_METRE = 1024
UNITS_PER_TURN = 65536


class Entity:
    """Read it freely; only its Room changes it. `entity["hp"]` is a property.

    An object stands for a slot: the next entity in that slot gets the same object, with a new `id`.
    Until then it keeps the last state of the one that went.
    """

    def __init__(self) -> None:
        #: The game's own, such as a sprite. It is kept when the slot is used again.
        self.user: Any = None
        #: Whether it is in the view.
        self.active = False

    def enter(self, message: wire.Entity, schema: schema_pb2.Schema, player: int) -> None:
        self.active = True
        self._prefab = schema.prefabs[message.prefab]
        self._prefab_index = message.prefab
        self._teams = schema.teams
        self._team_number = message.team
        self._player = player
        self._digests: dict[int, int] = {}
        self.slot = message.slot
        self.id = message.id
        self.prefab = self._prefab.name
        self.tags = frozenset(self._prefab.tags)
        #: A player's number, or 0.
        self.owner = message.owner
        self.team = self._team_name()
        #: Its name, if it is a placed object that has one.
        self.name = schema.objects[message.object - 1] if message.object else None
        #: X, Y and Z in 1/1024 m, then yaw and pitch in 1/65536 turns. Exact at any distance.
        self.wire_pose = [message.x, message.y, message.z, message.yaw, message.pitch]
        #: The properties that this client may see.
        self.properties: dict[str, Value] = {}
        for index, declared in enumerate(self._prefab.properties):
            if not declared.owner_only or self.owner == player:
                self.apply_change(index, declared.initial)

    def __getitem__(self, name: str) -> Value:
        return self.properties[name]

    def __repr__(self) -> str:
        return f"<{self.prefab} {self.id:#x} in slot {self.slot} at {self.position}>"

    @property
    def position(self) -> Vec3:
        return Vec3(*(units / UNITS_PER_METRE for units in self.wire_pose[:3]))

    @property
    def yaw(self) -> float:
        """Radians in [0, 2 pi). 0 faces +X, and a quarter turn faces +Z."""
        return self.wire_pose[3] * math.tau / UNITS_PER_TURN

    @property
    def pitch(self) -> float:
        """Radians in [-pi, pi), rising towards +Y."""
        return (self.wire_pose[4] * math.tau / UNITS_PER_TURN + math.pi) % math.tau - math.pi

    def copy(self) -> Self:
        """The entity as it is now, which later frames leave alone."""
        twin = copy.copy(self)
        twin.wire_pose, twin.properties = list(self.wire_pose), dict(self.properties)
        twin._digests = dict(self._digests)
        return twin

    def apply_assignment(self, message: wire.Assignment) -> None:
        self.owner, self._team_number = message.owner, message.team
        self.team = self._team_name()
        for index, declared in enumerate(self._prefab.properties):
            if declared.owner_only and self.owner == self._player:
                self.apply_change(index, declared.initial)
            elif declared.owner_only:
                self.properties.pop(declared.name, None)
                self._digests.pop(index, None)

    def apply_change(self, index: int, value: value_pb2.Value) -> None:
        self.properties[self._prefab.properties[index].name] = values.decode(value)
        self._digests[index] = digest.of_property(self.slot, index, value)

    def digest(self) -> int:
        """Its share of the view's hash, not yet reduced to 32 bits."""
        own = digest.of_entity(
            self.slot, self.id, self._prefab_index, self.owner, self._team_number, self.wire_pose
        )
        return own + sum(self._digests.values())

    def _team_name(self) -> str | None:
        return self._teams[self._team_number - 1] if self._team_number else None
