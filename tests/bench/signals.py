"""Signals a second through ten nodes, beside a plain evaluator. signals.c does the measuring."""

import json
import subprocess

from measure import BenchError, Row, Settings


def run(settings: Settings) -> list[Row]:
    done = subprocess.run(
        [settings.program("bench-signals")], capture_output=True, text=True, timeout=600
    )
    if done.returncode != 0:
        raise BenchError(f"exit status {done.returncode}: {done.stderr.strip()}")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    return [row | {"speedup": row["signals_per_s"] / row["reference_per_s"]} for row in rows]
