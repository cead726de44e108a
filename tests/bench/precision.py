"""How far the positions that a client of the arena holds are from the server's own.

A script copies each entity's position into a property in every tick. Properties are not rounded to
the room's precision, so each update brings the truth along with what it is compared to.
"""

import asyncio
import math
import statistics

from goals import Goal, at_most
from measure import WAIT_S, Row, Settings, two_cores
from roomwire_client import Client, Vec3
from servers import stack
from workload import GAME, PERIOD_MS, Workload

SCRIPT = "return { tick = function(self) self.truth = self.position end }\n"


async def watch(url: str, updates: int) -> list[float]:
    """The error of each entity in each update, in metres."""
    errors = []
    async with Client(url) as client:
        room = await client.join(GAME, GAME)
        for _ in range(updates):
            seen = room.tick
            await client.until(lambda seen=seen: room.tick > seen, WAIT_S)  # type: ignore[misc]
            for entity in room.of_prefab("drone"):
                truth = entity["truth"]
                assert isinstance(truth, Vec3)
                errors.append(math.dist(entity.position, truth))
    return errors


def run(settings: Settings) -> list[Row]:
    pack = Workload(1).pack()
    pack["prefabs"]["drone"]["script"] = "truth"
    pack["prefabs"]["drone"]["properties"]["truth"] = "vec3"
    with stack(settings, pack, two_cores()[:1], {"truth": SCRIPT}) as server:
        errors = asyncio.run(watch(server.url, settings.seconds * 1000 // PERIOD_MS))
    mean_cm, max_cm = 100 * statistics.mean(errors), 100 * max(errors)
    return [{"positions": len(errors), "mean_error_cm": mean_cm, "max_error_cm": max_cm}]


def goals(rows: list[Row]) -> list[Goal]:
    return [at_most("cm from a client's position to the server's", rows[0], "max_error_cm", 1)]
