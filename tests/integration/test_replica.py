"""The Python client's copy of a room, on frames that a healthy stack seldom sends."""

from typing import get_args

import pytest

from roomwire_client import ProtocolError, Room, Status, Vec3, digest, values
from roomwire_client.callbacks import Callbacks, Topic
from roomwire_client.commands import Commands
from roomwire_client.wire import client_pb2 as wire
from roomwire_client.wire import value_pb2

PROPERTIES = [
    {"name": "hp", "type": "TYPE_INT", "initial": {"int_value": 100}},
    {"name": "gold", "type": "TYPE_INT", "initial": {"int_value": 0}, "owner_only": True},
]
SCHEMA = {
    "position_step": 8,
    "angle_step": 64,
    "prefabs": [{"properties": PROPERTIES}],
    "teams": ["red"],
    "events": ["hit"],
}


def apply(room, own=None, **delta):
    room.apply(wire.ServerFrame(delta={"epoch": 1} | delta, own=own))


@pytest.fixture
def room():
    room = Room(wire.Joined(player=1, schema=SCHEMA))
    entered = [{"slot": 2, "id": 20, "owner": 1}, {"slot": 5, "id": 50, "owner": 2, "yaw": 64}]
    apply(room, tick=1, entered=entered)
    return room


def test_only_the_owner_has_an_owner_only_property(room):
    assert room.by_id(20).properties == {"hp": 100, "gold": 0}
    assert room.by_id(50).properties == {"hp": 100}


def test_owner_only_properties_go_with_an_assignment_and_nothing_is_released(room):
    own = {"changes": {"slots": [5], "properties": [1], "values": [{"int_value": 7}]}}
    changes = len(room.history)
    apply(room, own, tick=2, baseline=1, assigned=[{"slot": 2}, {"slot": 5, "owner": 1, "team": 1}])
    assert room.by_id(20).properties == {"hp": 100}
    assert (room.by_id(50).team, room.by_id(50)["gold"]) == ("red", 7)
    assert len(room.history) == changes
    fresh = Room(wire.Joined(player=1, schema=SCHEMA))
    entered = [{"slot": 2, "id": 20}, {"slot": 5, "id": 50, "owner": 1, "team": 1, "yaw": 64}]
    apply(fresh, own, tick=2, entered=entered)
    assert room.hash() == fresh.hash()


def test_a_second_joined_may_give_every_index_a_new_meaning(room):
    schema = SCHEMA | {"prefabs": [{}, {"name": "hero", "properties": PROPERTIES[::-1]}]}
    delta = {
        "epoch": 1,
        "tick": 2,
        "entered": [{"slot": 0, "id": 20, "owner": 1, "prefab": 1}],
        "changes": {"slots": [0], "properties": [1], "values": [{"int_value": 40}]},
    }
    room.apply(wire.ServerFrame(joined={"player": 1, "schema": schema}, delta=delta))
    assert (room.by_id(20).prefab, room.by_id(20).properties) == ("hero", {"hp": 40, "gold": 0})
    story = [(change.kind, change.entity.id) for change in room.history]
    assert story[-3:] == [("gone", 20), ("gone", 50), ("shown", 20)]


def test_moves_count_in_steps_and_angles_wrap(room):
    apply(room, tick=2, baseline=1, move_gaps=[2, 3], move_z=[128, -256], move_yaw=[0, -2])
    assert room.by_id(20).position == (0, 0, 1)
    assert room.by_id(50).wire_pose == [0, 0, -2048, 65536 - 64, 0]


def test_a_slot_reused_within_a_delta_gives_a_new_entity_with_initial_values(room):
    hurt = {"slots": [5], "properties": [0], "values": [{"int_value": 3}]}
    apply(room, tick=2, baseline=1, changes=hurt)
    apply(room, tick=3, baseline=2, released=[5], entered=[{"slot": 5, "id": 51, "activated": 1}])
    seen = [(change.kind, change.entity.id, change.entity["hp"]) for change in room.history]
    assert seen[-2:] == [("released", 50, 3), ("activated", 51, 100)]


