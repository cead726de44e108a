"""What benchmarks share: their settings, child processes, and what those cost."""

import ctypes
import os
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WAIT_S = 60

Row = dict[str, str | int | float]


class BenchError(Exception):
    """A benchmark could not produce a figure worth reporting."""


@dataclass(frozen=True)
class Settings:
    programs: Path
    stack: str
    runs: int
    seconds: int
    rooms: list[int]
    shrink: int

    def shrunk(self, size: int) -> int:
        return max(1, size // self.shrink)

    def program(self, name: str) -> Path:
        path = self.programs / name
        if not path.exists():
            raise BenchError(f"{path} is not built; `make bench` builds it")
        return path


def output_of(*command: str | Path) -> str:
    """Runs a program that does its own measuring, and returns what it printed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        raise BenchError(f"exit status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class Child:
    """A process whose output goes to files, so that it never blocks on a pipe."""

    process: subprocess.Popen[bytes]
    stdout: Path
    stderr: Path

    def failure(self, what: str) -> BenchError:
        said = self.stderr.read_text().strip() or self.stdout.read_text().strip()
        return BenchError(f"{what}: {said[-2000:]}")

    def wait_until(self, condition: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + WAIT_S
        while not condition():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self.failure(f"gave up waiting for {what}")
            time.sleep(0.05)

    def finish(self) -> str:
        """Asks the process to stop, and returns its output if it ends well."""
        self.process.terminate()
        if self.process.wait(WAIT_S) != 0:
            raise self.failure(f"exit status {self.process.returncode}")
        return self.stdout.read_text()


@contextmanager
def spawn(command: Sequence[object], *cores: int) -> Iterator[Child]:
    """Runs a command and all its children on those cores, until the block ends."""
    with tempfile.TemporaryDirectory(prefix="roomwire-bench-") as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        with stdout.open("wb") as out, stderr.open("wb") as err:
            pinned = ["taskset", "--cpu-list", ",".join(map(str, cores)), *map(str, command)]
            process = subprocess.Popen(pinned, stdout=out, stderr=err)
        try:
            yield Child(process, stdout, stderr)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(WAIT_S)
            process.kill()
            process.wait()


def two_cores() -> tuple[int, int]:
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise BenchError("it needs two cores, one for the server and one for the clients")
    return cores[0], cores[1]


def is_ready(port: int) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"http://127.0.0.1:{port}/readyz", timeout=1):
            return True
    except OSError:
        return False


def stat_fields(pid: int) -> list[str]:
    """The fields of /proc/PID/stat after the name: the state is [0]."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def children(parent: int) -> dict[int, str]:
    """The name of the program that each child runs, by process id."""
    found = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int(stat_fields(int(entry.name))[1]) == parent:
                found[int(entry.name)] = (entry / "exe").readlink().name
    return found


def cpu_seconds(pid: int) -> float:
    """User and system time of all threads, and of children that have ended."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise BenchError(f"process {pid} ended during the run")
    children_ticks = sum(map(int, stat_fields(pid)[13:15]))
    return time.clock_gettime(clock.value) + children_ticks / os.sysconf("SC_CLK_TCK")


def pss_mib(pid: int) -> float:
    """Resident memory, with each shared page divided among those who share it."""
    lines = Path(f"/proc/{pid}/smaps").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
