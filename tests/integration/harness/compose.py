"""The stack as docker-compose.yml runs it, from images that are already built."""

import json
import os
import secrets
import shlex
import signal
import subprocess
import threading
import warnings
from collections import Counter
from datetime import datetime

from .stack import Stack
from .system import ROOT, SERVICES, environment, eventually, run

COMPOSE_FILE = ROOT / "docker-compose.yml"
GATEWAYS_FILE = ROOT / "deploy/compose.gateways.yml"
SERVICE_LABEL = "com.docker.compose.service"
REDIS_PORT = 6379


def compose_command():
    return shlex.split(os.environ.get("ROOMWIRE_COMPOSE", "docker compose"))


async def inspect(ids):
    if not ids:
        return []
    # A container that has been removed is left out, with an exit status of 1.
    return json.loads((await run("docker", "container", "inspect", *ids, check=False)).stdout)


class Follower:
    """Feeds a container's log to a Logs, from its first line and across its restarts."""

    def __init__(self, container, logs):
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(container, logs), daemon=True)
        self._thread.start()

    def stop(self):
        """For after the container has stopped."""
        self._stopping.set()
        self._thread.join(10)

    def _run(self, container, logs):
        # `docker logs --follow` ends when its container does, so it is run again and again.
        # It may repeat a few lines or lose old ones as the log rotates, so a line's number says
        # nothing about whether it is new.
        seen = Counter()
        command = ["docker", "logs", "--follow", container]
        while True:
            this_time = Counter()
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, errors="replace"
            ) as process:
                for line in process.stdout:
                    this_time[line] += 1
                    if this_time[line] > seen[line]:
                        seen[line] += 1
                        logs.add(line, container)
            if process.returncode or self._stopping.wait(0.1):
                return


class ComposeStack(Stack):
    def __init__(self, folder, games, scale=None, **options):
        super().__init__(folder, games, scale, **options)
        self.project = f"roomwire-test-{secrets.token_hex(4)}"
        self._followers = {}
        self._redis_host = None
        self._env = environment(**self.settings, ROOMWIRE_PORT=self.port, ROOMWIRE_GAMES=games)

    async def compose(self, *arguments):
        project = ["--file", COMPOSE_FILE, "--project-name", self.project]
        project += ["--file", GATEWAYS_FILE] if self.several_gateways else []
        return await run(*compose_command(), *project, *arguments, env=self._env, timeout_s=240)

    async def containers(self, service=None):
        """What `docker inspect` says of each container, running or not."""
        return await inspect(await self._ids("--all", service=service))

    def living_in(self, containers):
        """The instances that run in these, as `containers` gave them, oldest first."""
        # A container runs again before its new `started` is read, and the old one is then still
        # the newest. StartedAt cannot tell them apart, since the engine may stamp it late.
        last_end = {
            each["Id"]: datetime.fromisoformat(each["State"]["FinishedAt"])
            for each in containers
            if each["State"]["Status"] == "running"
        }

        def is_current(record):
            end = last_end.get(record.source)
            return end and datetime.fromisoformat(record["ts"]) > end

        return self._started(where=is_current)

    async def down(self):
        await self._down()

    async def destroy(self):
        await self._down("--volumes", "--timeout", 0)
        self._redis_password = None

    async def kill_redis(self):
        info = dict(line.partition(":")[::2] for line in (await self.redis("INFO")).splitlines())
        (container,) = await self._ids(service="redis")
        await self._signal_inside(container, info["process_id"], signal.SIGKILL)
        self._redis_host = None

    async def stop_redis(self):
        await run("docker", "stop", *await self._ids(service="redis"))
        self._redis_host = None

    async def start_redis(self):
        await run("docker", "start", *await self._ids("--all", service="redis"))
        self._redis_host = None

    async def _down(self, *options):
        try:
            await self.compose("down", "--remove-orphans", *options)
        except RuntimeError as error:
            # The engine can miscount a network's endpoints, and then keeps it though it is empty.
            if "has active endpoints" not in str(error) or await self._ids("--all"):
                raise
            warnings.warn(f"Docker keeps an empty network of {self.project}", stacklevel=1)
        self._redis_host = None
        while self._followers:
            self._followers.popitem()[1].stop()

    async def _ids(self, *options, service=None):
        filters = ["--filter", f"label=com.docker.compose.project={self.project}"]
        filters += ["--filter", f"label={SERVICE_LABEL}={service}"] if service else []
        listed = await run("docker", "ps", "--quiet", "--no-trunc", *filters, *options)
        return listed.stdout.split()

    async def _apply(self, counts):
        scales = [f"--scale={service}={count}" for service, count in counts.items()]
        try:
            await self.compose("up", "--detach", "--no-build", *scales)
        finally:
            for container in await self.containers():
                is_service = container["Config"]["Labels"][SERVICE_LABEL] in SERVICES
                if is_service and container["Id"] not in self._followers:
                    self._followers[container["Id"]] = Follower(container["Id"], self.logs)

    def _check_running(self):
        assert self._followers, "Compose started no container"

    async def _start(self):
        await self._apply(self.counts)

    async def _scale(self, counts):
        await self._apply(counts)

    async def _living(self):
        return self.living_in(await inspect(self._followers))

    async def _signal(self, instance, number):
        await self._signal_inside(instance.container, instance.pid, number)

    async def _signal_inside(self, container, pid, number):
        # `docker kill` counts as a stop by hand, after which no restart policy applies.
        result = await run(
            "docker", "exec", container, "sh", "-c", f"kill -{int(number)} {pid}", check=False
        )
        # The shell may be taken down with its container.
        assert result.returncode in (0, 128 + signal.SIGKILL), result.stderr

    async def secret(self, name):
        for container in await self._ids(service="redis"):
            read = await run("docker", "exec", container, "cat", f"/secrets/{name}", check=False)
            if read.returncode == 0:
                return read.stdout.strip()
        raise LookupError(name)

    async def redis_address(self):
        # Redis is not published, but the engine's host can reach it on the project's own network.
        async def host():
            for container in await self.containers("redis"):
                for network in container["NetworkSettings"]["Networks"].values():
                    return network["IPAddress"]
            return None

        self._redis_host = self._redis_host or await eventually(host, "Redis's container")
        return self._redis_host, REDIS_PORT
