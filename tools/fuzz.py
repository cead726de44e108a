"""Runs the fuzz targets of tests/fuzz, which `make build-fuzz` has built.

Each starts from the seeds that it makes, and from its past findings in tests/fuzz/findings/NAME.
FUZZ_LOG=1 shows the product's log.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "tests/fuzz"
BUILD = ROOT / "build/fuzz"
# The inputs of a short run, which takes a few seconds.
SHORT_RUNS = {"chunks": 5000, "graphs": 2000, "packs": 400, "frames": 300, "sessions": 60}
SHORT_RUNS_OTHERWISE = 150
STATUS = re.compile(r"^#\d+\s.* cov: (\d+) ", re.M)
EXECUTED = re.compile(r"^stat::number_of_executed_units: (\d+)$", re.M)


@dataclass
class Outcome:
    clean: bool
    report: str


def targets() -> list[str]:
    return sorted(source.stem for source in SOURCES.glob("*.c"))


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def wait(fuzzer: subprocess.Popen[bytes], seconds: int | None) -> float:
    """Gives the CPU time that it used. libFuzzer's own limit is by the wall clock."""
    used = 0.0
    while fuzzer.poll() is None:
        used = cpu_seconds(fuzzer.pid)
        if seconds and used >= seconds:
            fuzzer.send_signal(signal.SIGUSR1)
            fuzzer.wait()
        time.sleep(0.1)
    return used


def run(name: str, seconds: int | None = None) -> Outcome:
    """Without `seconds` it is a short, seeded run. A long one keeps its corpus for the next."""
    program, work = BUILD / f"bin/fuzz-{name}", BUILD / "runs" / name
    seeds = fresh(work / "seeds")
    corpus = work / "corpus" if seconds else fresh(work / "short")
    corpus.mkdir(exist_ok=True)
    command = [str(program), str(corpus), str(seeds), f"-artifact_prefix={work}/"]
    command += ["-timeout=300", "-print_final_stats=1", "-max_len=32768"]
    if (findings := SOURCES / "findings" / name).exists():
        command.append(str(findings))
    if not seconds:
        command += ["-seed=1", f"-runs={SHORT_RUNS.get(name, SHORT_RUNS_OTHERWISE)}"]

    environment = {"UBSAN_OPTIONS": "print_stacktrace=1"} | os.environ
    used = 0.0
    with (work / "log").open("wb") as log:
        seeding = environment | {"FUZZ_WRITE_SEEDS": str(seeds)}
        status = subprocess.call([program], stderr=log, env=seeding)
        if status == 0:
            with subprocess.Popen(command, stderr=log, env=environment) as fuzzer:
                used = wait(fuzzer, seconds)
            status = fuzzer.returncode

    text = (work / "log").read_text(errors="replace")
    edges, executed = STATUS.findall(text), EXECUTED.search(text)
    if status != 0 or not edges or not executed:
        tail = "\n".join(line[:200] for line in text.splitlines()[-100:] if not STATUS.match(line))
        return Outcome(
            False, f"{tail}\n{name}: FAILED. `{os.path.relpath(program)} FILE` runs one input"
        )
    return Outcome(True, f"{name}: {executed[1]} inputs, {edges[-1]} edges, {used:.0f} s of CPU")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, help="of CPU for each target; else a short run")
    parser.add_argument("names", nargs="*", metavar="TARGET", help=" ".join(targets()))
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(targets()):
        parser.error(f"no target is named {min(unknown)}. There are: {' '.join(targets())}")
    clean = True
    for name in arguments.names or targets():
        outcome = run(name, arguments.seconds)
        print(outcome.report, flush=True)
        clean &= outcome.clean
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
