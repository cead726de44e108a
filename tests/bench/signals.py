"""Signals a second through ten nodes, beside a plain evaluator. signals.c does the measuring."""

import json

from measure import Row, Settings, output_of


def run(settings: Settings) -> list[Row]:
    printed = output_of(settings.program("bench-signals"))
    rows = [json.loads(line) for line in printed.splitlines()]
    return [row | {"speedup": row["signals_per_s"] / row["reference_per_s"]} for row in rows]
