"""Who may play and who may give orders, and the TLS recipe. Tokens are made by PyJWT."""

import asyncio
import contextlib
import hmac
import shutil
import ssl
import time

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import ConnectionClosed

from harness import admin
from harness.clients import refusal
from harness.programs import Program, Service
from harness.signing import AUDIENCE, SignedStack, claims_of, public_pem
from harness.system import ROOT, environment, eventually, free_port, run
from roomwire_client import Client, ServerError
from roomwire_client.wire import client_pb2 as wire

pytestmark = pytest.mark.only("local")
GAME = "lodge"


@pytest.fixture(scope="module")
def signed(tmp_path_factory, games_folder):
    stack = SignedStack(tmp_path_factory.mktemp("signed"), games_folder, {"room": 2})
    try:
        asyncio.run(stack.up())
        yield stack
    finally:
        asyncio.run(stack.destroy())


async def refused(stack, **options):
    with pytest.raises(ServerError) as raised:
        async with Client(stack.url, **options):
            pass
    return raised.value


async def greet(url, token, address, **options):
    """An open socket that says it comes from this address, and the first frame that it got."""
    headers = [("X-Forwarded-For", line) for line in address.splitlines()]
    socket = await open_socket(url, additional_headers=headers, **options)
    hello = wire.ClientFrame(hello=wire.Hello(version=1, jwt=token.encode()))
    with contextlib.suppress(ConnectionClosed):  # One that is refused may have closed already.
        await socket.send(hello.SerializeToString())
    return socket, wire.ServerFrame.FromString(await socket.recv())


async def test_each_key_admits_the_subject_and_gives_no_lasting_token(signed, connect):
    for token in (
        signed.sign("アダ|7"),
        jwt.encode(claims_of("アダ|7", aud=["shop", AUDIENCE]), signed.old_jwt_secret, "HS256"),
        jwt.encode(claims_of("アダ|7"), signed.private_key, "RS256"),
        jwt.encode(claims_of("アダ|7"), signed.private_key, "RS256", {"typ": None}),
    ):
        client = await connect(signed, jwt=token)
        assert (client.account, client.token) == ("アダ|7", b"")


def signed_with_the_public_key(stack):
    """PyJWT will not use a PEM for a secret, so the signature is put on afterwards."""
    start = stack.sign().rpartition(".")[0]
    pem = public_pem(stack.private_key).replace(b"\n", b"\r\n").strip()
    signature = hmac.digest(pem, start.encode(), "sha256")
    return f"{start}.{jwt.utils.base64url_encode(signature).decode()}"


async def test_a_bad_token_is_refused_with_its_cause(signed):
    header, _, signature = signed.sign().split(".")
    nested = []
    for _ in range(16):
        nested = [nested]
    cases = [
        (signed.sign(lasts_s=-120), "has expired"),
        (signed.sign(exp=None), "needs an expiry"),
        (signed.sign(exp=int(time.time() - 120) * 1000), "not milliseconds"),
        (signed.sign(nbf=time.time() + 300), "not valid yet"),
        (jwt.encode(claims_of(), None, "none"), "not signed"),
        (signed.sign().rpartition(".")[0] + ".", "not signed"),
        (jwt.encode(claims_of(), "x" * 64, "HS256"), "signature"),
        (jwt.encode(claims_of(), rsa.generate_private_key(65537, 2048), "RS256"), "signature"),
        (f"{header}.{signed.sign('eve').split('.')[1]}.{signature}", "signature"),
        (signed.sign()[:-8], "signature"),
        (signed_with_the_public_key(signed), "signature"),
        (jwt.encode(claims_of(), signed.jwt_secret, "HS512"), "algorithm"),
        (jwt.encode(claims_of(), signed.private_key, "RS512"), "algorithm"),
        (signed.sign(aud="another-game"), "audience"),
        (signed.sign(aud=None), "audience"),
        (signed.sign(iss="https://other.example"), "issuer"),
        (signed.sign(None), "subject"),
        (signed.sign("a\nb"), "subject"),
        (signed.sign("a" * 256), "subject"),
        (signed.sign("guest~" + "0" * 24), "may not start with"),
        (signed.sign(deep=nested), "16 deep"),
        (signed.sign(long="a" * 8192), "8192 bytes"),
        (jwt.encode(claims_of(), signed.jwt_secret, "HS256", {"typ": "at+jwt"}), '"typ" must be'),
        ("a.b.c", "not a JWT"),
        (signed.sign() + "\0more", "not a JWT"),
    ]
    for token, cause in cases:
        error = await refused(signed, jwt=token)
        assert (error.code, cause in error.message) == ("BAD_TOKEN", True), (cause, error.message)
    await signed.logs.wait("client_closed", reason="bad_token")
    log = "\n".join(signed.logs.lines)
    assert not [token for token, _ in cases if token in log]
    assert signed.jwt_secret not in log


async def test_a_token_may_reach_each_of_its_limits(signed, connect):
    nested = []
    for _ in range(14):  # The claims themselves are the first level.
        nested = [nested]
    by_size = {}
    for pad in range(5900, 6100):
        for key in ("k", "kk"):  # Base64 skips some lengths.
            claims = claims_of(pad="a" * pad)
            token = jwt.encode(claims, signed.jwt_secret, "HS256", {"kid": key})
            by_size[len(token)] = token
    for token in (by_size[8192], signed.sign("a" * 255), signed.sign(deep=nested)):
        assert (await connect(signed, jwt=token)).account
    assert "8192 bytes" in (await refused(signed, jwt=by_size[8193])).message
    assert "16 deep" in (await refused(signed, jwt=signed.sign(deep=[nested]))).message


