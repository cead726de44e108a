"""Runs benchmarks, prints their figures and goals, and writes build/bench.json and bench.svg."""

import argparse
import json
import os
import platform
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import arena
import capacity
import chart
import checkpoints
import deadlines
import dense
import editor
import failover
import hibernation
import jobs
import loading
import noise
import overload
import precision
import scaling
import signals
import spawn
import teleport
import wiring
import workers
import world
from goals import Goal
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
    "precision": precision.run,
    "dense": dense.run,
    "scaling": scaling.run,
    "world": world.run,
    "hibernation": hibernation.run,
    "capacity": capacity.run,
    "overload": overload.run,
}
#: How the benchmarks of rooms judge their rows.
GOALS: dict[str, Callable[[list[Row]], list[Goal]]] = {
    "arena": arena.goals,
    "precision": precision.goals,
    "dense": dense.goals,
    "scaling": scaling.goals,
    "world": world.goals,
    "hibernation": hibernation.goals,
    "overload": overload.goals,
}
GROUPS = {"rooms": [*GOALS, "capacity"]}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    choices = ", ".join([*BENCHMARKS, *GROUPS])
    add("names", nargs="*", metavar="NAME", help=f"of {choices} (all)")
    add("--runs", type=positive, default=3, help="runs of each side of a comparison (3)")
    add("--seconds", type=positive, default=6, help="the measured time in a run (6)")
    add("--rooms", type=positive, action="append", help="arena: repeatable (10 and 50)")
    add("--shrink", type=positive, default=1, help="rooms: divides sizes, for a trial (1)")
    add("--stack", choices=KINDS, default="local", help="for jobs, teleport and failover (local)")
    add("--output", type=Path, default=ROOT / "build/bench.json", help="(build/bench.json)")
    arguments = parser.parse_args()
    arguments.names = [each for name in arguments.names for each in GROUPS.get(name, [name])]
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark {name!r}; choose from {choices}")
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
        shrink=arguments.shrink,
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
    goals = [goal for name in GOALS if name in results for goal in GOALS[name](results[name])]
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    if goals:
        results["goals"] = [goal.row() for goal in goals]
        print(f"\ngoals\n{table(results['goals'])}")
        compared = [*results.get("arena", []), *results.get("dense", [])]
        arguments.output.with_suffix(".svg").write_text(chart.draw(compared, goals))
    arguments.output.write_text(json.dumps(results, indent=2) + "\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
