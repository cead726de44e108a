"""Deploying, rolling back and watching, as docs/updating.md describes them."""

import asyncio
import http.client
import json
import random

import pytest

from harness.clients import game_is_served
from harness.programs import Program
from harness.store import checkpoint_where, hibernation
from harness.system import BIN, eventually, free_port
from harness.watch import sees
from roomwire_client import Client

GAME = """
format: 1
name: {name}
prefabs:
  bank:
    properties: {{{properties}}}
rooms:
  vault:
    persistent: true
    objects: [{{name: bank, prefab: bank}}]
    start: [schedule: {{job: audit, name: audit, every: 1h}}]
    jobs: {{audit: {{do: []}}}}
    commands:
      earn: {{durable: true, do: [add: {{bank.gold: {wage}}}, reply: $bank.gold]}}
"""


def write(folder, name, wage=1, properties="gold: int"):
    """Saves by renaming, as many editors do."""
    folder.mkdir(exist_ok=True)
    (folder / "game.tmp").write_text(GAME.format(name=name, wage=wage, properties=properties))
    (folder / "game.tmp").rename(folder / "game.yaml")


async def deploy(stack, *arguments):
    return json.loads((await stack.cli("deploy", "--json", *arguments)).stdout)["pack"]


async def first_player(stack, connect, game):
    client = await connect(stack)
    await game_is_served(client, game)
    await client.join(game, "a")
    return client


async def runs(client, pack):
    await sees(client, lambda: client.room.schema.pack == pack)


async def test_a_player_stays_through_a_deploy_bad_packs_and_a_rollback(
    spare_stack, connect, tmp_path
):
    write(tmp_path, "mint")
    first = await deploy(spare_stack, tmp_path)
    client = await first_player(spare_stack, connect, "mint")
    assert await client.durable("earn") == 1

    write(tmp_path, "mint", wage=10)
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/large").write_bytes(random.Random(1).randbytes(3 << 20))
    second = await deploy(spare_stack, tmp_path)
    await runs(client, second)
    assert await client.durable("earn") == 11
    assert await spare_stack.redis("TTL", f"rw:pack:{second}") == -1

    write(tmp_path, "mint", properties="gold: nonsense")
    assert "game.yaml:6:" in (await spare_stack.cli("deploy", tmp_path, status=1)).stderr
    write(tmp_path, "mint", properties="gold: int, gems: int")
    await runs(client, third := await deploy(spare_stack, tmp_path))
    refused = await spare_stack.cli("deploy", "--rollback", "--game", "mint", status=1)
    assert "the property bank.gems is gone" in refused.stderr
    assert await spare_stack.redis("HGET", "rw:games", "mint") == third

    assert await deploy(spare_stack, "--rollback", second[:8], "--force") == second
    await runs(client, second)
    assert await client.durable("earn") == 21
    listed = await spare_stack.cli("deploy", "--list", "--game", "mint")
    assert [line.split()[1] for line in listed.stdout.splitlines()[1:]] == [second, third, first]


async def test_a_named_job_that_is_declared_again_stays_one_job_with_its_deadline(
    spare_stack, connect, tmp_path
):
    async def jobs_under(pack):
        saved = await checkpoint_where(spare_stack, client.room, lambda each: each.pack == pack)
        return [(job.name, job.due_ms, job.period_ms) for job in saved.jobs.jobs]

    write(tmp_path, "tally")
    first = await deploy(spare_stack, tmp_path)
    client = await first_player(spare_stack, connect, "tally")
    (job,) = await jobs_under(first)
    write(tmp_path, "tally", wage=2)
    assert await jobs_under(await deploy(spare_stack, tmp_path)) == [job]


async def test_a_sleeping_room_migrates_when_it_wakes(spare_stack, connect, tmp_path):
    write(tmp_path, "hoard", wage=5)
    await deploy(spare_stack, tmp_path)
    client = await first_player(spare_stack, connect, "hoard")
    room = client.room
    await client.durable("earn")
    await client.leave()
    await hibernation(spare_stack, room)

    write(tmp_path, "hoard", properties="gems: {type: int, initial: 3}, gold: float")
    pack = await deploy(spare_stack, tmp_path)
    await client.join("hoard", "a")
    assert client.room.schema.pack == pack
    bank = client.room.object("bank")
    assert (bank["gems"], bank["gold"]) == (3, 5.0)


async def test_a_room_that_slept_through_a_forced_version_moves_to_a_later_one(
    spare_stack, connect, tmp_path
):
    write(tmp_path, "relic")
    await deploy(spare_stack, tmp_path)
    client = await first_player(spare_stack, connect, "relic")
    room = client.room
    await client.durable("earn")
    await client.leave()
    await hibernation(spare_stack, room)

    def write_without_gold(wage):
        write(tmp_path, "relic", wage=wage)
        game = tmp_path / "game.yaml"
        game.write_text(game.read_text().replace("gold", "coins"))

    write_without_gold(2)
    await deploy(spare_stack, tmp_path, "--force")
    write_without_gold(3)
    pack = await deploy(spare_stack, tmp_path)
    await client.join("relic", "a")
    assert client.room.schema.pack == pack
    assert await client.durable("earn") == 3


async def test_the_gateway_checks_an_upload_and_its_sender(spare_stack):
    def post(token, size, body=b""):
        connection = http.client.HTTPConnection("127.0.0.1", spare_stack.port, timeout=20)
        try:
            headers = {"Authorization": f"Bearer {token}", "Content-Length": str(size)}
            connection.request("POST", "/admin/v1/deploy", body, headers)
            answer = connection.getresponse()
            return answer.status, json.load(answer)["error"]
        finally:
            connection.close()

    token = await spare_stack.admin_token()
    status, error = await asyncio.to_thread(post, "a-wrong-token", 2 << 20)
    assert (status, error["code"]) == (401, "unauthorized")
    status, error = await asyncio.to_thread(post, token, 100 << 20)
    assert (status, error["code"]) == (413, "too_large")
    status, error = await asyncio.to_thread(post, token, 7, b"no pack")
    assert (status, error["code"]) == (422, "broken")
    assert [set(each) for each in error["problems"]] == [{"file", "line", "column", "message"}]


@pytest.mark.only("local")
async def test_watch_reloads_on_save_and_keeps_what_runs_if_the_save_is_bad(tmp_path):
    folder, port = tmp_path / "my game", free_port()
    write(folder, "mint", properties="gold: int, gems: int")
    flags = ["--game", folder, "--watch", "--port", port, "--data", tmp_path / "data"]

    async def says(text, count=1):
        await eventually(lambda: sum(text in line for line in up.errors.lines) >= count, text, 60)

    async with Program(BIN / "roomwire", "up", *flags) as up:
        await says("Roomwire is serving")
        async with Client(f"ws://127.0.0.1:{port}") as client:
            await client.join("mint", "a")
            assert await client.durable("earn") == 1
            write(folder, "mint", properties="gold: nonsense")
            await says("my game/game.yaml:6:")
            write(folder, "mint")
            await says("the property bank.gems is gone")
            assert not up.logs.find("room_reloaded")

            pack = client.room.schema.pack
            write(folder, "mint", wage=10, properties="gold: int, gems: int")
            await says("Reloaded mint")
            await sees(client, lambda: client.room.schema.pack != pack)
            assert await client.durable("earn") == 11
            (folder / "assets/new").mkdir(parents=True)
            (folder / "assets/new/note.txt").write_text("hello")
            await says("Reloaded mint", 2)
    assert up.process.returncode == 0
    assert not up.logs.find("child_exited")
