"""The bus and Redis admit only those who hold the stack's secrets."""

import json
import secrets
import stat
from pathlib import Path

import pytest
import redis

from harness.programs import Service, roomwire
from harness.stack import redis_command
from harness.system import free_port, run

NAMES = ("secret", "redis-password")


@pytest.fixture
def other_secret(tmp_path):
    path = tmp_path / "other"
    path.write_text(secrets.token_hex(32))
    return path


@pytest.mark.parametrize("password", [None, "not the password"])
async def test_redis_refuses_a_client_without_the_password(stack, password):
    with pytest.raises(redis.AuthenticationError):
        await redis_command(await stack.redis_address(), "HKEYS", "rw:members", password=password)


async def assert_hidden(stack, shown):
    shown += "\n".join(stack.logs.lines)
    values = {await stack.secret(name) for name in NAMES}
    assert [len(value) for value in values] == [64, 64]
    assert not any(value in shown for value in values)


@pytest.mark.only("local")
async def test_up_keeps_its_secrets_out_of_logs_arguments_and_environments(stack):
    pids = [each.pid for name in stack.counts for each in await stack.instances(name)]
    pids += [stack.logs.find("redis_started")[-1]["redis_pid"]]
    files = [Path(f"/proc/{pid}/{name}") for pid in pids for name in ("cmdline", "environ")]
    await assert_hidden(stack, "".join(each.read_text(errors="replace") for each in files))
    for name in NAMES:
        assert stat.S_IMODE((stack.folder / "data" / name).stat().st_mode) == 0o600


@pytest.mark.only("compose")
async def test_compose_keeps_its_secrets_out_of_logs_arguments_and_inspect(stack):
    containers = await stack.containers()
    shown = json.dumps(containers) + (await stack.compose("logs", "redis")).stdout
    for container in containers:
        shown += (await run("docker", "top", container["Id"])).stdout
    await assert_hidden(stack, shown)


@pytest.mark.only("compose")
async def test_redis_cli_in_its_container_knows_the_password(stack):
    result = await stack.compose("exec", "-T", "redis", "redis-cli", "exists", "rw:members")
    assert (result.stdout, result.stderr) == ("1\n", "")


@pytest.mark.only("local")
@pytest.mark.parametrize("fault", ["the wrong key", "no key"])
async def test_the_bus_refuses_a_peer_without_the_secret(own_stack, other_secret, fault):
    flags = own_stack.redis_flags()
    flags += ["--secret-file", other_secret] if fault == "the wrong key" else []
    async with Service("timer", *flags, "--summary-ms", 100) as stranger:
        await own_stack.logs.wait(service="room", where=lambda r: fault in r.get("reason", ""))
        await stranger.logs.wait("process_summary", since=stranger.logs.mark())
    assert not any(each["bus_messages_received"] for each in stranger.logs.find("process_summary"))


@pytest.mark.only("local")
@pytest.mark.parametrize("words", ["refused the password", "wants a password"])
async def test_a_wrong_password_is_named(stack, other_secret, words):
    flags = ["--redis", await stack.redis_address()]
    flags += ["--redis-password-file", other_secret] if "refused" in words else []
    async with Service("timer", *flags) as service:
        (record,) = await service.logs.wait("redis_unavailable")
    assert words in record["reason"]
    result = await roomwire("admin-token", *flags)
    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr


@pytest.mark.only("local")
async def test_a_service_does_not_bind_beyond_loopback_without_a_good_secret(tmp_path):
    (tmp_path / "short").write_text("hunter2")
    flags = ["--bind", "0.0.0.0", "--redis", tmp_path / "no.sock"]
    for more, words in [
        ([], "needs --secret-file"),
        (["--secret-file", tmp_path / "short"], "32 to 512"),
    ]:
        async with Service("timer", *flags, *more) as service:
            assert await service.wait() == 2
        assert words in service.errors.digest()
        assert "hunter2" not in service.errors.digest()


@pytest.mark.only("local")
@pytest.mark.parametrize("start", ["redis://:hunter2@", "hunter2@", "me:hunter2/x@"])
async def test_a_password_in_the_address_of_redis_is_not_repeated(start):
    async with Service("timer", "--redis", f"{start}127.0.0.1:{free_port()}") as service:
        assert await service.wait() == 2
    assert "--redis-password-file" in service.errors.digest()
    assert "hunter2" not in service.errors.digest() + "".join(service.logs.lines)
