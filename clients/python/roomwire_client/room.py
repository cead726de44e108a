"""A client's copy of a room. It does no I/O: it is handed the server's frames."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from . import values
from .callbacks import Callbacks, Topic
from .entity import UNITS_PER_TURN, Entity
from .errors import ProtocolError
from .terrain import Terrain
from .values import Value
from .wire import client_pb2 as wire

#: `history` and `events` keep this many entries, and then forget the oldest.
HISTORY_MAX = 4096

ChangeKind = Literal["activated", "shown", "released", "hidden", "gone"]


@dataclass(frozen=True)
class Change:
    """An entity came or went.

    It was "activated" or "released" in the room, or "shown" or "hidden" by this client's interest.
    It is "gone" if a snapshot lacks it in its slot, which does not tell why.
    """

    kind: ChangeKind
    #: A copy, as it was then.
    entity: Entity
    tick: int
    time_ms: int


@dataclass(frozen=True)
class Event:
    name: str
    value: Value
    #: What caused it, if that is in view or has only just left. Its slot's next entity takes it.
    entity: Entity | None
    #: The id of what caused it, or 0.
    entity_id: int
    tick: int


@dataclass(frozen=True)
class Player:
    number: int
    name: str
    #: "AWAY" while the seat waits for a resume, and "LEFT" only in a player's last callback.
    presence: Literal["CONNECTED", "AWAY", "LEFT"]
    team: str | None
    spectator: bool
    #: The id of the entity that it controls, or 0.
    entity: int


@dataclass(frozen=True)
class Status:
    locked: bool
    #: The number of the player who has been seated longest, or 0.
    host: int


class Room:
    def __init__(self, joined: wire.Joined, callbacks: Callbacks | None = None) -> None:
        self._callbacks = callbacks or Callbacks()
        # The object of every slot that was ever in use.
        self._slots: defaultdict[int, Entity] = defaultdict(Entity)
        self._announced_pack: str | None = None
        #: Those in view, by slot.
        self.entities: dict[int, Entity] = {}
        #: By number.
        self.players: dict[int, Player] = {}
        self.history: deque[Change] = deque(maxlen=HISTORY_MAX)
        self.events: deque[Event] = deque(maxlen=HISTORY_MAX)
        self.terrain = Terrain(self._callbacks)
        self.epoch = self.tick = self.time_ms = 0
        #: The sequence number of the last input that the room applied.
        self.last_input = 0
        #: Counts of what has arrived, and of the hashes that differed from this copy's.
        self.snapshots = self.deltas = self.hashes = self.mismatches = 0
        #: True while the copy stands still, waiting for a snapshot.
        self.stale = True
        self.locked, self.host = False, 0
        self._apply_joined(joined)

    @property
    def me(self) -> Player:
        return self.players[self.player]

    @property
    def entity(self) -> Entity:
        """The entity that this client controls. LookupError if it has none."""
        return self.by_id(self.me.entity)

    def by_id(self, entity_id: int) -> Entity:
        for entity in self.entities.values():
            if entity.id == entity_id:
                return entity
        raise LookupError(f"no entity with the id {entity_id} is in view")

    def object(self, name: str) -> Entity:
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
                if frame.joined.schema.pack != self.schema.pack:
                    # Any prefab may be another thing now, so nothing that a game made for it stays.
                    self._remove([(slot, "gone") for slot in self.entities])
                self._apply_joined(frame.joined)
                self._announce_schema()
                self._apply_status(frame.joined.status)
                self._replace_players(frame.joined.players)
            if frame.HasField("status"):
                self._apply_status(frame.status)
            self._apply_players(frame.players)
            causes = self._causes(frame.events)
            if frame.HasField("delta"):
                self._apply_view(frame.delta, frame.own)
            causes |= self._causes(frame.events)
            for message in frame.events:
                name, cause = self.schema.events[message.type], causes.get(message.entity)
                entity = cause if cause and cause.id == message.entity else None
                value = values.decode(message.value)
                event = Event(name, value, entity, message.entity, message.tick)
                self.events.append(event)
                self._callbacks.call("event", event)
            if frame.HasField("terrain"):
                self.terrain.apply(frame.terrain)
        except (LookupError, ValueError) as error:
            raise ProtocolError(f"a frame does not fit the room: {error!r}") from error

    def end(self) -> None:
        """Has the game put away what it drew. The last state can still be read."""
        for entity in self.entities.values():
            entity.active = False
            self._callbacks.call("deactivate", entity, "gone")
        for chunk in self.terrain.chunks.values():
            self._callbacks.call("unload", chunk)

    def _apply_joined(self, joined: wire.Joined) -> None:
        self.game, self.kind, self.name = joined.game, joined.kind, joined.room
        self.invite = joined.invite
        self.resume_token = joined.resume_token
        self.labels = {label.key.decode(): label.value.decode() for label in joined.labels}
        self.schema = joined.schema
        #: This client's number.
        self.player = joined.player

    def _apply_status(self, status: wire.RoomStatus) -> None:
        if (status.locked, status.host) != (self.locked, self.host):
            self.locked, self.host = status.locked, status.host
            self._callbacks.call("status", Status(self.locked, self.host))

    def _causes(self, events: Sequence[wire.Event]) -> dict[int, Entity]:
        ids = {event.entity for event in events} - {0}
        return {each.id: each for each in self.entities.values() if each.id in ids} if ids else {}

    def _announce_schema(self) -> None:
        if self.schema.pack == self._announced_pack:
            return
        self._announced_pack = self.schema.pack
        self._callbacks.call("schema", self.schema)
        if not self.schema.HasField("terrain"):
            self.terrain.move_window([])

    def _replace_players(self, players: Sequence[wire.Player]) -> None:
        for number in sorted(self.players.keys() - {player.number for player in players}):
            self._remove_player(number)
        self._apply_players(players)

    def _remove_player(self, number: int) -> None:
        if player := self.players.pop(number, None):
            self._callbacks.call("player", replace(player, presence="LEFT"))

    def _apply_players(self, players: Sequence[wire.Player]) -> None:
        for message in players:
            if message.presence == wire.PRESENCE_LEFT:
                self._remove_player(message.number)
                continue
            player = Player(
                number=message.number,
                name=message.name,
                presence="CONNECTED" if message.presence == wire.PRESENCE_CONNECTED else "AWAY",
                team=self.schema.teams[message.team - 1] if message.team else None,
                spectator=message.spectator,
                entity=message.entity,
            )
            if player != self.players.get(player.number):
                self.players[player.number] = player
                self._callbacks.call("player", player)

    def _apply_view(self, delta: wire.Delta, own: wire.Own) -> None:
        follows = not self.stale and (delta.epoch, delta.baseline) == (self.epoch, self.tick)
        self.stale = delta.baseline != 0 and not follows
        if self.stale:
            return
        self.epoch, self.tick, self.time_ms = delta.epoch, delta.tick, delta.time_ms
        self._remove_entities(delta)
        before = self._at_stake(delta, own)
        came: list[tuple[int, ChangeKind]] = [
            (each.slot, "activated" if each.activated and delta.baseline else "shown")
            for each in delta.entered
            if each.slot not in self.entities
        ]
        if delta.baseline == 0:
            self.snapshots += 1
            self.entities.clear()
        else:
            self.deltas += 1
        self._apply_delta(delta)
        self._apply_changes(delta.changes)
        self._apply_changes(own.changes)
        self.last_input = own.last_input
        if own.HasField("hash"):
            self.hashes += 1
            self.stale = own.hash != self.hash()
            self.mismatches += self.stale
        for slot, kind in came:
            self._record("activate", kind, self.entities[slot])
        self._report_changes(before)

    def _remove_entities(self, delta: wire.Delta) -> None:
        went: list[tuple[int, ChangeKind]] = [(slot, "released") for slot in delta.released]
        went += [(slot, "hidden") for slot in delta.hidden]
        if delta.baseline == 0:
            stay = {(each.slot, each.id) for each in delta.entered}
            went = [(slot, "gone") for slot, e in self.entities.items() if (slot, e.id) not in stay]
        self._remove(went)

    def _remove(self, went: list[tuple[int, ChangeKind]]) -> None:
        for slot, kind in went:
            entity = self.entities.pop(slot)
            entity.active = False
            self._record("deactivate", kind, entity)

    def _at_stake(self, delta: wire.Delta, own: wire.Own) -> list[Entity]:
        """Copies of the entities in view whose owner, team or properties this frame may change."""
        slots = {*delta.changes.slots, *own.changes.slots}
        slots.update(each.slot for each in delta.entered)
        slots.update(each.slot for each in delta.assigned)
        return [self.entities[slot].copy() for slot in sorted(slots & self.entities.keys())]

    def _report_changes(self, before: list[Entity]) -> None:
        for was in before:
            entity = self.entities[was.slot]
            if (entity.owner, entity.team) != (was.owner, was.team):
                self._callbacks.call("assign", entity)
            for name, value in entity.properties.items():
                if (old := was.properties.get(name, value)) != value:
                    self._callbacks.call("change", entity, name, value, old)

    def _apply_delta(self, delta: wire.Delta) -> None:
        for message in delta.entered:
            if message.slot in self.entities:
                raise ValueError(f"slot {message.slot} is in use")
            self._slots[message.slot].enter(message, self.schema, self.player)
            self.entities[message.slot] = self._slots[message.slot]
        for assignment in delta.assigned:
            self.entities[assignment.slot].apply_assignment(assignment)
        poses = [self.entities[slot].wire_pose for slot in accumulate(delta.move_gaps)]
        position_step, angle_step = self.schema.position_step, self.schema.angle_step
        for axis, column in enumerate((delta.move_x, delta.move_y, delta.move_z)):
            for pose, steps in zip(poses, column, strict=bool(column)):
                pose[axis] += steps * position_step
        for axis, column in enumerate((delta.move_yaw, delta.move_pitch), start=3):
            for pose, steps in zip(poses, column, strict=bool(column)):
                pose[axis] = (pose[axis] + steps * angle_step) % UNITS_PER_TURN

    def _apply_changes(self, changes: wire.Changes) -> None:
        for slot, index, value in zip(
            changes.slots, changes.properties, changes.values, strict=True
        ):
            self.entities[slot].apply_change(index, value)

    def _record(self, topic: Topic, kind: ChangeKind, entity: Entity) -> None:
        self.history.append(Change(kind, entity.copy(), self.tick, self.time_ms))
        self._callbacks.call(topic, entity, kind)
