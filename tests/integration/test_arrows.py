"""The meadow's tower and its pooled homing arrows."""

import math
from collections import defaultdict
from itertools import pairwise

import pytest

from harness.watch import samples, sees
from roomwire_client.entity import UNITS_PER_METRE

SPEED = 5
STOP_WITHIN_M = 0.05
LIFETIME_MS = 1300


def rounding_m(room):
    """How far the wire's rounding can move a distance between two points."""
    return math.sqrt(3) * room.schema.position_step / UNITS_PER_METRE


async def flights(client, for_ms):
    """The (tick, position) of each arrow after each delta."""
    room = client.room

    def arrows():
        return [(arrow.id, room.tick, arrow.position) for arrow in room.of_prefab("arrow")]

    by_id = defaultdict(list)
    for sample in await samples(client, arrows, for_ms=for_ms):
        for arrow, tick, position in sample:
            by_id[arrow].append((tick, position))
    return list(by_id.values())


@pytest.mark.parametrize("game", ["meadow", "meadow-250ms"])
async def test_an_arrow_flies_at_5_m_s_and_stops_at_its_target_without_overshoot(play, game):
    client = await play(game)
    room = client.room
    # A player starts near enough to the tower for arrows to arrive with time to spare.
    target, slack = room.entity.position, rounding_m(room)

    flying = arrived = 0
    for flight in await flights(client, 2500):
        for (tick, position), (next_tick, next_position) in pairwise(flight):
            reach = SPEED * (next_tick - tick) * room.schema.tick_ms / 1000
            before, after = math.dist(position, target), math.dist(next_position, target)
            moved = math.dist(position, next_position)
            # Straight at the target, so neither past it nor round it.
            assert moved == pytest.approx(before - after, abs=2 * slack)
            if before <= STOP_WITHIN_M - slack:
                assert moved == 0
            if before - reach > STOP_WITHIN_M + slack:
                assert moved == pytest.approx(reach, abs=slack)
                flying += 1
            else:
                assert after <= STOP_WITHIN_M + slack
                arrived += 1
    assert flying
    assert arrived


@pytest.mark.parametrize("game", ["meadow", "meadow-250ms"])
async def test_an_arrow_is_released_after_1300_ms_and_its_slot_is_reused_under_a_new_id(play, game):
    client = await play(game)
    room = client.room

    def changes(kind):
        return [
            each for each in room.history if each.kind == kind and each.entity.prefab == "arrow"
        ]

    def lives():
        """When each arrow was due to go, and when it went."""
        born = {change.entity.id: change.time_ms for change in changes("activated")}
        ended = [change for change in changes("released") if change.entity.id in born]
        return [(born[change.entity.id] + LIFETIME_MS, change.time_ms) for change in ended]

    flushes_ms = set()
    with client.listen(lambda _: flushes_ms.add(room.time_ms)):
        await sees(client, lambda: len(lives()) >= 4)
        ended = lives()
    for due_ms, released_ms in ended:
        assert released_ms >= due_ms
        # Counted in the flushes that ran, since a stall skips some.
        assert sum(due_ms < each <= released_ms for each in flushes_ms) <= 2, ended

    arrows = [change.entity for change in changes("activated")]
    assert len({arrow.id for arrow in arrows}) == len(arrows)
    assert len({arrow.slot for arrow in arrows}) < len(arrows)


async def test_a_reused_arrow_appears_at_the_tower(play):
    client = await play("meadow")
    room = client.room
    used, starts = set(), []

    def note_starts(frame):
        for entered in frame.delta.entered:
            arrow = room.entities[entered.slot]
            if arrow.prefab == "arrow" and arrow.slot in used:
                flown_ms = (frame.delta.tick - frame.delta.baseline) * room.schema.tick_ms
                starts.append((arrow.position, SPEED * flown_ms / 1000))
            used.add(arrow.slot)

    with client.listen(note_starts):
        await sees(client, lambda: len(starts) >= 2)
    tower = room.object("tower").position
    for start, reach in starts:
        assert math.hypot(start.x - tower.x, start.z - tower.z) <= reach + rounding_m(room)
