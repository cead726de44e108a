"""Builds and runs every test, and ends with one line that counts them all.

Usage: run_tests.py [PART]... It needs only the standard library, since one of its steps makes the
virtual environment. A step that fails without naming a failed test counts as one failure.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import fuzz

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
REPORTS = BUILD / "reports"
COMPOSE_PACKAGE = "docker-compose=5.5.1"
# With the override, so that the proxy's image is built too.
COMPOSE_FILES = ("--file", "docker-compose.yml", "--file", "deploy/compose.gateways.yml")
APT_GROUPS = (
    "build",
    "plugins",
    "redis",
    "unit",
    "fuzz",
    "node",
    "browser",
    "package",
    "proxy",
    "base",
)
#: By kind of stack. The integration tests mostly wait, so there may be more than there are cores.
WORKERS = {"local": 5, "compose": 4}
CHECK_TOTALS = re.compile(r"^\d+%: Checks: (\d+), Failures: (\d+), Errors: (\d+)$", re.M)


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    notes: list[str] = field(default_factory=list)

    def fail(self, what: str, count: int = 1) -> None:
        self.failed += count
        self.notes.append(f"FAILED: {what}")

    def skip(self, what: str) -> None:
        self.skipped += 1
        self.notes.append(f"SKIPPED: {what}")

    def add(self, what: str, status: int, passed: int, failed: int, skipped: int = 0) -> None:
        """Takes a runner's counts, and believes them only if its exit status agrees."""
        self.passed += passed
        self.skipped += skipped
        if failed:
            self.fail(what, failed)
        elif status != 0:
            self.fail(f"{what} ended with status {status}")
        elif passed == 0:
            self.fail(f"{what} passed no test")

    def line(self) -> str:
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        return f"{self.passed} passed, {self.failed} failed{skipped}"


def step(tally: Tally, *command: str) -> bool:
    """Runs what tests depend on. Its output is shown only if it fails."""
    print(f"$ {shlex.join(command)}\n", end="")  # Whole, beside other threads.
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        print(done.stdout)
        tally.fail(shlex.join(command))
    return done.returncode == 0


def answers(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=300).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def run_check_program(tally: Tally, program: Path) -> None:
    what = os.path.relpath(program)
    try:
        done = subprocess.run(
            [program],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env=os.environ | {"CK_VERBOSITY": "normal"},
        )
    except OSError as error:
        tally.fail(f"{what}: {error.strerror}")
        return
    totals = CHECK_TOTALS.findall(done.stdout)
    run, failures, errors = map(int, totals[-1]) if totals else (0, 0, 0)
    if done.returncode != 0 or not totals:
        print(done.stdout)
    print(f"{what}: {run - failures - errors} of {run}\n", end="")  # Whole, beside other threads.
    tally.add(what, done.returncode, run - failures - errors, failures + errors)


def run_unit_programs(tally: Tally, programs: Path) -> None:
    # The sources say what must exist, so that a missing program fails and a stale one is ignored.
    areas = [each for each in (ROOT / "tests/unit").iterdir() if each.is_dir()]
    areas.remove(ROOT / "tests/unit/support")
    # The largest start first, so that no core is left with a long one at the end.
    areas.sort(key=lambda area: (-len(list(area.iterdir())), area.name))

    def run(area: Path) -> Tally:
        own = Tally()
        run_check_program(own, programs / f"unit-{area.name}")
        return own

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:  # A test may take 1 GiB.
        for own in pool.map(run, areas):
            tally.passed += own.passed
            tally.failed += own.failed
            tally.notes += own.notes


def run_pytest(tally: Tally, name: str, arguments: list[str], **environment: str) -> None:
    report = REPORTS / f"{name}.xml"
    report.unlink(missing_ok=True)
    status = subprocess.call(
        [BUILD / "venv/bin/python", "-m", "pytest", "-q", f"--junitxml={report}", *arguments],
        env=os.environ | environment,
    )
    add_report(tally, f"pytest ({name})", status, report)


