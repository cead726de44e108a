"""The timer's job table beside libev's timers. deadlines.c does the measuring."""

import json
import subprocess

from measure import BenchError, Row, Settings


def run(settings: Settings) -> list[Row]:
    done = subprocess.run(
        [settings.program("bench-deadlines")], capture_output=True, text=True, timeout=600
    )
    if done.returncode != 0:
        raise BenchError(f"exit status {done.returncode}: {done.stderr.strip()}")
    result = json.loads(done.stdout)
    queues = {name: figures for name, figures in result.items() if isinstance(figures, dict)}
    rows: list[Row] = [
        {"queue": name, "jobs": result["jobs"], **figures} for name, figures in queues.items()
    ]
    rows[0].update({name: value for name, value in result.items() if name.endswith("_speedup")})
    return rows
