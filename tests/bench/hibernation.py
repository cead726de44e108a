"""What a stack costs with nobody playing: with one room, and then ever more, hibernating."""

import sys
import time

from goals import Goal
from measure import Row, Settings, children, output_of, pss_mib, two_cores
from servers import Server, bots, cpu_figures, cpu_shares, stack
from workload import GAME, Workload

ROOMS = 10_000
BATCH_ROOMS = 250
SUMMARY_S = 5  # a measured time this long takes in every periodic task
SETTLE_S = 5 * SUMMARY_S  # a process trims its heap after four whole quiet periods
#: Pages come and go, so "no memory" needs a margin. This is about 200 bytes a room.
GROWTH_MIB = 2


def hibernated(server: Server) -> int:
    return server.child.stdout.read_bytes().count(b'"room_hibernated"')


def fill(settings: Settings, server: Server, rooms: int) -> None:
    """A bot opens each new room, and leaves it, until that many hibernate."""
    for opened in range(hibernated(server), rooms, BATCH_ROOMS):
        output_of(*bots(settings, server, Workload(min(BATCH_ROOMS, rooms - opened), 1), 0.001))
    server.child.wait_until(lambda: hibernated(server) >= rooms, f"{rooms} rooms to hibernate")


def at_rest(settings: Settings, server: Server) -> Row:
    def memory_mib(part: str) -> float:
        return sum(pss_mib(pid) for pid, name in server.parts.items() if name == part)

    time.sleep(SETTLE_S)
    (redis,) = (pid for pid, name in server.parts.items() if name == "redis")
    server.child.wait_until(lambda: not children(redis), "Redis to finish rewriting")
    time.sleep(1)
    return {
        "hibernating": hibernated(server),
        **cpu_figures(cpu_shares(server.parts, max(settings.seconds, SUMMARY_S))),
        "room_pss_mib": memory_mib("room"),
        "pss_mib": sum(map(pss_mib, server.services)),
        "redis_pss_mib": memory_mib("redis"),
    }


def run(settings: Settings) -> list[Row]:
    """The first room loads the pack. The tenth tells a cost for each room from a fixed one."""
    pack = Workload(1).pack()
    pack["rooms"][GAME]["persistent"] = "true"
    rows = []
    with stack(settings, pack, two_cores()[:1]) as server:
        for rooms in (1, settings.shrunk(ROOMS // 10), settings.shrunk(ROOMS)):
            fill(settings, server, rooms)
            print(f"  rooms hibernating: {rooms}", file=sys.stderr)
            rows.append(at_rest(settings, server))
    return rows


def goals(rows: list[Row]) -> list[Goal]:
    first, last = rows[0], rows[-1]
    growth_mib = float(last["room_pss_mib"]) - float(first["room_pss_mib"])
    what = f"{last['hibernating']} rooms hibernating"
    return [
        Goal(f"{what}: MiB more in the room process", growth_mib, GROWTH_MIB),
        Goal(f"{what}: percent of a core", 100 * float(last["cpu"]), 1),
        Goal("an idle stack: percent of a core", 100 * float(first["cpu"]), 1),
    ]
