"""Roomwire's own programs, run on this machine."""

import json
import signal
import subprocess

from .logs import Logs
from .system import BIN, TIMEOUT_S, environment, eventually, run


async def roomwire(*arguments, env=None):
    """Runs the command line to its end. The caller judges the exit status."""
    return await run(BIN / "roomwire", *arguments, check=False, env=env)


class Program:
    """A program in the background. Leaving its `async with` block ends it."""

    def __init__(self, *command, logs=None, env=None):
        #: Standard output and standard error.
        self.logs = logs or Logs()
        self.errors = Logs()
        self.process = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env=env or environment(),
        )
        self._readers = [
            self.logs.follow(self.process.stdout),
            self.errors.follow(self.process.stderr),
        ]

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.stop()

    @property
    def running(self):
        return self.process.poll() is None

    async def wait(self, timeout_s=TIMEOUT_S):
        """Returns the exit status, once all the output is read."""

        def done():
            return not self.running and not any(each.is_alive() for each in self._readers)

        await eventually(done, f"the end of {self.process.args}", timeout_s)
        return self.process.returncode

    async def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        self.process.send_signal(signal.SIGCONT)
        try:
            return await self.wait()
        finally:
            self.process.kill()


class Service(Program):
    def __init__(self, name, *arguments, **options):
        super().__init__(BIN / f"roomwire-{name}", *arguments, **options)


class Bots(Program):
    def __init__(self, url, game, *, rooms=1, clients=2, seconds=120, durable=False, prefix=None):
        self._seconds = seconds
        super().__init__(
            *(BIN / "roomwire", "bots", "--json", "--url", url, "--game", game),
            *("--rooms", rooms, "--clients", clients, "--seconds", seconds),
            *(["--durable"] if durable else []),
            *(["--room-prefix", prefix] if prefix else []),
        )

    async def playing(self):
        """Waits until every bot is in its room."""

        def announced():
            assert self.running, f"the bots ended early: {self.errors.digest()}"
            return any("playing" in line for line in self.errors.lines)

        await eventually(announced, "the bots to play")

    async def report(self):
        """Waits for the run to end by itself."""
        await self.wait(self._seconds + TIMEOUT_S)
        assert self.logs.lines, f"the bots gave no report: {self.errors.digest()}"
        return json.loads("\n".join(self.logs.lines))

    async def finish(self):
        """Ends the run now, and returns its report."""
        self.process.send_signal(signal.SIGINT)
        return await self.report()