async def test_a_gateway_takes_16_keys(tmp_path):
    flags = ["--port", free_port(), "--redis", tmp_path / "no.sock", "--jwt-audience", AUDIENCE]
    flags += ["--jwt-key-file", tmp_path]
    for number in range(16):
        (tmp_path / f"key{number}").write_text(f"{number:032}")
    async with Service("gateway", *flags) as gateway:
        await gateway.logs.wait("listening")
    (tmp_path / "another").write_text("x" * 32)
    async with Service("gateway", *flags) as gateway:
        assert await gateway.wait() == 2
    assert "16" in gateway.errors.lines[0]


async def test_guests_play_only_where_the_log_says_so(signed, stack, connect):
    guest = await connect(stack)
    assert guest.account.startswith("guest~")
    await stack.logs.wait("guests_allowed")
    assert "takes no JWTs" in (await refused(stack, jwt=signed.sign())).message

    assert not signed.logs.find("guests_allowed")
    assert (await refused(signed)).code == "NO_GUESTS"
    assert (await refused(signed, token=guest.token)).code == "NO_GUESTS"


async def test_lua_sees_the_claims_even_of_one_who_is_away_for_a_takeover(
    signed, connect, room_name
):
    eve = await connect(signed, jwt=signed.sign("eve", banned=True))
    assert await refusal(eve.join(GAME, room_name)) == "FORBIDDEN"
    claims = {"level": 7, "clan": {"ranks": ["page", "knight"]}, "paid": True}
    ada = await connect(signed, jwt=signed.sign("ada", **claims))
    bob = await connect(signed, jwt=signed.sign("bob"))
    await ada.join(GAME, room_name)
    await bob.join(GAME, room_name)
    await ada.drop()
    assert list(await bob.durable("first")) == ["ada", 7, "knight", True, True]

    await signed.terminate(await signed.owner(bob.room))
    assert list(await bob.durable("first")) == ["ada", 7, "knight", True, True]

    async def promoted():
        return signed.sign("ada", **claims | {"level": 8})

    ada.jwt = promoted
    await ada.resume()
    assert (await bob.durable("first"))[1] == 8


async def test_an_admin_call_needs_the_token_and_a_page_of_our_own(signed):
    status, answer, _ = await admin.send(signed.port, "GET", "rooms", {})
    assert (status, "Authorization" in str(answer)) == (401, True)
    assert (await admin.send(signed.port, "GET", "rooms", admin.bearer(signed.sign())))[0] == 401

    token = await signed.admin_token()
    for origin, expected in {"https://other.example": 403, "null": 403, signed.url: 200}.items():
        headers = admin.bearer(token) | {"Origin": origin.replace("ws:", "http:")}
        status, answer, _ = await admin.send(signed.port, "GET", "rooms", headers)
        assert (status, "foreign_origin" in str(answer)) == (expected, expected == 403)
    assert "roomwire admin-token" in signed.logs.find("admin_api")[0]["hint"]
    assert token not in "\n".join(signed.logs.lines)


async def test_an_address_has_its_limit_behind_a_trusted_proxy(signed):
    addresses = ["192.0.2.1", "192.0.2.9\n192.0.2.1", "192.0.2.1, 127.0.0.1", "192.0.2.2"]
    tried = [await greet(signed.url, signed.sign(), address) for address in addresses]
    assert [frame.HasField("welcome") for _, frame in tried] == [True, True, False, True]
    assert "your address has too many" in tried[2][1].error.message
    for socket, _ in tried:
        await socket.close()


async def test_the_tls_recipe_carries_players_and_believes_no_client(signed, tmp_path):
    pem, port = tmp_path / "site.pem", free_port()
    await run(
        *("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=localhost"),
        *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem),
    )
    env = environment(
        TLS_LISTEN=f"127.0.0.1:{port}", TLS_CERTIFICATE=pem, TLS_GATEWAY=f"127.0.0.1:{signed.port}"
    )
    trust = ssl.create_default_context(cafile=pem)
    haproxy = shutil.which("haproxy") or "/usr/sbin/haproxy"
    async with Program(haproxy, "-db", "-f", ROOT / "deploy/haproxy-tls.cfg", env=env) as proxy:

        async def greeted():
            assert proxy.running, proxy.errors.digest()
            with contextlib.suppress(ConnectionRefusedError):
                return await greet(f"wss://127.0.0.1:{port}", signed.sign(), "192.0.2.3", ssl=trust)

        # One more than the claimed address may have. They count as loopback, which has no limit.
        tried = [await eventually(greeted, "the proxy") for _ in range(3)]
        for socket, frame in tried:
            assert frame.welcome.account == "ada"
            assert "max-age" in socket.response.headers["Strict-Transport-Security"]
            await socket.close()


async def test_a_key_that_would_be_unsafe_stops_the_gateway(signed, tmp_path):
    private = signed.private_key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    bare = b"".join(public_pem(signed.private_key).splitlines()[1:-1])
    key = tmp_path / "key"
    flags = ["--port", free_port(), "--redis", tmp_path / "no.sock", "--jwt-key-file", key]
    for content, audience, cause in (
        (b"short", AUDIENCE, "32 bytes or more"),
        (private, AUDIENCE, "private key"),
        (bare, AUDIENCE, "looks like a public key"),
        (public_pem(ec.generate_private_key(ec.SECP256R1())), AUDIENCE, "not an RSA key"),
        (b"x" * 32, "", "needs --jwt-audience"),
    ):
        key.write_bytes(content)
        async with Service("gateway", *flags, f"--jwt-audience={audience}") as gateway:
            assert await gateway.wait() == 2
        assert cause in gateway.errors.lines[0]
