"""Full spawn cycles a second in one room, with a pool and without. spawn.c does the measuring."""

import json
import subprocess
from pathlib import Path

from measure import BenchError, Row, Settings

GAME = Path(__file__).with_name("games") / "spawn"


def run(settings: Settings) -> list[Row]:
    done = subprocess.run(
        [settings.program("bench-spawn"), GAME], capture_output=True, text=True, timeout=600
    )
    if done.returncode != 0:
        raise BenchError(f"exit status {done.returncode}: {done.stderr.strip()}")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    return [row | {"speedup": row["pooled_per_s"] / row["unpooled_per_s"]} for row in rows]
