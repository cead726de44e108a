"""Rooms with many entities and few clients, where encoding costs more than the sockets do."""

from goals import Goal, at_most
from measure import Row, Settings
from servers import against_baseline
from workload import Workload


def run(settings: Settings) -> list[Row]:
    return against_baseline(settings, Workload(settings.shrunk(10), clients=4, entities=2000))


def goals(rows: list[Row]) -> list[Goal]:
    ours = rows[0]
    what = f"{ours['rooms']} rooms of {ours['entities']} entities: CPU against the baseline"
    return [at_most(what, ours, "cpu_ratio", 0.1)]
