"""The arena on Roomwire, on Node with `ws` and JSON, and on the floor.

A room has 20 clients and 200 moving entities. Each client gets 20 updates and sends 10 inputs a
second.
"""

from goals import Goal, at_most
from measure import Row, Settings
from servers import FLOOR, ROOMWIRE, against_baseline
from workload import PERIOD_MS, Workload


def run(settings: Settings) -> list[Row]:
    loads = [Workload(settings.shrunk(rooms)) for rooms in settings.rooms]
    return [row for load in loads for row in against_baseline(settings, load, FLOOR)]


def goals(rows: list[Row]) -> list[Goal]:
    def goal(row: Row, what: str, key: str, bound: float) -> Goal:
        return at_most(f"{row['rooms']} rooms: {what}", row, key, bound)

    ours = sorted((row for row in rows if row["server"] == ROOMWIRE), key=lambda row: row["rooms"])
    return [
        *(goal(row, "CPU against the baseline", "cpu_ratio", 0.5) for row in ours),
        goal(ours[0], "kB/s to each client", "kb_per_client_s", 30),
        goal(ours[0], "MiB of the six services", "pss_mib", 60),
        goal(ours[-1], "ms from input to effect, p99", "input_p99_ms", PERIOD_MS + 15),
    ]
