"""The timer's job table beside libev's timers. deadlines.c does the measuring."""

import json

from measure import Row, Settings, output_of


def run(settings: Settings) -> list[Row]:
    printed = output_of(settings.program("bench-deadlines"))
    result = json.loads(printed)
    queues = {name: figures for name, figures in result.items() if isinstance(figures, dict)}
    rows: list[Row] = [
        {"queue": name, "jobs": result["jobs"], **figures} for name, figures in queues.items()
    ]
    rows[0].update({name: value for name, value in result.items() if name.endswith("_speedup")})
    return rows
