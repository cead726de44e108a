"""One large room, whose players are spread out and each see their own part of it."""

from goals import Goal
from measure import Row, Settings
from servers import FLUSHES_HELD, ROOMWIRE, take_turns
from workload import Workload


def run(settings: Settings) -> list[Row]:
    clients = settings.shrunk(200)
    # At full size a player sees about 200 entities, as in the arena.
    load = Workload(1, clients, entities=50 * clients, side_m=1250, interest_m=100)
    return take_turns(settings, [(ROOMWIRE, load)])


def goals(rows: list[Row]) -> list[Goal]:
    (row,) = rows
    what = f"{row['entities']} entities and {row['clients']} players in a room: flushes a second"
    held = bool(row["rate_held"])
    return [Goal(what, float(row["flushes_per_s"]), FLUSHES_HELD, at_least=True, rate_held=held)]
