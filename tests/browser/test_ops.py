"""Faults on a real stack, as the person on call sees them on the Ops page and in `roomwire top`."""

import asyncio
import contextlib
import json

import pytest
from playwright.async_api import expect

from harness.clients import game_is_served, rejection
from harness.programs import roomwire
from harness.stack import SUMMARY_MS
from harness.system import ROOT, SERVICES, eventually
from tab import Tab

pytestmark = pytest.mark.only("local")

MARKUP = "<img src=x onerror=alert(1)>"
GAME = """
format: 1
name: orchard
prefabs:
  apple: {pool: {prewarm: 1, game_quota: 2}}
rooms:
  grove:
    script: grove
    commands: {shake: {}, fumble: {}}
"""
SCRIPT = f"""local commands = {{}}
function commands.fumble() error("{MARKUP}") end
function commands.shake()
  for _ = 1, 8 do room.spawn("apple") end
end
return {{ commands = commands }}
"""
#: What each dashboard must say of each fault.
CAUSES = {
    "script_failing": ["scripts/grove.lua:2", "orchard/east", MARKUP],
    "pool_at_quota": ["apple", "orchard", "game_quota"],
    "no_timer": ["No timer", "died or froze"],
    "no_terrain_worker": ["No terrain worker", "died or froze"],
    "redis_down": ["cannot reach Redis", "redis.sock"],
}


@contextlib.asynccontextmanager
async def repeating(action):
    """Keeps a fault going, since its alert clears when it ends."""

    async def repeat():
        while not done.is_set():
            await action()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), SUMMARY_MS / 1000)

    done = asyncio.Event()
    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        done.set()
        await task


class Dashboards(Tab):
    def __init__(self, page, stack, folder):
        super().__init__(page, f"http://127.0.0.1:{stack.port}")
        self.logs = stack.logs
        self.file = folder / "saved.log"

    async def top(self, *flags):
        self.file.write_text("".join(f"{line}\n" for line in list(self.logs.lines)))
        result = await roomwire("top", "--once", *flags, self.file)
        assert result.stdout, result.stderr
        return result.stdout

    async def top_alerts(self):
        return {alert["id"]: alert for alert in json.loads(await self.top("--json"))["alerts"]}

    def alert(self, name):
        return self[f"[data-alert={name}]"]

    async def are_calm(self):
        await expect(self["#calm"]).to_be_visible()
        await expect(self["[data-alert]"]).to_have_count(0)
        assert await self.top_alerts() == {}

    async def name(self, fault):
        """Both give the cause and the remedy, and the runbook has the section that they cite."""

        async def in_top():
            return (await self.top_alerts()).get(fault)

        await expect(self.alert(fault)).to_be_visible()
        for words in CAUSES[fault]:
            await expect(self.alert(fault)).to_contain_text(words)
        alert = await eventually(in_top, f"{fault} in top")
        remedy = alert["remedy"].replace("`", "")
        assert remedy
        await expect(self.alert(fault).locator(".remedy")).to_contain_text(remedy)
        screen = " ".join((await self.top()).replace("`", "").split())
        for words in (*CAUSES[fault], remedy):
            assert words in screen
        assert f"\n## {alert['runbook']}\n" in (ROOT / "docs/runbook.md").read_text()

    async def show_only(self, *faults):
        for fault in CAUSES:
            await expect(self.alert(fault)).to_have_count(int(fault in faults))
        assert (await self.top_alerts()).keys() & CAUSES.keys() == set(faults)

    async def find_the_script_error(self):
        lines = self["#tail summary"]
        await self["#search"].fill("no line has this")
        await expect(self["#tail-note"]).to_have_text("No recent line matches.")
        await self["#search"].fill("ONERROR=alert")
        await expect(lines.first).to_contain_text(MARKUP)
        await expect(lines.filter(has_not_text="script_error")).to_have_count(0)
        await self["#service"].select_option("timer")
        await expect(lines).to_have_count(0)
        await self["#service"].select_option("")
        await self["#search"].fill("")
        await expect(lines.filter(has_text="player_joined").first).to_be_attached()
        await self["#level"].select_option("error")
        await expect(lines.filter(has_text="player_joined")).to_have_count(0)
        await expect(lines.filter(has_text="script_error").first).to_be_attached()
        await self["#level"].select_option("")
        await expect(self["#digest img"]).to_have_count(0)


