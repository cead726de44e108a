"""The stack as `roomwire up` runs it."""

import os
import shlex
import shutil
import signal
from pathlib import Path

from .programs import Program, Service
from .stack import Stack
from .system import BIN, environment, eventually


def parent_of(pid):
    """None for a process that has ended, even if nobody has reaped it."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return None
    return None if state == "Z" else int(parent)


def write_redis_wrapper(script, hold):
    """`up` restarts Redis at once. This one then waits for as long as the file `hold` exists."""
    script.write_text(
        "#!/bin/sh\n"
        f"while [ -e {shlex.quote(str(hold))} ]; do sleep 0.02; done\n"
        f'exec {shlex.quote(shutil.which("redis-server"))} "$@"\n'
    )
    script.chmod(0o755)


class LocalStack(Stack):
    def __init__(self, folder, games, scale=None, **options):
        super().__init__(folder, games, scale, **options)
        self.supervisor = None
        self._redis_hold = folder / "hold-redis"
        write_redis_wrapper(folder / "redis-server", self._redis_hold)
        path = f"{folder}:{os.environ['PATH']}"
        self._env = environment(**self.settings, PATH=path)
        if self.several_gateways:
            self._env["ROOMWIRE_SHARE_PORT"] = "true"
        # `up` has fixed counts, so `scale` adds processes beside it. Nothing restarts those.
        self._extras = {service: [] for service in self.counts}

    async def down(self):
        for extras in self._extras.values():
            while extras:
                await extras.pop().stop()
        if self.supervisor:
            await self.supervisor.stop()

    async def destroy(self):
        await self.down()

    async def kill_redis(self):
        await self._end_redis(signal.SIGKILL)

    async def stop_redis(self):
        self._redis_hold.touch()
        await self._end_redis(signal.SIGTERM)

    async def start_redis(self):
        mark = self.logs.mark()
        self._redis_hold.unlink()
        await self.logs.wait("redis_started", since=mark)

    async def _end_redis(self, number):
        pid = self._redis_record()["redis_pid"]
        assert self._is_ours(pid), "Redis is not running"
        os.kill(pid, number)
        await eventually(lambda: not self._is_ours(pid), "the end of Redis")

    def _redis_record(self):
        return self.logs.find("redis_started")[-1]

    def _is_ours(self, pid):
        return parent_of(pid) in (os.getpid(), self.supervisor.process.pid)

    def _check_running(self):
        assert self.supervisor.running, f"`roomwire up` ended: {self.supervisor.errors.digest()}"

    async def _start(self):
        command = [BIN / "roomwire", "up", "--port", self.port, "--data", self.folder / "data"]
        for game in sorted(self.games.iterdir()):
            command += ["--game", game]
        for service, count in self.counts.items():
            command += ["--scale", f"{service}={count}"] if count != 1 else []
        self.supervisor = Program(*command, logs=self.logs, env=self._env)

    async def _scale(self, counts):
        for service, extras in self._extras.items():
            wanted = len(extras) + counts[service] - self.counts[service]
            assert wanted >= 0, "a local stack cannot go below the count that it started with"
            flags = self.service_flags()
            if service == "gateway":
                flags += ["--port", self.port, "--games", self.games, "--allow-guests"]
            while len(extras) < wanted:
                extras.append(Service(service, *flags, logs=self.logs, env=self._env))
            while len(extras) > wanted:
                await extras.pop().stop()

    async def _living(self):
        return [each for each in self._started() if self._is_ours(each.pid)]

    async def _signal(self, instance, number):
        assert self._is_ours(instance.pid), f"{instance} is not running"
        os.kill(instance.pid, number)

    async def redis_address(self):
        return self._redis_record()["address"]

    async def secret(self, name):
        return (self.folder / "data" / name).read_text().strip()

    def redis_flags(self):
        password_file = self.folder / "data/redis-password"
        return ["--redis", self._redis_record()["address"], "--redis-password-file", password_file]

    def service_flags(self):
        """What a service needs to join this stack."""
        return [*self.redis_flags(), "--secret-file", self.folder / "data/secret"]
