"""Where things are, and how the tests wait."""

import asyncio
import atexit
import contextlib
import inspect
import os
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BIN = Path(os.environ.get("ROOMWIRE_BIN", ROOT / "build/bin")).resolve()
SERVICES = ("room", "timer", "spawn-pool", "terrain-gen", "event-router", "gateway")
# Generous, since a busy machine is no failure. A test that passes never waits this long.
TIMEOUT_S = 30

_reservations = contextlib.ExitStack()
atexit.register(_reservations.close)


def free_port() -> int:
    """A port that the kernel gives to nobody else while this process lives.

    It stays bound, so connections are refused until a server with SO_REUSEADDR listens on it.
    """
    holder = _reservations.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def environment(**extra):
    """This process's environment, without the developer's own Roomwire settings.

    A busy machine is no failure, so no join is refused for load unless a test asks for that.
    """
    extra = {"ROOMWIRE_MAX_LOAD_PERCENT": 0} | extra
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ROOMWIRE_")}
    return kept | {name: str(value) for name, value in extra.items()}


async def eventually(condition, what, timeout_s=TIMEOUT_S):
    """Polls a plain or async function, and returns its first true value."""
    deadline = time.monotonic() + timeout_s
    while True:
        value = condition()
        if inspect.isawaitable(value):
            value = await value
        if value:
            return value
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout_s} s for {what}")
        await asyncio.sleep(0.025)


async def run(*command, check=True, env=None, timeout_s=120):
    """Runs a command to its end, while the test's clients go on reading."""
    result = await asyncio.to_thread(
        subprocess.run,
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=env or environment(),
        timeout=timeout_s,
    )
    if check and result.returncode:
        raise RuntimeError(f"{result.args} exited with {result.returncode}:\n{result.stderr}")
    return result