async def test_both_dashboards_name_five_faults(own_stack, browser, connect, tmp_path):
    stack, token = own_stack, await own_stack.admin_token()
    (tmp_path / "orchard/scripts").mkdir(parents=True)
    (tmp_path / "orchard/game.yaml").write_text(GAME)
    (tmp_path / "orchard/scripts/grove.lua").write_text(SCRIPT)
    await stack.cli("deploy", tmp_path / "orchard")
    picker, walker, latecomer = [await connect(stack) for _ in range(3)]
    await game_is_served(picker, "orchard")
    await picker.join("orchard", "east")
    await walker.join("meadow", "hills")

    ops = Dashboards(await browser.new_page(), stack, tmp_path)
    await ops.page.set_viewport_size({"width": 1280, "height": 900})
    await ops.page.goto(f"{ops.origin}/console/")
    await ops.until("!document.getElementById('lobby').hidden")
    await ops.page.get_by_role("link", name="Ops").click()
    await ops["#token"].fill(token)
    await ops.button("Sign in").click()
    await expect(ops["#services b"]).to_have_text(["1 running"] * len(SERVICES))
    await expect(ops["#rooms tr"].filter(has_text="meadow/hills")).to_contain_text("running")
    await expect(ops["#charts figure"].filter(has_text="Players").locator("b")).to_have_text("2")
    await ops.are_calm()

    # `roomwire up` would replace a killed process at once. The frozen ones take seconds to be
    # missed, which the other faults fill.
    silenced = [*await stack.instances("timer"), *await stack.instances("terrain-gen")]
    async with stack.frozen(*silenced), repeating(lambda: rejection(picker.command("fumble"))):
        await latecomer.join("meadow-small-chunks", "void")
        await ops.name("script_failing")
        await ops.find_the_script_error()
        await expect(ops.alert("pool_at_quota")).to_have_count(0)
        async with repeating(lambda: picker.command("shake")):
            await ops.name("pool_at_quota")
            pool = ops["#pools tr"].filter(has_text="orchard/apple")
            await expect(pool).to_contain_text("at quota")
            await ops.name("no_timer")
            await ops.name("no_terrain_worker")
            await ops.show_only(*CAUSES.keys() - {"redis_down"})
    for fault in ("no_timer", "no_terrain_worker"):
        await expect(ops.alert(fault)).to_have_count(0)

    await stack.stop_redis()
    await ops.page.reload()
    await ops.name("redis_down")
    await expect(ops["[data-alert]"].first).to_have_attribute("data-alert", "redis_down")
    outage = ops.file.read_text()
    await stack.start_redis()
    await expect(ops.alert("redis_down")).to_have_count(0)

    for encoding in ("utf-8", "utf-16"):
        saved = tmp_path / f"{encoding}.log"
        saved.write_text(outage, encoding, newline="\r\n")
        await ops["#file"].set_input_files(saved)
        await expect(ops["#source"]).to_contain_text(saved.name)
        await expect(ops.alert("redis_down")).to_be_visible()
    await ops.find_the_script_error()
    await ops.button("Back to live").click()
    await expect(ops.alert("redis_down")).to_have_count(0)
    await ops.until(
        "Object.values(Chart.instances)[0].data.datasets[0].data.some((players) => players > 1)"
    )
    assert ops.errors == []

    await ops["#file"].set_input_files(tmp_path / "orchard/game.yaml")
    await expect(ops["#problem"]).to_contain_text("game.yaml was not opened")

    async with stack.frozen(*await stack.instances("gateway")):
        await expect(ops.page.get_by_text("lost the gateway")).to_be_visible()
        await expect(ops["#calm"]).to_be_hidden()
    await expect(ops["#lost"]).to_be_hidden()
