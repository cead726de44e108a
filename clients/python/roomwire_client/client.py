"""One player's connection to a gateway."""

import asyncio
import contextlib
import inspect
import math
import random
import re
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar

from google.protobuf.message import DecodeError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from . import commands, values
from .callbacks import Callback, Callbacks, Topic
from .clock import Clock
from .entity import Entity
from .errors import DisconnectedError, NotInRoomError, ProtocolError, ServerError
from .room import Room
from .values import Value
from .wire import client_pb2 as wire
from .wire import schema_pb2, value_pb2

PROTOCOL_VERSION = 1
#: A larger frame from the server closes the socket.
FRAME_BYTES_MAX = 64 << 20
_RESEND_DELAY_S = 0.1
# A room keeps the replies to this many durable commands. Further ones wait their turn here.
_DURABLE_WINDOW = 64
_BACKOFF_FIRST_S, _BACKOFF_MAX_S = 0.1, 3.0
# Refusals that a later attempt may not meet.
_PASSING = ("UNAVAILABLE", "RATE_LIMITED", "GOING_AWAY", "TIMEOUT")

State = Literal["connected", "reconnecting", "closed"]
T = TypeVar("T")
Labels = Mapping[str, str]


@dataclass(frozen=True)
class Pong:
    round_trip_s: float
    #: Since 1970, UTC.
    server_time_us: int


@dataclass(frozen=True)
class Departure:
    """Why the client is in no room. `reason` is a LeftReason without its prefix: "KICKED"."""

    reason: str
    message: str
    result: Value


