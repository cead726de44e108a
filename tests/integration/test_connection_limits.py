"""Clients that stall, drip, never read or come in crowds, against gateways of this file's own."""

import asyncio
import contextlib
import http.client
import json
import resource
import select
import socket
import time
from pathlib import Path

import pytest
from websockets.asyncio.client import connect as open_socket

from harness import admin
from harness.clients import Tap, game_is_served
from harness.local import LocalStack
from harness.programs import Service
from harness.stack import http_status
from harness.system import TIMEOUT_S, eventually, free_port
from harness.watch import room_time_passes
from roomwire_client.wire import client_pb2 as wire

pytestmark = pytest.mark.only("local")

MIB = 1 << 20
HANDSHAKES, REQUESTS = 1024, 2048
PLACES = 1200
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
HELLO = wire.ClientFrame(hello={"version": 1}).SerializeToString()


def cap_memory(pid, mebibytes):
    """Past it, the process aborts. ASan reserves terabytes, so it goes without."""
    if "asan" not in Path(f"/proc/{pid}/maps").read_text():
        resource.prlimit(pid, resource.RLIMIT_DATA, (mebibytes * MIB,) * 2)


@pytest.fixture(scope="module", autouse=True)
def many_files():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))


@pytest.fixture(scope="module")
def capped_stack(tmp_path_factory, games_folder):
    stack = LocalStack(tmp_path_factory.mktemp("capped"), games_folder)
    stack._env |= {"ROOMWIRE_MAX_CONNECTIONS": str(PLACES), "ROOMWIRE_HANDSHAKE_MS": "600000"}
    try:
        asyncio.run(stack.up())
        (gateway,) = asyncio.run(stack.instances("gateway"))
        cap_memory(gateway.pid, 384)
        yield stack
        assert asyncio.run(stack.instances("gateway")) == [gateway]
    finally:
        asyncio.run(stack.destroy())


@contextlib.asynccontextmanager
async def lone_gateway(folder, wait_ms):
    """It has no Redis, and serves one large file."""
    (folder / "console").mkdir()
    (folder / "console/large").write_bytes(bytes(8 * MIB))
    port = free_port()
    flags = ["--port", port, "--console", folder, "--redis", folder / "no.sock"]
    flags += ["--handshake-ms", wait_ms, "--request-ms", wait_ms]
    async with Service("gateway", *flags) as gateway:
        await gateway.logs.wait("listening")
        cap_memory(gateway.process.pid, 128)
        gateway.port = port
        yield gateway
    assert gateway.process.returncode == 0, gateway.errors.digest()


@pytest.fixture
def dial():
    """`dial(port, data)` gives a socket that has sent this much."""
    with contextlib.ExitStack() as cleanup:

        def new_socket(port, data=b""):
            link = cleanup.enter_context(socket.create_connection(("127.0.0.1", port), TIMEOUT_S))
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            link.sendall(data)
            return link

        yield new_socket


def hung_up(links):
    """The indexes of those that the gateway has closed."""
    poll = select.poll()
    for link in links:
        poll.register(link, select.POLLRDHUP)
    closed = dict(poll.poll(0))
    return [index for index, link in enumerate(links) if link.fileno() in closed]


def tcp_table():
    return [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]


def open_at(port):
    """How many connections the gateway on this port has a descriptor for."""
    mine = [row for row in tcp_table() if row[1].endswith(f":{port:04X}")]
    return sum(row[9] != "0" for row in mine) - 1  # The other one listens.


def all_is_read(port):
    """Whether no connection or byte waits in the kernel for the gateway on this port."""
    for _, local, remote, _, queues, *_ in tcp_table():
        unsent, unread = (int(each, 16) for each in queues.split(":"))
        if (local.endswith(f":{port:04X}") and unread) or (
            remote.endswith(f":{port:04X}") and unsent
        ):
            return False
    return True


def post(length, path="/healthz"):
    return f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()


def masked(first_byte, payload=b""):
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def answer(link):
    response = http.client.HTTPResponse(link)
    response.begin()
    return response.status, response.read()


async def test_a_handshake_or_a_body_that_stalls_or_drips_is_closed_on_time(tmp_path, dial):
    starts = [b"", b"GET / HTTP/1.1\r\n", post(MIB)]
    starts += [b"GET / HTTP/1.1\r\nUser-Agent: ", post(MIB)]
    async with lone_gateway(tmp_path, 1000) as gateway:
        began = time.monotonic()
        links = [dial(gateway.port, start) for start in starts]

        def all_closed():
            closed = hung_up(links)
            assert not closed or time.monotonic() - began > 0.99
            for link in links[-2:]:
                with contextlib.suppress(ConnectionError):
                    link.send(b"x")
            return len(closed) == len(links)

        await eventually(all_closed, "the gateway to hang up")
        await gateway.logs.wait("connection_cut", reason="timeout", count=len(links))
        await eventually(lambda: not open_at(gateway.port), "the gateway to free its sockets")