def add_report(tally: Tally, what: str, status: int, report: Path) -> None:
    """Counts the cases of a JUnit report."""
    passed = failed = skipped = 0
    for case in ElementTree.parse(report).iter("testcase") if report.exists() else []:
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:
            failed += 1
        elif "skipped" in tags:
            skipped += 1
        else:
            passed += 1
    tally.add(what, status, passed, failed, skipped)


def run_node(tally: Tally, name: str, files: list[str]) -> None:
    report = REPORTS / f"{name}.xml"
    report.unlink(missing_ok=True)
    REPORTS.mkdir(parents=True, exist_ok=True)
    command = ["node", "--test"]
    for reporter, destination in (("dot", "stdout"), ("junit", report)):
        command += [f"--test-reporter={reporter}", f"--test-reporter-destination={destination}"]
    add_report(tally, f"node ({name})", subprocess.call([*command, *files]), report)


def run_integration(tally: Tally, name: str, stack: str, **environment: str) -> None:
    if not step(tally, "tools/apt-install.sh", "node"):  # for the JavaScript library's tests
        return
    extra = shlex.split(os.environ.get("PYTEST_ARGS", ""))
    suite = ["tests/integration", "--stack", stack, "--numprocesses", str(WORKERS[stack])]
    run_pytest(tally, name, [*suite, *extra], **environment)


def find_compose() -> list[str] | None:
    """The command that is asked for, else the pinned Compose, else any that is present."""
    if asked := os.environ.get("ROOMWIRE_COMPOSE"):
        return shlex.split(asked)
    pinned = subprocess.run(
        ["tools/conda-install.sh", COMPOSE_PACKAGE], stdout=subprocess.PIPE, text=True
    )
    choices = [["docker", "compose"], ["docker-compose"]]
    if pinned.returncode == 0:
        choices.insert(0, [f"{pinned.stdout.strip()}/docker-compose"])
    return next((command for command in choices if answers(*command, "version")), None)


def have_base_image(tally: Tally) -> bool:
    image = os.environ.get("ROOMWIRE_BASE", "debian:bookworm-slim")
    return (
        answers("docker", "image", "inspect", image)
        or answers("docker", "pull", image)
        or step(tally, "deploy/make-base.sh")
    )


def part_unit(tally: Tally) -> None:
    if step(tally, "make", "build-tests"):
        run_unit_programs(tally, BUILD / "bin")


def part_unit_asan(tally: Tally) -> None:
    if step(tally, "make", "build-asan"):
        run_unit_programs(tally, BUILD / "asan/bin")


def part_sim(tally: Tally) -> None:
    if step(tally, "make", "build-tests", "build-asan", "python"):
        run_pytest(tally, "sim", ["tests/sim"])


def part_fuzz(tally: Tally) -> None:
    if not step(tally, "make", "build-fuzz"):
        return
    names = fuzz.targets()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, outcome in zip(names, pool.map(fuzz.run, names), strict=True):
            print(outcome.report)
            tally.add(f"fuzz-{name}", 0, int(outcome.clean), int(not outcome.clean))


def part_tools(tally: Tally) -> None:
    if step(tally, "tools/apt-install.sh", "build") and step(tally, "make", "python"):
        run_pytest(tally, "tools", ["tests/tools"])


def part_web(tally: Tally) -> None:
    if step(tally, "tools/apt-install.sh", "build", "node") and step(tally, "make", "python"):
        run_node(tally, "web", sorted(map(str, Path("tests/web").glob("*.test.mjs"))))


def part_browser(tally: Tally) -> None:
    if step(tally, "tools/apt-install.sh", "browser") and step(tally, "make", "build", "python"):
        # One at a time, since drawing in software takes every core.
        extra = shlex.split(os.environ.get("PYTEST_ARGS", ""))
        run_pytest(tally, "browser", ["tests/browser", *extra], ROOMWIRE_BIN=str(BUILD / "bin"))


def part_local(tally: Tally) -> None:
    if step(tally, "make", "build-integration", "python"):
        run_integration(tally, "local", "local", ROOMWIRE_BIN=str(BUILD / "bin"))


def part_compat(tally: Tally) -> None:
    if step(tally, "make", "build", "python"):
        suite = ["tests/compat", "--numprocesses", "2"]
        run_pytest(tally, "compat", suite, ROOMWIRE_BIN=str(BUILD / "bin"))


