"""Fixtures. Tests share one stack, each in rooms of its own, unless they harm or reshape it."""

import asyncio
import contextlib
import secrets
import shutil
import tempfile
from pathlib import Path

import pytest

from harness import games
from harness.compose import ComposeStack
from harness.local import LocalStack
from harness.stack import Stack
from roomwire_client import Client, RoomwireError

STACKS = {"local": LocalStack, "compose": ComposeStack}


def pytest_addoption(parser):
    parser.addoption("--stack", choices=STACKS, default="local", help="how to run the services")


def pytest_configure(config):
    config.addinivalue_line("markers", "only(stack): the test makes sense for one --stack alone")


def pytest_collection_modifyitems(config, items):
    def applies(item):
        return all(mark.args[0] == config.getoption("stack") for mark in item.iter_markers("only"))

    config.hook.pytest_deselected(items=[item for item in items if not applies(item)])
    items[:] = filter(applies, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    for name, value in item.funcargs.items() if report.failed else ():
        if isinstance(value, Stack):
            report.sections.append((f"log of {name}", value.logs.digest()))
    return report


@pytest.fixture(scope="session")
def games_folder():
    # Not under pytest's own folder, which the containers' user may not enter.
    folder = Path(tempfile.mkdtemp(prefix="roomwire-games-"))
    try:
        games.gather(folder)
        yield folder
    finally:
        shutil.rmtree(folder)


@pytest.fixture(scope="session")
def make_stack(request, tmp_path_factory, games_folder):
    kind = STACKS[request.config.getoption("stack")]

    def new_stack(scale, **options):
        return kind(tmp_path_factory.mktemp("stack"), games_folder, scale, **options)

    return new_stack


async def start(stack):
    try:
        await stack.up()
    except Exception as error:
        error.add_note(stack.logs.digest())
        raise


def lend(shared):
    try:
        asyncio.run(start(shared))
        yield shared
    finally:
        asyncio.run(shared.destroy())


@pytest.fixture(scope="session")
def stack(make_stack):
    """The shared stack, with three terrain workers."""
    yield from lend(make_stack({"terrain-gen": 3}))


@pytest.fixture(scope="module")
def spare_stack(make_stack):
    """A stack for one file's tests to harm and mend, with two room processes and two timers."""
    yield from lend(make_stack({"room": 2, "timer": 2}, several_gateways=True))


@pytest.fixture(scope="module")
def clock_stack(make_stack):
    """A stack for one file's tests, with the test clock and two room processes."""
    yield from lend(make_stack({"room": 2}, test_clock=True))


@pytest.fixture
async def own_stack(make_stack):
    """A stack for one test to harm. It starts with one instance of each service."""
    own = make_stack({})
    try:
        await start(own)
        yield own
    finally:
        await own.destroy()


@pytest.fixture
def room_name():
    return f"test-{secrets.token_hex(4)}"


@pytest.fixture
async def connect():
    """`await connect(stack)` gives a client. The test fails if its copy ever missed a hash."""
    async with contextlib.AsyncExitStack() as cleanup:
        mismatched = set()

        async def new_client(stack, client_type=Client, **options):
            # Tests stall and cut sockets on purpose, and say when to resume.
            options = {"reconnect_s": 0, "timeout_s": 300} | options
            client = await cleanup.enter_async_context(client_type(stack.url, **options))

            def check(frame):
                if frame.own.HasField("hash") and not client.departure and client.room.mismatches:
                    mismatched.add(client.account)

            cleanup.enter_context(client.listen(check))
            cleanup.push_async_callback(leave, client)
            return client

        yield new_client
    assert not mismatched, "a client's copy differed from the room's"


async def leave(client):
    """Frees the seat, so that the room does not run on through its grace period."""
    with contextlib.suppress(RoomwireError, TimeoutError):
        if client.room:
            await asyncio.wait_for(client.leave(), 1)


@pytest.fixture
def play(stack, connect, room_name):
    """`await play(game)` gives a new client in this test's room, on the shared stack."""

    async def new_player(game, client_type=Client, **options):
        client = await connect(stack, client_type)
        await client.join(game, room_name, **options)
        return client

    return new_player