class Client:
    """Use it as `async with Client(url) as client`, or call `connect` and `close`.

    A task of its own reads the socket and keeps `room` up to date. A refused request raises
    ServerError, and whatever needs a socket that is closed raises DisconnectedError.

    When the socket is lost, the client tries for `reconnect_s` seconds to take back its seat; 0
    leaves that to the caller. A socket that is silent for `timeout_s` counts as lost.
    """

    def __init__(
        self,
        url: str,
        *,
        name: str = "",
        jwt: str | Callable[[], str | Awaitable[str]] = "",
        token: bytes = b"",
        reconnect_s: float = 300,
        timeout_s: float = 10,
    ) -> None:
        self.url = re.sub("^http", "ws", url.strip())
        self.state: State = "closed"
        self.name = name
        #: From your backend, or a function that gives a fresh one before each connection.
        self.jwt = jwt
        #: A guest's. Keep it, and hand it to a later Client to be the same account again.
        self.token = token
        self.account = ""
        #: Set when the server ends this client's stay in a room, and cleared by a join.
        self.departure: Departure | None = None
        #: Why there is no socket, or None while there is one.
        self.disconnected: DisconnectedError | None = DisconnectedError("it was never opened")
        #: The last Error frame, whether or not it answered a request.
        self.last_error: ServerError | None = None
        self._reconnect_s, self._timeout_s = reconnect_s, timeout_s
        self._callbacks = Callbacks()
        self._clock = Clock()
        self._room: Room | None = None
        # Whether this socket has the seat. Until it does, the gateway would reject a command.
        self._seated = False
        self._resumer: asyncio.Task[None] | None = None
        self._commands = commands.Commands()
        self._controls: dict[str, float] = {}
        self._last_input = 0
        self._closed = False
        self._socket: ClientConnection | None = None
        self._reader: asyncio.Task[None] | None = None
        self._resender: asyncio.Task[None] | None = None
        self._listeners: list[Callable[[wire.ServerFrame], None]] = []
        # True for those that wait for an answer, which cannot come on another socket.
        self._waiters: dict[asyncio.Future[Any], bool] = {}
        # An Error names no request, so only one that may be refused is outstanding at a time.
        self._asking = asyncio.Lock()
        self._durable_window = asyncio.Semaphore(_DURABLE_WINDOW)

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def room(self) -> Room:
        if self._room is None:
            raise NotInRoomError(f"the client is in no room: {self.departure or 'it joined none'}")
        return self._room

    def on(self, topic: Topic, callback: Callback) -> Callable[[], object]:
        """Adds a callback for this room and later ones, and returns a function that removes it.

        docs/client-python.md lists the topics and their arguments.
        """
        return self._callbacks.on(topic, callback)

    def server_time(self) -> float:
        """The server's UTC in seconds since 1970. Each connection and `ping` corrects it."""
        return self._clock.now()

    # The connection.

    async def connect(self) -> None:
        """Opens a socket, in place of any other, and says hello."""
        await self._stop_resuming()
        await self._open()
        self._closed = False
        self._set_state("connected")

    async def close(self) -> None:
        """Closes the socket. The room keeps the seat for its grace period; see `leave`."""
        await self._stop_resuming()
        if self._socket:
            await self._socket.close()
        await self.drop()
        self._give_up(DisconnectedError("the client closed it"))

    async def drop(self) -> None:
        """Cuts the socket with no goodbye, as a failing network does."""
        socket, reader = self._socket, self._reader
        self._socket = self._reader = None
        if socket and reader:
            socket.transport.abort()
            await asyncio.shield(reader)

    async def send(self, frame: wire.ClientFrame) -> None:
        """Sends a frame as it is."""
        if self.disconnected or not self._socket:
            raise self.disconnected or DisconnectedError("the client closed it")
        try:
            await self._socket.send(frame.SerializeToString())
        except ConnectionClosed as closed:
            raise DisconnectedError(str(closed), self._fatal_error()) from closed

    async def ping(self) -> Pong:
        sent_s, echo = time.monotonic(), time.monotonic_ns()
        answer = await self._wait(
            lambda frame: frame.pong if frame.pong.echo == echo else None,
            wire.ClientFrame(ping=wire.Ping(echo=echo)),
        )
        received_s = time.monotonic()
        self._clock.sample(sent_s, received_s, answer.server_time_us)
        return Pong(received_s - sent_s, answer.server_time_us)

    # Finding and joining rooms.

    async def games(self) -> list[schema_pb2.Game]:
        await self._connected()
        answer = await self._ask(wire.ClientFrame(list_games=wire.ListGames()), "games")
        return list(answer.games.games)

    async def rooms(
        self, game: str, *, kind: str = "", labels: Labels | None = None
    ) -> list[wire.RoomListing]:
        """Every listed room that has all of `labels`."""
        await self._connected()
        query = wire.ListRooms(game=game.encode(), kind=kind.encode(), labels=_labels(labels))
        found: list[wire.RoomListing] = []
        while True:
            page = (await self._ask(wire.ClientFrame(list_rooms=query), "rooms")).rooms
            found.extend(page.rooms)
            if not page.next:
                return found
            query.after = page.next

    async def join(
        self,
        game: str,
        room: str,
        *,
        create: bool = True,
        kind: str = "",
        labels: Labels | None = None,
        team: str = "",
        spectator: bool = False,
    ) -> Room:
        """Joins a room by name, and creates it if need be, unless `create` is false."""
        mode = wire.JOIN_MODE_UNSPECIFIED if create else wire.JOIN_MODE_EXISTING
        join = wire.Join(mode=mode, labels=_labels(labels), spectator=spectator)
        return await self._join(join, game=game, room=room, kind=kind, team=team)

    async def create(
        self,
        game: str,
        room: str = "",
        *,
        kind: str = "",
        labels: Labels | None = None,
        invite_only: bool = False,
        team: str = "",
        spectator: bool = False,
    ) -> Room:
        """Creates a room, which must not exist, and joins it. With no name, it is given one."""
        join = wire.Join(mode=wire.JOIN_MODE_CREATE, labels=_labels(labels), spectator=spectator)
        join.invite_only = invite_only
        return await self._join(join, game=game, room=room, kind=kind, team=team)

    async def quick_join(
        self, game: str, *, kind: str = "", labels: Labels | None = None, team: str = ""
    ) -> Room:
        """Joins any open room that has all of `labels`, or creates one."""
        join = wire.Join(mode=wire.JOIN_MODE_QUICK, labels=_labels(labels))
        return await self._join(join, game=game, kind=kind, team=team)

    async def join_invite(self, code: str, *, team: str = "", spectator: bool = False) -> Room:
        join = wire.Join(mode=wire.JOIN_MODE_INVITE, spectator=spectator)
        return await self._join(join, key=code, team=team)

    async def resume(self, resume_token: bytes | None = None) -> Room:
        """Takes back a seat, by default the last one, and first reconnects if the socket is lost.

        Unanswered durable commands are sent again, and their callers get their replies.
        """
        key = self.room.resume_token if resume_token is None else resume_token
        if self.disconnected or self.state == "reconnecting":
            await self.connect()
        self._controls = {}
        return await self._join(wire.Join(mode=wire.JOIN_MODE_RESUME, key=key))

    async def leave(self) -> None:
        """Gives up the seat. The socket stays open."""
        await self._connected()
        async with self._asking:
            answer = await self._wait(_answer("left"), wire.ClientFrame(leave=wire.Leave()))
            if answer.left.reason != wire.LEFT_REASON_ASKED:
                # That Left crossed the Leave, whose refusal must not be taken for the next one's.
                with contextlib.suppress(DisconnectedError):
                    await self.ping()

    # Playing.

    async def set_input(self, **controls: float) -> int:
        """Sets controls by name, and returns the input's sequence number.

        The others keep their values. The wire has no gaps, though, so a control that was never
        set is sent as 0 once a later one in the schema is. While the client is reconnecting, they
        are kept for when it has resumed.
        """
        if not all(map(math.isfinite, controls.values())):
            raise ValueError(f"controls must be finite: {controls}")
        names = [control.name for control in self.room.schema.controls]
        if unknown := controls.keys() - set(names):
            raise ValueError(f"the room has no control {min(unknown)!r}, only {names}")
        # They are kept by name, since a new version of the pack may put them in another order.
        self._controls.update(controls)
        while names and names[-1] not in self._controls:
            names.pop()
        state = [self._controls.get(name, 0.0) for name in names]
        sequence = self._last_input = self._last_input + 1
        try:
            await self._send_seated(wire.ClientFrame(input={"sequence": sequence, "values": state}))
        except DisconnectedError:
            if self.state == "closed" or not self._reconnect_s:
                raise
        return sequence

    async def command(self, name: str, /, **arguments: Value) -> Value:
        """Returns the reply's value, or raises CommandError. It is durable if the pack says so."""
        durable = any(each.name == name and each.durable for each in self.room.schema.commands)
        return await self._command(commands.encode(self.room.schema, name, arguments), durable)

    async def durable(self, name: str, /, **arguments: Value) -> Value:
        """A command that takes effect once, and is answered only when its effect is stored.

        A lost socket does not fail it: it waits for the resume, `close`, or the loss of the seat.
        """
        return await self._command(commands.encode(self.room.schema, name, arguments), durable=True)

    async def spawn(
        self,
        prefab: str,
        position: tuple[float, float, float] | None = None,
        *,
        yaw: float = 0,
        durable: bool = False,
    ) -> int:
        """Asks for an entity of a prefab that has `client_spawn`, and returns its id.

        With no position it starts where this client's own entity is. A refusal raises CommandError.
        """
        asked = wire.Spawn(prefab=prefab.encode(), yaw=yaw)
        if position is not None:
            x, y, z = position
            asked.position.CopyFrom(value_pb2.Vec3(x=x, y=y, z=z))
        return int(await self._command(wire.Command(spawn=asked), durable))

    async def release(self, entity: Entity | int, *, durable: bool = False) -> None:
        """Releases an entity that this client owns, of a prefab that has `client_spawn`."""
        entity_id = entity.id if isinstance(entity, Entity) else entity
        await self._command(wire.Command(release=entity_id), durable)

    async def until(self, condition: Callable[[], T | None], timeout_s: float | None = 10) -> T:
        """Returns the condition's first true value, or raises TimeoutError.

        It is tried at once and then after every frame, so it misses no passing state.
        """
        if value := condition():
            return value
        async with asyncio.timeout(timeout_s):
            return await self._wait(lambda _: condition() or None)

    @contextlib.contextmanager
    def listen(self, listener: Callable[[wire.ServerFrame], None]) -> Iterator[None]:
        """Within the `with` block, calls the listener after each frame has been applied."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    async def _fresh_jwt(self) -> bytes:
        try:
            async with asyncio.timeout(self._timeout_s):
                jwt = self.jwt() if callable(self.jwt) else self.jwt
                return (await jwt if inspect.isawaitable(jwt) else jwt).strip().encode()
        except Exception as cause:
            raise DisconnectedError(f"cannot get a JWT: {cause!r}") from cause

    async def _open(self) -> None:
        await self.drop()
        jwt = await self._fresh_jwt()
        try:
            self._socket = await connect(
                self.url,
                compression=None,
                max_size=FRAME_BYTES_MAX,
                ping_interval=self._timeout_s / 3,
                ping_timeout=self._timeout_s * 2 / 3,
                close_timeout=1,
            )
        except (OSError, EOFError, WebSocketException) as cause:
            raise DisconnectedError(f"cannot reach {self.url}: {cause!r}") from cause
        self.disconnected = self.last_error = None
        self._reader = asyncio.create_task(self._read(self._socket))
        hello = wire.Hello(
            version=PROTOCOL_VERSION, token=self.token, name=self.name.encode(), jwt=jwt
        )
        sent_s = time.monotonic()
        try:
            welcome = (await self._ask(wire.ClientFrame(hello=hello), "welcome")).welcome
        except BaseException:
            await self.drop()
            raise
        self.token, self.account = welcome.token, welcome.account
        if self.disconnected:
            raise self.disconnected
        self._clock.reset()
        self._clock.sample(sent_s, time.monotonic(), welcome.server_time_us)

    def _set_state(self, state: State) -> None:
        if state != self.state:
            self.state = state
            self._callbacks.call("state", state)

    def _lose_socket(self, error: DisconnectedError) -> None:
        self.disconnected, self._seated = error, False
        self._commands.fail(error, durable=False)
        if self.state == "connected":
            # A server that breaks the protocol would only do so again.
            if not self._reconnect_s or isinstance(error.__cause__, ProtocolError):
                self._set_state("closed")
                if self._reconnect_s:
                    self._give_up(error)
            else:
                self._resumer = asyncio.create_task(self._resume_by_itself())
                self._set_state("reconnecting")
        self._fail_waiters(error)

    def _give_up(self, error: DisconnectedError) -> None:
        self.disconnected, self._closed = self.disconnected or error, True
        self._commands.fail(error, durable=True)
        self._set_state("closed")
        self._fail_waiters(error)

    def _fail_waiters(self, error: DisconnectedError) -> None:
        for waiter, needs_socket in self._waiters.items():
            if not waiter.done() and (needs_socket or self.state == "closed"):
                waiter.set_exception(error)

    async def _connected(self) -> None:
        """Waits for the end of a resume that is under way."""
        while self.state == "reconnecting" and self._resumer:
            await asyncio.wait([self._resumer])

    async def _stop_resuming(self) -> None:
        resumer, self._resumer = self._resumer, None
        self._set_state("closed")
        if resumer:
            resumer.cancel()
            await asyncio.wait([resumer])

    async def _resume_by_itself(self) -> None:
        backoff_s = _BACKOFF_FIRST_S
        try:
            async with asyncio.timeout(self._reconnect_s):
                while not await self._try_to_resume():
                    # At random, so that the clients of a dead gateway do not all come at once.
                    await asyncio.sleep(backoff_s * random.uniform(0.5, 1))
                    backoff_s = min(2 * backoff_s, _BACKOFF_MAX_S)
        except TimeoutError:
            error = DisconnectedError(f"could not reach {self.url} again in {self._reconnect_s} s")
        except ServerError as refusal:
            error = DisconnectedError("", refusal)
        else:
            self._set_state("connected")
            return
        await self.drop()
        self.disconnected = error
        self._give_up(error)

    async def _try_to_resume(self) -> bool:
        try:
            await self._open()
            if self._room:
                join = wire.Join(mode=wire.JOIN_MODE_RESUME, key=self._room.resume_token)
                await self._take_seat(join)
                if self._controls:
                    await self.set_input()
        except DisconnectedError:
            return False
        except NotInRoomError:
            pass
        except ServerError as error:
            if error.code in _PASSING:
                return False
            if error.fatal:
                raise
            replaced = error.code == "FORBIDDEN"
            reason = wire.LEFT_REASON_REPLACED if replaced else wire.LEFT_REASON_LOST
            self._deliver(wire.ServerFrame(left=wire.Left(reason=reason, message=error.message)))
        return not self.disconnected

    async def _join(self, join: wire.Join, **texts: str) -> Room:
        for field, text in texts.items():
            setattr(join, field, text.encode())
        await self._connected()
        return await self._take_seat(join)

    async def _take_seat(self, join: wire.Join) -> Room:
        await self._ask(wire.ClientFrame(join=join), "joined", "left")
        await self._send_durable()
        return self.room

    async def _send_seated(self, frame: wire.ClientFrame) -> None:
        if not self._seated:
            raise self.disconnected or DisconnectedError("the seat has not been resumed yet")
        await self.send(frame)

    async def _command(self, message: wire.Command, durable: bool) -> Value:
        room = self.room
        async with self._durable_window if durable else contextlib.nullcontext():
            if self._room is not room:
                raise NotInRoomError("the client left the room before the command was sent")
            return await self._send_command(message, durable)

    async def _send_command(self, message: wire.Command, durable: bool) -> Value:
        reply = self._commands.issue(message, durable)
        try:
            await self._send_seated(wire.ClientFrame(command=message))
        except DisconnectedError as error:
            self._commands.fail(error, durable=False)
            if self._closed:
                self._commands.fail(error, durable=True)
        return await reply

    async def _send_durable(self, delay_s: float = 0) -> None:
        await asyncio.sleep(delay_s)
        with contextlib.suppress(DisconnectedError):
            for message in self._commands.unanswered_durable():
                await self._send_seated(wire.ClientFrame(command=message))

    async def _ask(self, request: wire.ClientFrame, *answer_fields: Any) -> wire.ServerFrame:
        async with self._asking:
            return await self._wait(_answer(*answer_fields), request)

    async def _wait(
        self, pick: Callable[[wire.ServerFrame], T | None], request: wire.ClientFrame | None = None
    ) -> T:
        """Sends the request, and waits for a frame from which `pick` gets something."""
        if self.disconnected and (request is not None or self.state == "closed"):
            raise self.disconnected
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def check(frame: wire.ServerFrame) -> None:
            if result.done():
                return
            try:
                if (value := pick(frame)) is not None:
                    result.set_result(value)
            except Exception as error:  # It is the waiter's to handle, and not the reader's.
                result.set_exception(error)

        self._waiters[result] = request is not None
        try:
            with self.listen(check):
                if request is not None:
                    # The reader sees a closed socket too, and fails `result` with the reason.
                    with contextlib.suppress(DisconnectedError):
                        await self.send(request)
                return await result
        finally:
            del self._waiters[result]

    async def _read(self, socket: ClientConnection) -> None:
        try:
            while True:
                await self._receive(await socket.recv())
        except Exception as cause:  # Whatever ends the reader must reach those who wait on it.
            socket.transport.abort()
            error = DisconnectedError(str(cause), self._fatal_error())
            error.__cause__ = cause
            self._lose_socket(error)

    def _fatal_error(self) -> ServerError | None:
        return self.last_error if self.last_error and self.last_error.fatal else None

    async def _receive(self, data: bytes | str) -> None:
        frame = _decode(data)
        was_stale = self._room is not None and self._room.stale and not _has_snapshot(frame)
        self._deliver(frame)
        if self._room and self._room.stale and not was_stale:
            with contextlib.suppress(DisconnectedError):
                await self.send(wire.ClientFrame(resync=wire.Resync()))

    def _deliver(self, frame: wire.ServerFrame) -> None:
        self._apply(frame)
        for listener in tuple(self._listeners):
            listener(frame)

    def _apply(self, frame: wire.ServerFrame) -> None:
        if frame.HasField("joined"):
            self._enter(frame.joined)
        if self._room:
            self._room.apply(frame)
        for reply in frame.replies:
            if self._commands.settle(reply) and (not self._resender or self._resender.done()):
                self._resender = asyncio.create_task(self._send_durable(_RESEND_DELAY_S))
        if frame.HasField("left"):
            self.departure = _departure(frame.left)
            self._forget_room(f"the client left the room: {self.departure}")
            self._callbacks.call("left", self.departure)
        if frame.HasField("error"):
            self.last_error = ServerError(frame.error)

    def _enter(self, joined: wire.Joined) -> None:
        room = self._room
        if not room or (room.game, room.name) != (joined.game, joined.room):
            self._forget_room("the client joined another room")
            self._room = Room(joined, self._callbacks)
        if not self._seated:
            self._seated, self._last_input = True, 0
        self.departure = None
        self._commands.joined(joined.last_durable)

    def _forget_room(self, why: str) -> None:
        if self._room:
            self._room.end()
        self._room, self._seated, self._controls = None, False, {}
        self._commands.fail(NotInRoomError(why), durable=False)
        self._commands.fail(NotInRoomError(why), durable=True)


def _answer(*fields: Any) -> Callable[[wire.ServerFrame], wire.ServerFrame | None]:
    def pick(frame: wire.ServerFrame) -> wire.ServerFrame | None:
        if any(map(frame.HasField, fields)):
            return frame
        if frame.HasField("error"):
            raise ServerError(frame.error)
        return None

    return pick


def _decode(data: bytes | str) -> wire.ServerFrame:
    if isinstance(data, str):
        raise ProtocolError("the server sent a text message")
    try:
        return wire.ServerFrame.FromString(data)
    except DecodeError as error:
        raise ProtocolError("the server sent a frame that does not decode") from error


def _has_snapshot(frame: wire.ServerFrame) -> bool:
    return frame.HasField("delta") and frame.delta.baseline == 0


def _departure(left: wire.Left) -> Departure:
    known = left.reason in wire.LeftReason.values()
    reason = wire.LeftReason.Name(left.reason) if known else "UNSPECIFIED"
    return Departure(reason.removeprefix("LEFT_REASON_"), left.message, values.decode(left.result))


def _labels(labels: Labels | None) -> list[wire.Label]:
    return [wire.Label(key=k.encode(), value=v.encode()) for k, v in (labels or {}).items()]
