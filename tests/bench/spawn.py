"""Full spawn cycles a second in one room, with a pool and without. spawn.c does the measuring."""

import json
from pathlib import Path

from measure import Row, Settings, output_of

GAME = Path(__file__).with_name("games") / "spawn"


def run(settings: Settings) -> list[Row]:
    printed = output_of(settings.program("bench-spawn"), GAME)
    rows = [json.loads(line) for line in printed.splitlines()]
    return [row | {"speedup": row["pooled_per_s"] / row["unpooled_per_s"]} for row in rows]
