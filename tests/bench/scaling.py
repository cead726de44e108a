"""A small arena, beside one with ten times the rooms and one with ten times the entities."""

from dataclasses import replace

from goals import Goal, at_most
from measure import Row, Settings
from servers import ROOMWIRE, take_turns
from workload import Workload

RATIOS = {"cpu_ratio": "cpu", "pss_ratio": "pss_mib"}


def run(settings: Settings) -> list[Row]:
    base = Workload(settings.shrunk(5))
    loads = [base, replace(base, rooms=10 * base.rooms), replace(base, entities=10 * base.entities)]
    rows = take_turns(settings, [(ROOMWIRE, load) for load in loads])
    return [
        row | {ratio: float(row[key]) / float(rows[0][key]) for ratio, key in RATIOS.items()}
        for row in rows
    ]


def goals(rows: list[Row]) -> list[Goal]:
    return [
        at_most(f"{row[grown]} {grown} against {rows[0][grown]}: times the {cost}", row, key, 11)
        for grown, row in zip(("rooms", "entities"), rows[1:], strict=True)
        for cost, key in zip(("CPU", "memory"), RATIOS, strict=True)
    ]
