"""Runs benchmarks, prints their figures, and records them in build/bench.json."""

import argparse
import json
import os
import platform
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import arena
import checkpoints
import deadlines
import editor
import failover
import jobs
import loading
import noise
import signals
import spawn
import teleport
import wiring
import workers
from measure import ROOT, BenchError, Row, Settings
from stacks import KINDS

BENCHMARKS: dict[str, Callable[[Settings], list[Row]]] = {
    "deadlines": deadlines.run,
    "jobs": jobs.run,
    "spawn": spawn.run,
    "noise": noise.run,
    "signals": signals.run,
    "teleport": teleport.run,
    "workers": workers.run,
    "wiring": wiring.run,
    "failover": failover.run,
    "redis": checkpoints.run,
    "loading": loading.run,
    "editor": editor.run,
    "arena": arena.run,
}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)} (all)")
    add("--runs", type=positive, default=3, help="arena, loading, editor: runs of each side (3)")
    add("--seconds", type=positive, default=6, help="the measured time in a run (6)")
    add("--rooms", type=positive, action="append", help="arena: repeatable (10 and 50)")
    add("--stack", choices=KINDS, default="local", help="for jobs, teleport and failover (local)")
    add("--output", type=Path, default=ROOT / "build/bench.json", help="(build/bench.json)")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark {name!r}; choose from {', '.join(BENCHMARKS)}")
    return arguments


def table(rows: list[Row]) -> str:
    """One column for each key, with text on the left and numbers on the right."""
    columns = []
    for key in dict.fromkeys(key for row in rows for key in row):
        values = [row.get(key, "") for row in rows]
        cells = [key, *(f"{v:.3f}" if isinstance(v, float) else str(v) for v in values)]
        align = str.ljust if all(isinstance(v, str) for v in values) else str.rjust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def describe_machine() -> Row:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return {
        "cpu": next(models, platform.machine()),
        "cores": len(os.sched_getaffinity(0)),
        "kernel": platform.release(),
        "load_before": os.getloadavg()[0],
    }


def main() -> int:
    arguments = parse_arguments()
    settings = Settings(
        programs=Path(os.environ.get("ROOMWIRE_BIN", ROOT / "build/bin")),
        stack=arguments.stack,
        runs=arguments.runs,
        seconds=arguments.seconds,
        rooms=arguments.rooms or [10, 50],
    )
    results = {"machine": [describe_machine()]}
    print(table(results["machine"]))
    status = 0
    for name in arguments.names or BENCHMARKS:
        print(f"\n{name}", flush=True)
        try:
            results[name] = BENCHMARKS[name](settings)
        except (BenchError, OSError, subprocess.TimeoutExpired) as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            status = 1
        else:
            print(table(results[name]))
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    arguments.output.write_text(json.dumps(results, indent=2) + "\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