def part_local_asan(tally: Tally) -> None:
    if not step(tally, "make", "build-asan", "python"):
        return
    # A service that dies is restarted, and a test may never notice. Its report stays behind.
    found = REPORTS / "sanitizers"
    shutil.rmtree(found, ignore_errors=True)
    found.mkdir(parents=True)
    options = f"log_path={found}/report"
    run_integration(
        tally,
        "local-asan",
        "local",
        ROOMWIRE_BIN=str(BUILD / "asan/bin"),
        ASAN_OPTIONS=options,
        UBSAN_OPTIONS=f"{options}:print_stacktrace=1",
    )
    for report in sorted(found.iterdir()):
        print(report.read_text(errors="replace"))
        tally.fail(f"a sanitizer wrote {os.path.relpath(report)}")


def build_images(tally: Tally) -> list[str] | None:
    """Gives the Compose command, once its images are built."""
    if not answers("docker", "info"):
        tally.skip("the tests on Compose, because no Docker engine answers")
    elif not (compose := find_compose()):
        tally.skip("the tests on Compose, because there is no Compose: install docker-compose")
    elif have_base_image(tally) and step(tally, *compose, *COMPOSE_FILES, "build"):
        return compose
    return None


def part_compose(tally: Tally) -> None:
    if (compose := build_images(tally)) and step(tally, "make", "build-integration", "python"):
        run_integration(
            tally,
            "compose",
            "compose",
            ROOMWIRE_BIN=str(BUILD / "bin"),
            ROOMWIRE_COMPOSE=shlex.join(compose),
        )


def part_chaos(tally: Tally) -> None:
    if (compose := build_images(tally)) and step(tally, "make", "build", "python"):
        run_pytest(
            tally,
            "chaos",
            ["tests/chaos", *shlex.split(os.environ.get("PYTEST_ARGS", ""))],
            ROOMWIRE_BIN=str(BUILD / "bin"),
            ROOMWIRE_COMPOSE=shlex.join(compose),
        )


def build_ahead(tally: Tally) -> list[threading.Thread]:
    """Uses the time that the first parts spend waiting, for the builds that the later ones need.

    The outcome does not count: those parts build again, and meet any failure themselves.
    """
    # All at once and first, so that two threads never run apt together.
    step(tally, "tools/apt-install.sh", *APT_GROUPS)
    threads = [
        threading.Thread(target=build_images, args=(Tally(),), daemon=True),
        threading.Thread(target=step, args=(Tally(), "nice", "-n19", "make", "build-asan")),
    ]
    for thread in threads:
        thread.start()
    return threads


PARTS: dict[str, Callable[[Tally], None]] = {
    "unit": part_unit,
    "fuzz": part_fuzz,
    "tools": part_tools,
    "web": part_web,
    "compat": part_compat,
    "local": part_local,
    # From here on `build_ahead` has ended. Chromium needs that too, since it drops its requests
    # whenever a container's network interface comes or goes.
    "unit-asan": part_unit_asan,
    "sim": part_sim,
    "local-asan": part_local_asan,
    "browser": part_browser,
    "compose": part_compose,
    "chaos": part_chaos,
}


def main() -> int:
    names = sys.argv[1:] or list(PARTS)
    without = os.environ.get("WITHOUT", "").split()
    if unknown := [name for name in names + without if name not in PARTS]:
        print(f"No part is named {unknown[0]}. There are: {' '.join(PARTS)}", file=sys.stderr)
        return 2
    os.chdir(ROOT)
    tally = Tally()
    ahead = build_ahead(tally) if not sys.argv[1:] and not without else []
    for name in names:
        if name in without:
            tally.skip(f"{name}, as WITHOUT asks")
            continue
        print(f"== {name}")
        started = time.monotonic()
        if name == "unit-asan":
            for thread in ahead:
                thread.join()
        PARTS[name](tally)
        print(f"== {name} took {time.monotonic() - started:.0f} s\n")
    print(*tally.notes, tally.line(), sep="\n")
    return 1 if tally.failed else 0


if __name__ == "__main__":
    sys.exit(main())
