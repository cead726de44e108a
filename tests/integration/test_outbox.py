"""Webhooks, messages between rooms and the backend's commands, as docs/outbox.md describes them."""

import asyncio
import http.client
import json
from urllib.parse import urlencode

import pytest

from harness.receiver import Receiver
from harness.system import eventually

GAME = """
format: 1
name: {name}
webhooks:
  results: {url}
prefabs:
  vault: {{properties: {{gold: int}}}}
rooms:
  match:
    script: match
    commands:
      win: {{by: server, args: {{gold: int}}}}
  base:
    persistent: true
    objects: [{{name: vault, prefab: vault}}]
    commands:
      deposit:
        by: server
        args: {{gold: int}}
        do:
          - require: {{value: $gold, min: 0, else: no debts}}
          - add: {{vault.gold: $gold}}
          - reply: $vault.gold
"""
MATCH = """
local match = { commands = {} }

function match.commands.win(args)
  room.webhook("results", { winner = "빨강", gold = args.gold })
  room.send("base", "deposit", { gold = args.gold }, { kind = "base" })
  room.finish()
end

return match
"""


async def command(stack, key, body, **query):
    headers = {"Authorization": f"Bearer {await stack.admin_token()}"}
    headers |= {"Idempotency-Key": key} if key else {}

    def exchange():
        connection = http.client.HTTPConnection("127.0.0.1", stack.port, timeout=20)
        try:
            connection.request("POST", f"/admin/v1/room/command?{urlencode(query)}", body, headers)
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()

    return await asyncio.to_thread(exchange)


@pytest.fixture
async def backend(stack, room_name, tmp_path):
    """Publishes the game under the name `room_name`, with its webhook sent here."""
    async with Receiver(stack) as receiver:
        (tmp_path / "game.yaml").write_text(GAME.format(name=room_name, url=receiver.url("won")))
        (tmp_path / "scripts").mkdir()
        (tmp_path / "scripts/match.lua").write_text(MATCH)
        await stack.cli("deploy", tmp_path)
        yield receiver


async def test_a_result_is_retried_unchanged_and_winnings_arrive_once(stack, backend, room_name):
    match, base = f"{room_name}/final", f"{room_name}/base"
    backend.status = 503
    await stack.cli("room", match, "--command", "win", "--kind", "match", "--args", '{"gold": 7}')
    await backend.wait(status=503)

    async def failure_shown():
        return "the receiver answered 503" in (await stack.cli("room", match)).stdout

    await eventually(failure_shown, "the entry in `roomwire room`")
    backend.status = 200
    (delivery,) = await backend.wait()
    assert (delivery.path, delivery.json) == ("/won", {"winner": "빨강", "gold": 7})
    assert delivery.headers["content-type"] == "application/json"
    assert len(backend.distinct()) == 1

    async def emptied():
        shown = json.loads((await stack.cli("room", match, "--json")).stdout)
        return not shown["outbox"]

    await eventually(emptied, "an empty outbox")
    done = await stack.cli("room", base, "--command", "deposit", "--args", '{"gold": 0}')
    assert done.stdout == "Done: 7\n"
    secret = await stack.redis("HGET", "rw:secrets", "webhook_secret")
    assert not any(secret.removeprefix("whsec_") in line for line in stack.logs.lines)


async def test_a_deploy_corrects_the_url_of_a_finished_match(stack, backend, room_name, tmp_path):
    backend.status = 404
    query = {"room": f"{room_name}/final", "command": "win", "kind": "match"}
    await command(stack, "a", '{"gold": 7}', **query)
    await backend.wait(status=404)
    async with Receiver(stack) as moved:
        (tmp_path / "game.yaml").write_text(GAME.format(name=room_name, url=moved.url("won")))
        await stack.cli("deploy", tmp_path)
        await moved.wait()
        assert moved.distinct() == backend.distinct()


async def test_a_backend_command_takes_effect_once_for_each_key(stack, backend, room_name):
    async def deposit(key, body, **query):
        query = {"room": f"{room_name}/base", "command": "deposit"} | query
        status, answer = await command(stack, key, body, **query)
        if status == 200:
            return answer["value"], answer["repeated"]
        return status, answer["error"]["code"]

    assert await deposit("a", '{"gold": 5}') == (404, "no_room")
    assert await deposit("a", '{"gold": 5}', kind="castle") == (400, "invalid")
    assert await deposit("a", '{"gold": 5}', kind="base") == (5, False)
    assert await deposit("a", '{ "gold":5 }') == (5, True)
    assert await deposit("a", '{"gold": 6}') == (409, "key_reused")
    assert await deposit("b", '{"gold": -1}') == (422, "rejected")
    for key, body in ((None, '{"gold": 1}'), ("c", "[1]"), ("c", "{"), ("c", '{"silver": 1}')):
        assert await deposit(key, body) == (400, "invalid")
    assert await deposit("c", '{"gold": 1}') == (6, False)
