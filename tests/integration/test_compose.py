"""What docker-compose.yml promises."""

import shutil

import pytest
import yaml

from harness.compose import COMPOSE_FILE, SERVICE_LABEL, compose_command
from harness.system import SERVICES, eventually, run

pytestmark = pytest.mark.only("compose")

DEBIAN_COMPOSE = "/usr/bin/docker-compose"


def service_of(container):
    return container["Config"]["Labels"][SERVICE_LABEL]


async def test_every_container_becomes_healthy(stack):
    async def healthy():
        containers = await stack.containers()
        return all(each["State"]["Health"]["Status"] == "healthy" for each in containers)

    assert {service_of(each) for each in await stack.containers()} == {"redis", *SERVICES}
    await eventually(healthy, "healthy containers", 60)


async def test_no_process_runs_as_root(stack):
    for container in await stack.containers():
        listing = await run("docker", "top", container["Id"], "-o", "pid,uid,args")
        # The engine's helper for a health check is root until it has started the check.
        users = {row.split()[1] for row in listing.stdout.splitlines()[1:] if "runc" not in row}
        assert users, listing.stdout
        assert "0" not in users, listing.stdout


async def test_only_the_gateway_is_published_and_only_on_loopback(stack):
    published = [
        (service_of(container), binding["HostIp"], int(binding["HostPort"]))
        for container in await stack.containers()
        for bindings in container["NetworkSettings"]["Ports"].values()
        for binding in bindings or ()
    ]
    assert published == [("gateway", "127.0.0.1", stack.port)]


async def test_containers_restart_rotate_their_logs_and_keep_redis_on_a_volume(stack):
    for container in await stack.containers():
        assert container["HostConfig"]["RestartPolicy"]["Name"] == "unless-stopped"
        assert {"max-size", "max-file"} <= container["HostConfig"]["LogConfig"]["Config"].keys()
    (redis,) = await stack.containers("redis")
    _, folder = await stack.redis("CONFIG", "GET", "dir")
    assert folder in [
        mount["Destination"] for mount in redis["Mounts"] if mount["Type"] == "volume"
    ]


@pytest.mark.parametrize(
    "command", [compose_command(), [DEBIAN_COMPOSE]], ids=["current", "debian"]
)
async def test_both_generations_of_compose_accept_the_file_with_no_settings(command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    result = await run(*command, "--file", COMPOSE_FILE, "config")
    assert result.stderr == ""
    services = yaml.safe_load(result.stdout)["services"]
    assert {name for name in services if "profiles" not in services[name]} == {"redis", *SERVICES}
