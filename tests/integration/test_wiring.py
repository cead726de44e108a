"""The meadow's wiring: an EMP gun that reaches a flower, an animal and a radio, and a door."""

import asyncio
import math

from harness.watch import (
    TIMEOUT_S,
    applied_input,
    heard,
    room_time_passes,
    same_tick,
    samples,
    sees,
)

POWER = 0.6
SWAY_SCALE = 60


def ground_distance(one, other):
    return math.hypot(one.x - other.x, one.z - other.z)


def world(room):
    """All that every player may see."""
    return {
        slot: (
            entity.id,
            entity.prefab,
            entity.name,
            entity.owner,
            tuple(entity.wire_pose),
            public(entity),
        )
        for slot, entity in room.entities.items()
    }


def public(entity):
    return {name: value for name, value in entity.properties.items() if name != "counter"}


async def test_a_second_client_sees_the_flower_sway_the_animal_flee_and_the_radio_go_off(play):
    shooter, witness = await play("meadow"), await play("meadow")
    flower, animal, radio = map(witness.room.object, ("flower", "animal", "radio"))
    assert (flower["sway"], animal["fleeing"], radio["on"]) == (0, False, True)
    source, start = shooter.room.entity.position, animal.position

    sways = []
    with witness.listen(lambda _: sways.append(flower["sway"])):
        await asyncio.gather(
            sees(witness, lambda: animal["fleeing"]),
            sees(witness, lambda: not radio["on"]),
            shooter.command("fire_emp"),
        )
        await room_time_passes(witness, 2000)
    assert -POWER * SWAY_SCALE <= min(sways) < -1 < 1 < max(sways) <= POWER * SWAY_SCALE
    assert ground_distance(animal.position, source) > ground_distance(start, source) + 1


async def test_the_radio_stays_off(play):
    client = await play("meadow")
    flower, animal, radio = map(client.room.object, ("flower", "animal", "radio"))
    await client.command("fire_emp")
    await sees(client, lambda: not radio["on"] and animal["fleeing"])

    await sees(client, lambda: radio["on"] or not animal["fleeing"])
    assert not radio["on"]
    states, _ = await asyncio.gather(
        samples(client, lambda: (radio["on"], flower["sway"]), for_ms=1000),
        client.command("fire_emp"),
    )
    assert any(sway for _, sway in states)
    assert not any(on for on, _ in states)


async def test_a_reset_turns_the_radio_on_and_calls_the_animal_home(play):
    client = await play("meadow")
    animal, radio = map(client.room.object, ("animal", "radio"))
    home = animal.position
    await client.command("fire_emp")
    await sees(client, lambda: ground_distance(animal.position, home) > 2 and not animal["fleeing"])
    assert heard(client) == [POWER]
    await client.command("reset")
    await sees(client, lambda: radio["on"] and ground_distance(animal.position, home) < 0.1)


async def test_a_late_joiner_sees_the_same_world(play):
    early = await play("meadow")
    await early.command("fire_emp")
    await sees(early, lambda: not early.room.object("radio")["on"])
    await applied_input(early, move_x=0.3, move_z=-0.2)
    await sees(early, lambda: any(change.kind == "released" for change in early.room.history))

    late = await play("meadow")
    assert not late.room.object("radio")["on"]
    seen_early, seen_late = await same_tick(early, late, world)
    assert seen_early == seen_late
    assert late.room.players == early.room.players
    assert len(late.room.players) == 2

    await room_time_passes(late, 1000)
    await sees(late, lambda: late.room.hashes > 1)


async def test_an_emp_stays_in_its_room(stack, play, connect, room_name):
    shooter, elsewhere = await play("meadow"), await connect(stack)
    other_room = await elsewhere.join("meadow", f"{room_name}-other")
    await shooter.command("fire_emp")
    await sees(shooter, lambda: not shooter.room.object("radio")["on"])
    await room_time_passes(elsewhere, 300)
    assert other_room.object("radio")["on"]


async def walk_onto(client, plate):
    def step():
        walker = client.room.entity.position
        x, z = plate.position.x - walker.x, plate.position.z - walker.z
        length = max(math.hypot(x, z), 1)
        return {"move_x": x / length, "move_z": z / length}

    async with asyncio.timeout(TIMEOUT_S):
        while not plate["load"]:
            await applied_input(client, **step())


async def test_one_player_opens_the_door_by_two_plates_and_it_closes_by_itself(play):
    client = await play("meadow")
    left, right, door, lamp = map(client.room.object, ("left_plate", "right_plate", "door", "lamp"))
    await walk_onto(client, left)
    await applied_input(client, move_x=0, move_z=0)
    await sees(client, lambda: left["lit"])
    assert not door["open"]

    await walk_onto(client, right)
    await applied_input(client, move_x=0, move_z=0)
    await sees(client, lambda: door["open"])
    levels = await samples(client, lambda: lamp["brightness"], for_ms=3200)
    assert min(levels) < 0.2 < 0.8 < max(levels)
    await sees(client, lambda: not door["open"])
