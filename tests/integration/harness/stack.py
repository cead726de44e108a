"""What a test may do with a running Roomwire, however it was started."""

import abc
import asyncio
import contextlib
import http.client
import signal
from dataclasses import dataclass

import redis

from .logs import Logs
from .programs import Bots, roomwire
from .system import SERVICES, eventually, free_port

SUMMARY_MS = 500


@dataclass(frozen=True)
class Instance:
    service: str
    #: As in its log records and in Redis.
    id: str
    #: As it sees itself, so inside its container if it has one.
    pid: int
    container: str | None


async def http_status(port, path):
    """The status of a GET on loopback, or None if nothing answers."""

    def get():
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
        try:
            connection.request("GET", path)
            return connection.getresponse().status
        except (OSError, http.client.HTTPException):
            return None
        finally:
            connection.close()

    return await asyncio.to_thread(get)


async def redis_command(address, *command, text=True, password=None):
    """Returns Redis's reply in its plain form, whatever the command."""

    def send():
        options = {"decode_responses": text, "socket_timeout": 5, "protocol": 2}
        options["password"] = password
        if isinstance(address, str):
            connection = redis.UnixDomainSocketConnection(address, **options)
        else:
            connection = redis.Connection(*address, **options)
        try:
            connection.send_command(*command)
            return connection.read_response()
        finally:
            connection.disconnect()

    return await asyncio.to_thread(send)


class Stack(abc.ABC):
    """A process that dies or is ended is started again, as a new instance, by both kinds."""

    def __init__(
        self, folder, games, scale=None, *, several_gateways=False, test_clock=False, settings=None
    ):
        self.folder = folder
        self.games = games
        #: How many instances of each service there should be.
        self.counts = dict.fromkeys(SERVICES, 1) | (scale or {})
        #: Whether the gateway may be scaled. They then share the port, or stand behind the proxy.
        self.several_gateways = several_gateways
        #: What both kinds put in the services' environment.
        self.settings = {"ROOMWIRE_SUMMARY_MS": SUMMARY_MS} | (settings or {})
        self.settings |= {"ROOMWIRE_TEST_CLOCK": 1} if test_clock else {}
        self.port = free_port()
        self.url = f"ws://127.0.0.1:{self.port}"
        #: Of every process, across `down` and `up`.
        self.logs = Logs()
        self._redis_password = None

    # Starting and stopping.

    async def up(self):
        await self._start()
        await self.settled()

    @abc.abstractmethod
    async def down(self):
        """Stops everything gracefully, and keeps Redis's data for the next `up`."""

    @abc.abstractmethod
    async def destroy(self):
        """Leaves nothing behind, whatever state the stack is in."""

    async def settled(self):
        """Waits until each service has its count of instances with leases, and clients can play."""

        async def complete():
            self._check_running()
            try:
                members = set(await self.redis("HKEYS", "rw:members"))
            except (redis.RedisError, LookupError):
                return False
            leased = [each.service for each in await self._living() if each.id in members]
            if any(leased.count(service) != count for service, count in self.counts.items()):
                return False
            return await self.http("/readyz") == 200

        await eventually(complete, f"a ready stack of {self.counts}", 60)

    async def scale(self, service, count):
        await self.scale_to(self.counts | {service: count})

    async def scale_to(self, counts):
        assert self.several_gateways or counts["gateway"] == 1, "this stack is for one gateway"
        await self._scale(counts)
        self.counts = dict(counts)
        await self.settled()

    # Looking and playing.

    async def http(self, path):
        return await http_status(self.port, path)

    async def redis(self, *command, text=True):
        address = await self.redis_address()
        self._redis_password = self._redis_password or await self.secret("redis-password")
        return await redis_command(address, *command, text=text, password=self._redis_password)

    @abc.abstractmethod
    async def redis_address(self):
        """A socket's path, or (host, port). LookupError if it is not known yet."""

    @abc.abstractmethod
    async def secret(self, name):
        """The text of `secret` or `redis-password`. LookupError if it is not there yet."""

    async def redis_hash(self, key):
        """Field names are text, and values are bytes."""
        flat = await self.redis("HGETALL", key, text=False)
        return {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}

    async def admin_token(self):
        return await self.redis("HGET", "rw:secrets", "admin_token")

    async def cli(self, *arguments, status=0):
        """Runs one of `roomwire`'s admin commands against this stack."""
        result = await roomwire(
            *arguments, "--url", self.url, "--admin-token", await self.admin_token()
        )
        assert result.returncode == status, result.stderr
        return result

    def bots(self, game, **options):
        """Starts `roomwire bots`. Use it with `async with`."""
        return Bots(self.url, game, **options)

    async def instances(self, service):
        """Those that are running, oldest first."""
        return [each for each in await self._living() if each.service == service]

    async def owner(self, room):
        """The room process that runs a client's room."""

        # One that has just started may own rooms before its log has been read.
        async def known():
            owner = await self.redis("HGET", f"rw:room:{room.game}/{room.name}", "owner")
            return next((each for each in await self.instances("room") if each.id == owner), None)

        return await eventually(known, f"the owner of {room.game}/{room.name}")

    # Faults.

    async def kill(self, instance):
        await self._end(instance, signal.SIGKILL)

    async def terminate(self, instance):
        await self._end(instance, signal.SIGTERM)

    async def freeze(self, instance):
        await self._signal(instance, signal.SIGSTOP)

    async def thaw(self, instance):
        await self._signal(instance, signal.SIGCONT)

    @contextlib.asynccontextmanager
    async def frozen(self, *instances):
        try:
            for instance in instances:
                await self.freeze(instance)
            yield
        finally:
            for instance in instances:
                await self.thaw(instance)

    async def leases_end(self, *instances):
        async def ended():
            members = await self.redis("HKEYS", "rw:members")
            return not any(instance.id in members for instance in instances)

        await eventually(ended, f"the end of the leases of {instances}")

    @abc.abstractmethod
    async def kill_redis(self):
        """Sends SIGKILL. It comes back by itself."""

    @abc.abstractmethod
    async def stop_redis(self):
        """It stays away until `start_redis`."""

    @abc.abstractmethod
    async def start_redis(self): ...

    async def _end(self, instance, number):
        async def gone():
            return instance not in await self._living()

        await self._signal(instance, number)
        await eventually(gone, f"the end of {instance}")

    def _started(self, where=None):
        return [
            Instance(record["service"], record["instance"], record["pid"], record.source)
            for record in self.logs.find("started", where=where)
            if record["service"] in SERVICES
        ]

    @abc.abstractmethod
    def _check_running(self):
        """Fails if there is no point in waiting for the stack."""

    @abc.abstractmethod
    async def _start(self): ...

    @abc.abstractmethod
    async def _scale(self, counts): ...

    @abc.abstractmethod
    async def _living(self): ...

    @abc.abstractmethod
    async def _signal(self, instance, number): ...