async def test_a_large_upload_has_ten_times_as_long(capped_stack, dial):
    port, token = free_port(), await capped_stack.admin_token()
    flags = [*capped_stack.service_flags(), "--port", port, "--request-ms", 150]
    async with Service("gateway", *flags):

        async def ready():
            return await http_status(port, "/readyz") == 200

        await eventually(ready, "the gateway")
        began = time.monotonic()
        head = post(MIB + 1, "/admin/v1/deploy")[:-2]
        link = dial(port, head + f"Authorization: Bearer {token}\r\n\r\n".encode())
        assert link.recv(1) == b""
        assert time.monotonic() - began > 1.49


async def test_a_download_may_be_slow_but_not_still(tmp_path, dial):
    get = b"GET /console/large HTTP/1.1\r\nHost: localhost\r\n\r\n"
    async with lone_gateway(tmp_path, 1500) as gateway:
        slow = http.client.HTTPResponse(dial(gateway.port, get))
        slow.begin()
        still = dial(gateway.port, get)
        pieces = []

        def one_is_cut():
            pieces.append(slow.read(16 << 10))
            return gateway.logs.find("connection_cut", stage="request", reason="timeout")

        await eventually(one_is_cut, "the gateway to hang up")
        assert len(b"".join(pieces) + slow.read()) == 8 * MIB
        await eventually(lambda: not open_at(gateway.port), "the gateway to free its sockets")
        with pytest.raises(http.client.IncompleteRead):
            answer(still)


async def test_stalled_handshakes_are_bounded_and_keep_nobody_out(tmp_path, dial):
    async with lone_gateway(tmp_path, 600000) as gateway:
        links = [dial(gateway.port, UPGRADE[:-2]) for _ in range(HANDSHAKES - 1)]
        assert await http_status(gateway.port, "/healthz") == 200
        assert hung_up(links) == []
        links.append(dial(gateway.port))
        assert answer(dial(gateway.port, b"GET /healthz HTTP/1.1\r\n\r\n"))[0] == 200
        assert await eventually(lambda: hung_up(links), "the gateway to hang up") == [0]
        await gateway.logs.wait("connection_cut", stage="handshake", reason="crowded_out")


async def test_stalled_requests_are_bounded_and_keep_nobody_out(tmp_path, dial):
    async with lone_gateway(tmp_path, 600000) as gateway:
        # More than the gateway's memory, so it must not keep the bodies of strangers.
        links = [dial(gateway.port, post(MIB) + bytes(MIB - 1)) for _ in range(150)]
        await eventually(lambda: all_is_read(gateway.port), "the gateway to read it all")
        links += [dial(gateway.port, post(MIB)) for _ in range(REQUESTS - 1 - len(links))]
        await eventually(lambda: all_is_read(gateway.port), "the gateway to read it all")
        assert await http_status(gateway.port, "/healthz") == 200
        assert hung_up(links) == []
        links += [dial(gateway.port, post(MIB)) for _ in range(2)]
        await gateway.logs.wait("connection_cut", stage="request", reason="crowded_out")
        assert len(await eventually(lambda: hung_up(links), "the gateway to hang up")) == 1
        assert await http_status(gateway.port, "/healthz") == 200


async def test_headers_have_16_kib(capped_stack, dial):
    def status(size):
        request = b"GET /healthz HTTP/1.1\r\nCookie: " + b"x" * size + b"\r\n\r\n"
        try:
            return answer(dial(capped_stack.port, request))[0]
        except ConnectionError:
            return None

    assert (status(16300), status(16384)) == (200, None)


async def test_a_client_that_sends_one_byte_at_a_time_is_served(capped_stack, dial):
    link = dial(capped_stack.port)

    async def drip(data):
        for byte in data:
            link.send(bytes([byte]))
            assert await capped_stack.http("/healthz") == 200  # So each is read by itself.

    with link.makefile("rb") as stream:
        await drip(UPGRADE)
        assert b" 101 " in stream.readline()
        while stream.readline().strip():
            pass
        await drip(masked(0x82, HELLO))
        _, length = stream.read(2)
        if length == 126:
            length = int.from_bytes(stream.read(2))
        assert wire.ServerFrame.FromString(stream.read(length)).welcome.account


