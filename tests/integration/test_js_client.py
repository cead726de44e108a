"""The JavaScript library against a real stack. Its other tests are in tests/web."""

import re

import pytest

from harness.programs import Program
from harness.system import ROOT, environment, eventually

pytestmark = pytest.mark.only("local")

PLAYER = ROOT / "tests/web/live/player.mjs"


def node(*arguments):
    # Debian's `ws`, which a Node.js from elsewhere does not look for.
    return Program("node", *arguments, env=environment(NODE_PATH="/usr/share/nodejs"))


async def succeeds(program):
    assert await program.wait() == 0, "\n".join(program.errors.lines)


@pytest.mark.parametrize("scene", ["lobby", "prediction"])
async def test_it_plays(stack, room_name, scene):
    async with node(PLAYER, scene, stack.url, room_name) as player:
        await succeeds(player)


async def test_it_resumes_after_a_killed_gateway_and_counts_once(own_stack, room_name):
    (gateway,) = await own_stack.instances("gateway")
    async with node(PLAYER, "resume", own_stack.url, room_name) as player:
        await eventually(lambda: player.logs.lines or not player.running, "the player to count")
        await own_stack.kill(gateway)
        await succeeds(player)


async def test_the_example_in_the_docs_prints_what_they_say(stack, tmp_path):
    page = (ROOT / "docs/client-js.md").read_text()
    program, printed = re.search(r"```js\n(.*?)```\s*```text\n(.*?)```", page, re.DOTALL).groups()
    (tmp_path / "play.mjs").write_text(program)
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/roomwire-client").symlink_to(ROOT / "clients/web/sdk")
    async with node(tmp_path / "play.mjs", stack.url) as player:
        await succeeds(player)
    assert [line.rstrip() for line in player.logs.lines] == printed.splitlines()
