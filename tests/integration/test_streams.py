"""The Python client against the recorded streams of tests/streams."""

import json
from collections import defaultdict

import pytest

from harness.system import ROOT
from roomwire_client import Room
from roomwire_client.callbacks import Callbacks
from roomwire_client.wire import client_pb2 as wire
from views import plain, view_of

pytestmark = pytest.mark.only("local")

STREAMS = ("borders", "gap", "interest", "meadow", "takeover", "teams")


class Game:
    """Keeps what it is told, as a game with a pool of its own would."""

    def __init__(self):
        self.callbacks = Callbacks()
        self.calls = defaultdict(list)
        self.instances = defaultdict(list)
        self.chunks = []
        self.players = {}
        for topic in ("activate", "deactivate", "change", "event", "player"):
            self.callbacks.on(topic, getattr(self, topic))
        self.callbacks.on("chunk", self.chunks.append)
        self.callbacks.on("unload", self.chunks.remove)

    def activate(self, entity, reason):
        entity.user = (entity.user or 0) + 1
        self.instances[entity.slot].append(entity)
        self.calls["activate"].append({"slot": entity.slot, "id": entity.id, "reason": reason})

    def deactivate(self, entity, reason):
        self.calls["deactivate"].append({"slot": entity.slot, "id": entity.id, "reason": reason})

    def change(self, entity, name, value, old):
        call = {"slot": entity.slot, "name": name, "value": plain(value), "old": plain(old)}
        self.calls["change"].append(call)

    def event(self, event):
        call = {"name": event.name, "value": plain(event.value), "entity": event.entity_id}
        self.calls["events"].append(call)

    def player(self, player):
        self.players[player.number] = player

    def take_calls(self):
        calls, self.calls = self.calls, defaultdict(list)
        for topic in calls.keys() - {"events"}:
            calls[topic].sort(key=lambda call: (call["slot"], call.get("name")))
        return calls


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_gives_the_recorded_views_and_callbacks(name, caplog):
    game, room = Game(), None
    for line in (ROOT / f"tests/streams/{name}.jsonl").read_text().splitlines():
        step = json.loads(line)
        frame = wire.ServerFrame.FromString(bytes.fromhex(step.pop("frame")))
        room = room or Room(frame.joined, game.callbacks)
        room.apply(frame)
        assert room.stale == step.pop("stale", False)
        if view := step.pop("view", None):
            assert view_of(room) == view
        assert game.take_calls() == step
        assert set(game.chunks) == set(room.terrain.chunks.values())
        assert {
            key: each for key, each in game.players.items() if each.presence != "LEFT"
        } == room.players

    assert (room.mismatches, caplog.messages) == (0, [])
    for slot, (first, *others) in game.instances.items():
        assert all(each is first for each in others)
        assert (first.user, first.active) == (len(others) + 1, slot in room.entities)
    if name in ("interest", "meadow", "teams"):
        assert max(map(len, game.instances.values())) > 1