async def test_pings_pongs_and_empty_fragments_have_a_burst_of_256_kib(capped_stack, dial):
    burst, per_second = 256 << 10, 16 << 10
    mark = capped_stack.logs.mark()

    def closed():
        return capped_stack.logs.find("client_closed", reason="rate_limited", since=mark)

    def client(start=b""):
        link = dial(capped_stack.port, UPGRADE)
        assert b" 101 " in link.recv(4096)
        link.sendall(masked(0x82, HELLO) + start)
        return link

    def is_told(link, words):
        heard = b""
        while words not in heard and (more := link.recv(1 << 16)):
            heard += more
        return words in heard

    # Its messages, which are larger than the burst, do not count.
    async with open_socket(capped_stack.url, ping_interval=None) as modest:
        await modest.send(HELLO)
        assert wire.ServerFrame.FromString(await modest.recv()).welcome.account
        for _ in range(8):
            await modest.send(wire.ClientFrame(join={"game": bytes(60000)}).SerializeToString())
        modest.transport.write(masked(0x8A, bytes(122)) * (burst // 128))

        floods = [(b"", masked(0x89, bytes(122))), (b"", masked(0x8A)), (masked(0x02), masked(0))]
        began = time.monotonic()
        links = [(client(start), frame) for start, frame in floods]
        for link, frame in links:
            link.sendall(frame * (burst // len(frame)))
        sent = 0

        def all_are_closed():
            """Each stays two seconds ahead of what it has earned."""
            nonlocal sent
            due = int((time.monotonic() - began + 2) * per_second) // 384
            for link, frame in links:
                with contextlib.suppress(ConnectionError):
                    link.sendall(frame * ((due - sent) * 384 // len(frame)))
            sent = due
            return len(closed()) >= len(links)

        await eventually(all_are_closed, "the gateway to close them")
        assert all(is_told(link, b"pongs or fragments too fast") for link, _ in links)
        await modest.send(wire.ClientFrame(ping={"echo": 7}).SerializeToString())
        while (frame := wire.ServerFrame.FromString(await modest.recv())).pong.echo != 7:
            assert frame.error.code != wire.ERROR_CODE_RATE_LIMITED
        assert len(closed()) == len(links)


async def test_a_crowd_that_reconnects_at_once_fills_every_place_and_no_more(capped_stack, dial):
    stack = capped_stack
    for _ in range(2):
        mark = stack.logs.mark()
        await stack.logs.wait("summary", service="gateway", connections=0, since=mark)
        # More than the handshakes that it takes at a time are waiting when it next looks.
        async with stack.frozen(*await stack.instances("gateway")):
            links = [dial(stack.port, UPGRADE) for _ in range(PLACES)]
        assert all(b" 101 " in link.recv(4096) for link in links)
        async with open_socket(stack.url) as late:
            error = wire.ServerFrame.FromString(await late.recv()).error
        assert error.code == wire.ERROR_CODE_UNAVAILABLE
        await stack.logs.wait("client_closed", reason="unavailable", since=mark)
        assert len(stack.logs.find("client_closed", reason="unavailable", since=mark)) == 1
        for link in links:
            link.close()
    await stack.logs.wait("summary", service="gateway", connections=0, since=stack.logs.mark())


async def test_a_client_that_pauses_gets_all_of_a_large_window(capped_stack, connect, tmp_path):
    (tmp_path / "game.yaml").write_text(
        "format: 1\nname: wide\nrooms: {plain: {}}\n"
        "terrain: {seed: 1, grid: 257, noise_scale: 4, height_scale: 500, octaves: 2,\n"
        "  window_radius: 4, chunks_per_flush: 8}\n"
    )
    await capped_stack.cli("deploy", tmp_path)
    slow, quick = await connect(capped_stack, Tap), await connect(capped_stack, Tap)
    await game_is_served(slow, "wide")

    def all_chunks(client):
        seen = set()

        def note(frame):
            seen.update((chunk.x, chunk.z) for chunk in frame.terrain.chunks)

        return client.listen(note), lambda: len(seen) == 9 * 9

    (slow_listens, slow_has_all), (quick_listens, quick_has_all) = map(all_chunks, (slow, quick))
    with slow_listens, quick_listens:
        await quick.join("wide", "a")
        await eventually(quick_has_all, "the window of the quick client", 120)
        # The chunks are cached by now, so the pause is short however busy the machine is.
        await slow.join("wide", "a")
        slow.stop_reading()
        await room_time_passes(quick, 1000)
        assert len(quick.received) > 9 * MIB, "a gateway could hold the whole window"
        assert not slow_has_all()
        slow.read_on()
        await eventually(slow_has_all, "the window of the slow client")
    assert not slow.disconnected


@pytest.mark.parametrize(
    ("route", "mebibytes"),
    [("room/lock", 1), ("graph/check", 16), ("ops/read", 16), ("deploy", 72)],
)
async def test_an_admin_body_has_its_limit(capped_stack, route, mebibytes):
    async def status(token, size):
        def exchange():
            link = http.client.HTTPConnection("127.0.0.1", capped_stack.port, timeout=TIMEOUT_S)
            with contextlib.closing(link):
                link.request("POST", f"/admin/v1/{route}?x=1", bytes(size), admin.bearer(token))
                return link.getresponse().status

        return await asyncio.to_thread(exchange)

    token = await capped_stack.admin_token()
    assert await status(token, mebibytes * MIB) == 400  # Read whole, and refused for its query.
    assert await status(token, mebibytes * MIB + 1) == 413
    assert await status("wrong", mebibytes * MIB) == 401


async def test_a_body_in_chunks_is_refused_and_not_taken_for_none(capped_stack, dial):
    request = (
        "POST /admin/v1/ops/read HTTP/1.1\r\nTransfer-Encoding: chunked\r\n"
        f"Authorization: Bearer {await capped_stack.admin_token()}\r\n\r\n2\r\n{{}}\r\n0\r\n\r\n"
    )
    status, body = answer(dial(capped_stack.port, request.encode()))
    assert (status, json.loads(body)["error"]["code"]) == (411, "length_required")
