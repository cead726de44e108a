"""The arena's game at any size, as a pack for Roomwire."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from harness.games import PlainDumper, load

GAME = "arena"
PERIOD_MS = 50


@dataclass(frozen=True)
class Workload:
    """The defaults are those of examples/arena. Counts are for each room."""

    rooms: int
    clients: int = 20
    entities: int = 200
    side_m: int = 500
    interest_m: int = 0

    def __str__(self) -> str:
        return f"{self.rooms} rooms of {self.entities} entities and {self.clients} clients"

    def pack(self) -> dict[str, Any]:
        pack: dict[str, Any] = load(GAME)
        kind, half_m = pack["rooms"][GAME], self.side_m // 2
        kind |= {"seats": str(self.clients), "interest": str(self.interest_m)}
        # The drones' placement is an alias of the player's, and so are their behaviours.
        kind["player"]["spread"] = [str(half_m), "0", str(half_m)]
        kind["objects"][0]["count"] = str(self.entities - self.clients)
        # One entity of a room loses a hit point in each tick.
        pack["prefabs"]["drone"]["behaviours"]["cycle"]["every"] = f"{self.entities * PERIOD_MS}ms"
        return pack


def write_pack(folder: Path, pack: dict[str, Any], scripts: dict[str, str]) -> None:
    (folder / "scripts").mkdir(parents=True)
    (folder / "game.yaml").write_text(yaml.dump(pack, Dumper=PlainDumper, sort_keys=False))
    for name, source in scripts.items():
        (folder / f"scripts/{name}.lua").write_text(source)
