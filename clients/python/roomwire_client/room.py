"""A client's copy of a room. It does no I/O: it is handed the server's frames."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from roomwire.client.v1 import client_pb2 as wire

from . import values
from .entity import UNITS_PER_TURN, Entity
from .errors import ProtocolError
from .terrain import Terrain
from .values import Value

#: `history` and `events` keep this many entries, and then forget the oldest.
HISTORY_MAX = 4096

ChangeKind = Literal["activated", "shown", "released", "hidden", "gone"]


@dataclass(frozen=True)
class Change:
    """An entity came or went.

    It was "activated" or "released" in the room, or "shown" or "hidden" by this client's interest.
    It is "gone" if a snapshot lacks it, which does not tell why.
    """

    kind: ChangeKind
    entity: Entity
    tick: int
    time_ms: int


@dataclass(frozen=True)
class Event:
    name: str
    value: Value
    #: The id of the entity that caused it, or 0.
    entity: int
    tick: int


@dataclass(frozen=True)
class Player:
    number: int
    name: str
    #: False while the seat waits for its player to resume.
    connected: bool
    team: str | None
    spectator: bool
    #: The id of the entity that it controls, or 0.
    entity: int


class Room:
    def __init__(self, joined: wire.Joined) -> None:
        #: By slot.
        self.entities: dict[int, Entity] = {}
        #: By number.
        self.players: dict[int, Player] = {}
        self.history: deque[Change] = deque(maxlen=HISTORY_MAX)
        self.events: deque[Event] = deque(maxlen=HISTORY_MAX)
        self.terrain = Terrain()
        self.epoch = self.tick = self.time_ms = 0
        #: The sequence number of the last input that the room applied.
        self.last_input = 0
        #: Counts of what has arrived, and of the hashes that differed from this copy's.
        self.snapshots = self.deltas = self.hashes = self.mismatches = 0
        #: True while the copy stands still, waiting for a snapshot.
        self.stale = True
        self._apply_joined(joined)

    @property
    def me(self) -> Entity:
        """The entity that this client controls. LookupError if it has none."""
        return self.by_id(self.players[self.player].entity)

    def by_id(self, entity_id: int) -> Entity:
        for entity in self.entities.values():
            if entity.id == entity_id:
                return entity
        raise LookupError(f"no entity with the id {entity_id} is in view")

    def by_name(self, name: str) -> Entity:
        for entity in self.entities.values():
            if entity.name == name:
                return entity
        raise LookupError(f"no object named {name!r} is in view")

    def of_prefab(self, prefab: str) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.prefab == prefab]

    def hash(self) -> int:
        return sum(entity.digest() for entity in self.entities.values()) % (1 << 32)

    def apply(self, frame: wire.ServerFrame) -> None:
        """Applies the parts of a frame that describe the room."""
        try:
            if frame.HasField("joined"):
                self._apply_joined(frame.joined)
            if frame.HasField("status"):
                self.locked, self.host = frame.status.locked, frame.status.host
            self._apply_players(frame.players)
            if frame.HasField("delta"):
                self._apply_view(frame.delta, frame.own)
            for event in frame.events:
                name = self.schema.events[event.type]
                self.events.append(
                    Event(name, values.decode(event.value), event.entity, event.tick)
                )
            if frame.HasField("terrain"):
                self.terrain.apply(frame.terrain)
        except (LookupError, ValueError) as error:
            raise ProtocolError(f"a frame does not fit the room: {error!r}") from error

    def _apply_joined(self, joined: wire.Joined) -> None:
        self.game, self.kind, self.name = joined.game, joined.kind, joined.room
        self.invite = joined.invite
        self.resume_token = joined.resume_token
        self.labels = {label.key.decode(): label.value.decode() for label in joined.labels}
        self.schema = joined.schema
        #: This client's number.
        self.player = joined.player
        self.locked, self.host = joined.status.locked, joined.status.host
        self.players.clear()
        self._apply_players(joined.players)

    def _apply_players(self, players: Iterable[wire.Player]) -> None:
        for player in players:
            if player.presence == wire.PRESENCE_LEFT:
                self.players.pop(player.number, None)
                continue
            self.players[player.number] = Player(
                number=player.number,
                name=player.name,
                connected=player.presence == wire.PRESENCE_CONNECTED,
                team=self.schema.teams[player.team - 1] if player.team else None,
                spectator=player.spectator,
                entity=player.entity,
            )

    def _apply_view(self, delta: wire.Delta, own: wire.Own) -> None:
        follows = not self.stale and (delta.epoch, delta.baseline) == (self.epoch, self.tick)
        self.stale = delta.baseline != 0 and not follows
        if self.stale:
            return
        self.epoch, self.tick, self.time_ms = delta.epoch, delta.tick, delta.time_ms
        if delta.baseline == 0:
            self._apply_snapshot(delta)
        else:
            self._apply_delta(delta)
        self._apply_changes(delta.changes)
        self._apply_changes(own.changes)
        self.last_input = own.last_input
        if own.HasField("hash"):
            self.hashes += 1
            self.stale = own.hash != self.hash()
            self.mismatches += self.stale

    def _apply_snapshot(self, delta: wire.Delta) -> None:
        self.snapshots += 1
        before = {entity.id: entity for entity in self.entities.values()}
        after = {message.id for message in delta.entered}
        for entity in before.values():
            if entity.id not in after:
                self._record("gone", entity)
        self.entities.clear()
        for message in delta.entered:
            entity = self._enter(message)
            if entity.id not in before:
                self._record("shown", entity)

    def _apply_delta(self, delta: wire.Delta) -> None:
        self.deltas += 1
        for slot in delta.released:
            self._record("released", self.entities.pop(slot))
        for slot in delta.hidden:
            self._record("hidden", self.entities.pop(slot))
        for message in delta.entered:
            self._record("activated" if message.activated else "shown", self._enter(message))
        for assignment in delta.assigned:
            self.entities[assignment.slot].apply_assignment(assignment)
        poses = [self.entities[slot].pose for slot in accumulate(delta.move_gaps)]
        position_step, angle_step = self.schema.position_step, self.schema.angle_step
        for axis, column in enumerate((delta.move_x, delta.move_y, delta.move_z)):
            for pose, steps in zip(poses, column, strict=bool(column)):
                pose[axis] += steps * position_step
        for axis, column in enumerate((delta.move_yaw, delta.move_pitch), start=3):
            for pose, steps in zip(poses, column, strict=bool(column)):
                pose[axis] = (pose[axis] + steps * angle_step) % UNITS_PER_TURN

    def _enter(self, message: wire.Entity) -> Entity:
        if message.slot in self.entities:
            raise ValueError(f"slot {message.slot} is in use")
        entity = self.entities[message.slot] = Entity(message, self.schema, self.player)
        return entity

    def _apply_changes(self, changes: wire.Changes) -> None:
        for slot, index, value in zip(
            changes.slots, changes.properties, changes.values, strict=True
        ):
            self.entities[slot].apply_change(index, value)

    def _record(self, kind: ChangeKind, entity: Entity) -> None:
        self.history.append(Change(kind, entity, self.tick, self.time_ms))
