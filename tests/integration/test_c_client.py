"""The C library against a real stack, through a TLS proxy. The program is c_client.c."""

import asyncio
import contextlib
import ssl

import pytest

from harness.programs import Program
from harness.system import BIN, eventually, run

pytestmark = pytest.mark.only("local")
CONNECTED, RECONNECTING, DONE = 1, 2, 1


@contextlib.asynccontextmanager
async def tls_proxy(folder, port):
    """Gives its own port, and the file of its certificate, which is for `localhost`."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    await run(
        *("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=localhost"),
        *("-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate),
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    async def copy(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)

    async def serve(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            from_gateway, to_gateway = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(copy(reader, to_gateway), copy(from_gateway, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context) as server:
        yield server.sockets[0].getsockname()[1], certificate


def rows(program, word):
    lines = [line.split() for line in program.logs.lines]
    return [tuple(map(int, line[1:])) for line in lines if line[0] == word]


async def test_durable_commands_run_once_through_a_killed_gateway(own_stack, tmp_path, room_name):
    async with (
        tls_proxy(tmp_path, own_stack.port) as (port, certificate),
        Program(BIN / "test-c-client", f"wss://localhost:{port}", room_name, certificate) as game,
    ):
        await eventually(lambda: rows(game, "reply"), "a first reply")
        (gateway,) = await own_stack.instances("gateway")
        await own_stack.kill(gateway)
        assert await game.wait() == 0, game.errors.digest()

    _, (lost, entity, in_flight), (back, same_entity, _) = rows(game, "state")
    assert (lost, back) == (RECONNECTING, CONNECTED)
    assert entity == same_entity != 0
    assert in_flight > 0
    replies = sorted(rows(game, "reply"))
    assert replies == [(number, DONE, number) for number in range(1, len(replies) + 1)]


async def test_a_certificate_must_be_trusted_and_name_the_host(stack, tmp_path, room_name):
    async def refusal(url, *ca_file):
        result = await run(BIN / "test-c-client", url, room_name, *ca_file, check=False)
        assert result.returncode == 1
        return result.stderr

    async with tls_proxy(tmp_path, stack.port) as (port, certificate):
        stranger, misnamed, unreadable = await asyncio.gather(
            refusal(f"wss://localhost:{port}"),
            refusal(f"wss://127.0.0.1:{port}", certificate),
            refusal(f"wss://localhost:{port}", tmp_path / "absent.pem"),
        )
    assert "not trusted: self" in stranger
    assert "not trusted: IP address mismatch" in misnamed
    assert "cannot read certificates from" in unreadable
