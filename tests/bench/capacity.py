"""The most arena players that two cores hold at 20 flushes a second, and what gives way first.

The stack and the bots share both cores. Each trial has a new stack, which refuses nobody. The rooms
double until a trial fails, and the gap is then halved until it is within an eighth.
"""

import sys

from measure import Row, Settings, two_cores
from servers import FLUSHES_HELD, PARTS, ClientsError, Figures, play, stack
from workload import Workload

FIRST_ROOMS = 50
ROOMS_MAX = 800  # within a gateway's default count of connections
ADMIT_ALL = "ROOMWIRE_MAX_LOAD_PERCENT=0"
INPUT_P99_MS_MAX = 500  # updates that come on time but this stale do not count
FULL = 0.9  # of a core


def bottleneck(figures: Figures) -> str:
    shares = {part: figures[f"cpu_{part}"] for part in PARTS} | {"bots": figures["clients_cpu"]}
    busiest = max(shares, key=shares.__getitem__)
    if shares[busiest] >= FULL:
        return f"{busiest} fills a core"
    if sum(shares.values()) >= 2 * FULL:
        return f"both cores are full, most of all with {busiest}"
    return f"flushes are late, with {busiest} the busiest"


def trial(settings: Settings, rooms: int) -> Row:
    load = Workload(rooms)
    row: Row = {"rooms": rooms, "players": rooms * load.clients}
    try:
        with stack(settings, load.pack(), two_cores(), variables=[ADMIT_ALL]) as server:
            figures = play(settings, server, load, two_cores())
    except ClientsError as error:
        return row | {"held": False, "gave_way": str(error).splitlines()[-1]}
    held = figures["flushes_per_s"] >= FLUSHES_HELD and figures["input_p99_ms"] <= INPUT_P99_MS_MAX
    return {**row, "held": held, **figures, "gave_way": "" if held else bottleneck(figures)}


def run(settings: Settings) -> list[Row]:
    rows: list[Row] = []
    most_held, least_failed = 0, None
    rooms = settings.shrunk(FIRST_ROOMS)
    while rooms <= settings.shrunk(ROOMS_MAX):
        rows.append(trial(settings, rooms))
        print(f"  {rooms} rooms: {rows[-1]['gave_way'] or 'held'}", file=sys.stderr)
        if rows[-1]["held"]:
            most_held = rooms
        else:
            least_failed = rooms
        if least_failed and least_failed - most_held <= max(1, least_failed // 8):
            break
        rooms = (most_held + least_failed) // 2 if least_failed else 2 * rooms
    return sorted(rows, key=lambda row: row["rooms"])