@pytest.mark.parametrize("gap", [{"baseline": 2}, {"baseline": 1, "epoch": 2}])
def test_after_a_gap_the_copy_waits_for_a_snapshot(room, gap):
    apply(room, tick=3, released=[2], **gap)
    assert room.stale
    assert len(room.entities) == 2
    apply(room, tick=4, entered=[{"slot": 5, "id": 50}])
    assert not room.stale
    assert (room.history[-1].kind, room.history[-1].entity.id) == ("gone", 20)


@pytest.fixture
def heard():
    """A room with the entity 20, and the callbacks that it makes from then on."""
    callbacks, calls = Callbacks(), []
    frame = wire.ServerFrame(
        joined={"player": 1, "schema": SCHEMA}, delta={"tick": 1, "entered": [{"id": 20}]}
    )
    room = Room(frame.joined, callbacks)
    room.apply(frame)
    for topic in get_args(Topic):
        callbacks.on(topic, lambda first, *_, topic=topic: calls.append((topic, first)))
    return room, calls


def test_an_update_of_the_game_takes_every_entity_away_and_brings_it_back(heard):
    room, calls = heard
    joined = {"player": 1, "schema": SCHEMA | {"pack": "newer"}}
    room.apply(wire.ServerFrame(joined=joined, delta={"tick": 2, "entered": [{"id": 20}]}))
    entity = room.by_id(20)
    assert [call for call in calls if call[0] != "window"] == [
        ("deactivate", entity),
        ("schema", room.schema),
        ("activate", entity),
    ]


def test_a_new_host_and_a_new_owner_are_reported(heard):
    room, calls = heard
    delta = {"tick": 2, "baseline": 1, "assigned": [{"owner": 2}]}
    room.apply(wire.ServerFrame(status={"host": 2}, delta=delta))
    assert calls == [("status", Status(False, 2)), ("assign", room.by_id(20))]


@pytest.mark.parametrize("reused", [False, True])
def test_an_event_names_an_entity_that_has_just_gone_but_not_its_successor(heard, reused):
    room, _ = heard
    arrow = room.by_id(20)
    delta = {"tick": 2, "baseline": 1, "released": [0], "entered": [{"id": 21}] * reused}
    room.apply(wire.ServerFrame(delta=delta, events=[{"entity": 20}]))
    assert (room.events[0].entity, room.events[0].entity_id) == (None if reused else arrow, 20)


async def test_durable_numbers_that_another_client_used_are_skipped():
    commands, later = Commands(), wire.Command()
    commands.issue(wire.Command(), durable=True)
    commands.joined(last_durable=5)
    commands.issue(later, durable=True)
    assert later.durable_sequence == 6


def test_a_wrong_hash_is_counted(room):
    right = room.hash()
    apply(room, {"hash": right}, tick=2, baseline=1)
    assert (room.hashes, room.mismatches, room.stale) == (1, 0, False)
    apply(room, {"hash": right}, tick=3, baseline=2, move_gaps=[2], move_x=[1])
    assert (room.hashes, room.mismatches, room.stale) == (2, 1, True)


@pytest.mark.parametrize(
    "delta",
    [{"released": [3]}, {"entered": [{"slot": 2}]}, {"move_gaps": [2], "move_x": [1, 1]}],
)
def test_a_delta_that_does_not_fit_is_an_error(room, delta):
    with pytest.raises(ProtocolError):
        apply(room, tick=2, baseline=1, **delta)


def test_a_list_of_every_type_survives_encoding():
    items = [None, True, -7, 0.25, "naïve", Vec3(1, -2, 3)]
    assert values.decode(values.encode(items, value_pb2.TYPE_LIST)) == items


def test_the_digests_of_the_example_in_the_protocol_document():
    assert digest.of_entity(3, 4294967297, 1, 2, 1, [1024, -512, 0, 16384, 0]) == 0xB7245D93
    assert digest.of_property(3, 0, value_pb2.Value(int_value=-5)) == 0xC4081F1A
    assert digest.of_property(3, 1, value_pb2.Value(text_value=b"hi")) == 0x41047F85
