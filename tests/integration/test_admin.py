"""The admin API and its commands, as docs/admin.md describes them."""

import json
from types import SimpleNamespace

import pytest

from harness.admin import bearer, call, send
from harness.clients import refusal
from harness.programs import Service, roomwire
from harness.store import checkpoint_where, ending, hibernation, key_of, rings
from harness.system import eventually, free_port
from harness.watch import sees

HOUR_MS = 3_600_000


async def get(stack, route, **query):
    return await call(stack, "GET", route, **query)


async def all_pages(stack, route, **query):
    page = await get(stack, route, **query)
    items = page[route]
    while page["next"]:
        page = await get(stack, route, **query, after=page["next"])
        items += page[route]
    return items


async def cli_json(stack, *arguments, status=0):
    return json.loads((await stack.cli(*arguments, "--json", status=status)).stdout)


def id_of(room):
    return f"{room.game}/{room.name}"


async def test_the_commands_need_no_set_up_and_the_token_is_never_logged(stack, request):
    async def run(*arguments):
        if request.config.getoption("stack") == "compose":
            return await stack.compose("exec", "-T", "gateway", "roomwire", *arguments)
        return await roomwire(*arguments, "--data", stack.folder / "data")

    token = await stack.admin_token()
    assert (await run("admin-token")).stdout == f"{token}\n"
    await checkpoint_where(stack, SimpleNamespace(game="clockwork", name="calendar"), rings)
    assert "clockwork/calendar" in (await run("rooms")).stdout
    assert "roomwire admin-token" in (await stack.logs.wait("admin_api"))[0]["hint"]
    assert not any(token in line for line in stack.logs.lines)


async def test_refusals_are_json(stack):
    good = bearer(await stack.admin_token())
    for method, target, headers, expected in [
        ("GET", "rooms", {}, (401, "unauthorized")),
        ("GET", "rooms", bearer("x" * 64), (401, "unauthorized")),
        ("GET", "nothing", good, (404, "no_route")),
        ("GET", "room?room=meadow/nowhere", good, (404, "no_room")),
        ("GET", "rooms?game=*", good, (404, "no_game")),
        ("POST", "room/lock?room=meadow/nowhere", good, (404, "no_room")),
        ("POST", "room/kick?room=meadow/a&player=one", good, (400, "invalid")),
        ("POST", "room/lock", good | {"Content-Length": "2000000"}, (413, "too_large")),
        ("POST", "clock/advance?by_ms=1", good, (403, "test_clock_off")),
        ("GET", "room/lock", good, (405, "wrong_method")),
    ]:
        status, body, answer_headers = await send(stack.port, method, target, headers)
        assert (status, body["error"]["code"]) == expected
        assert body["error"]["message"]
    assert answer_headers["Allow"] == "POST"
    assert (await send(stack.port, "GET", "clock?", good))[0] == 200
    assert "--test-clock" in (await stack.cli("clock", "--advance", "8h", status=1)).stderr
    await stack.cli("clock", "--advance", "soon", status=2)


@pytest.mark.parametrize("name", ["a//b/../c", "100% & x=1;y+z?#", "%2F", "../", "部屋 [*]"])
async def test_any_printable_name_reaches_its_room(stack, connect, name):
    client = await connect(stack)
    await client.create("meadow", name, invite_only=True)
    await stack.cli("room", name, "--lock")
    room = (await cli_json(stack, "room", f"meadow/{name}"))["room"]
    assert (room["name"], room["locked"], room["invite_only"]) == (name, True, True)
    assert room["invite"] == client.room.invite
    assert f"meadow/{name}" in (await stack.cli("rooms", "--game", "meadow")).stdout


async def test_a_bare_name_must_belong_to_one_game(stack, play, room_name):
    await play("meadow")
    await play("parlour")
    assert "GAME/NAME" in (await stack.cli("room", room_name, "--finish", status=1)).stderr


async def test_a_players_text_cannot_steer_the_terminal(stack, play, room_name):
    client = await play("parlour")
    motto = "\x1b[2J\x9b31m\u202e"
    looks = {"mood": 0.5, "size": 2.0, "aim": (1.0, 2.0, 3.0), "tint": 1, "friend": 0, "bag": []}
    await client.command("dress", motto=motto, **looks)

    async def saved():
        entities = (await get(stack, "room", room=id_of(client.room)))["entities"]
        return entities and entities[0]["properties"]["motto"] == motto

    await eventually(saved, "the motto in a checkpoint")
    for flags in ([], ["--json"]):
        shown = (await stack.cli("room", room_name, *flags)).stdout
        assert "[2J" in shown
        assert shown.replace("\n", "").isprintable()


async def test_rooms_entities_and_jobs_come_in_pages(stack, connect, room_name):
    rooms = {f"clockwork/{room_name}-{number}" for number in range(3)}
    for room in rooms:
        client = await connect(stack)
        await client.join(*room.split("/"))
        for name in "abc":
            await client.durable("once_utc", name=name, ms=HOUR_MS)
    assert rooms <= {each["id"] for each in await all_pages(stack, "rooms", limit=1)}
    jobs = await all_pages(stack, "jobs", game="clockwork", limit=2)
    found = {(job["room"], job["name"]) for job in jobs if job["room"] in rooms}
    assert found == {(room, name) for room in rooms for name in "abc"}
    entities = await all_pages(stack, "entities", room=room, limit=1)
    assert [each["prefab"] for each in entities] == ["bell", "visitor"]


async def test_looking_at_a_sleeping_room_wakes_nothing(stack, play, room_name):
    client = await play("clockwork")
    room = client.room
    await client.durable("once_utc", name="harvest", ms=8 * HOUR_MS)
    await client.durable("every_room", name="chime", ms=HOUR_MS)
    await client.leave()
    await hibernation(stack, room)

    shown = await cli_json(stack, "room", room_name)
    assert shown["entities"][0]["properties"] == {"rings": 0, "starts": 1}
    assert 7 * HOUR_MS < shown["room"]["wakes_in_ms"] <= 8 * HOUR_MS
    chime, harvest = (await cli_json(stack, "jobs", room_name))["jobs"]
    assert (chime["clock"], chime["every_ms"], chime["paused"]) == ("room", HOUR_MS, True)
    assert (harvest["name"], harvest["clock"], harvest["paused"]) == ("harvest", "utc", False)
    assert "7h 59m" in (await stack.cli("jobs", room_name)).stdout
    record = (await get(stack, "room", room=id_of(room)))["room"]
    assert (record["state"], record["epoch"]) == ("hibernating", room.epoch)


async def test_orders_are_saved_before_they_are_answered(stack, play, connect, room_name):
    first, second = await play("clockwork"), await play("clockwork")
    room, newcomer = first.room, await connect(stack)
    await stack.cli("room", room_name, "--lock")
    assert await refusal(newcomer.join("clockwork", room_name)) == "ROOM_LOCKED"
    await stack.cli("room", room_name, "--kick", 2)
    players = (await cli_json(stack, "room", room_name))["players"]
    assert [each["account"] for each in players] == [first.account]
    await eventually(lambda: second.departure, "the kick")
    assert "no seat" in (await stack.cli("room", room_name, "--kick", 2, status=1)).stderr
    await stack.cli("room", room_name, "--unlock")
    await newcomer.join("clockwork", room_name)
    assert "not in quarantine" in (await stack.cli("room", room_name, "--delete", status=1)).stderr
    await stack.cli("room", room_name, "--finish")
    await eventually(lambda: first.departure, "the end of the game")
    await ending(stack, room)


async def quarantine(stack, client):
    """Damages the checkpoint of the client's room, and returns the good one."""
    room = client.room
    await client.leave()
    await hibernation(stack, room)
    good = (await stack.redis_hash(key_of(room)))["checkpoint"]
    await stack.redis("HSET", key_of(room), "checkpoint", b"\xff" * 8)
    assert await refusal(client.join(room.game, room.name)) == "QUARANTINED"
    return good


async def test_a_released_room_runs_again_and_keeps_its_deadline(stack, play, room_name):
    client = await play("clockwork")
    room = client.room
    await client.durable("once_utc", name="harvest", ms=HOUR_MS)
    good = await quarantine(stack, client)
    assert "its checkpoint is unusable" in (await stack.cli("rooms")).stdout
    assert "damaged: it cannot be decoded" in (await stack.cli("room", room_name, status=1)).stdout
    assert id_of(room) in (await cli_json(stack, "jobs", status=1))["damaged"]
    assert "quarantine" in (await stack.cli("room", room_name, "--lock", status=1)).stderr

    await stack.redis("HSET", key_of(room), "checkpoint", good)
    await stack.cli("room", room_name, "--unquarantine")

    async def sleeps_until_its_job():
        return float(await stack.redis("ZSCORE", "rw:deadlines", id_of(room)) or 0)

    await eventually(sleeps_until_its_job, "the room's deadline")
    await client.join("clockwork", room_name)
    assert 0 < await client.command("remaining", name="harvest") < HOUR_MS


async def test_deleting_a_room_returns_its_grants_invite_and_listing(stack, play, room_name):
    client = await play("clockwork")
    room = client.room
    await quarantine(stack, client)
    pool = f"rw:pool:clockwork/{room_name}"
    grants = f"rw:grants:{id_of(room)}"
    await stack.redis("HSET", pool, "rooms", 2, "granted", 12, "active", 4)
    await stack.redis("HSET", grants, f"{room_name}:granted", 8, f"{room_name}:active", 3)
    await stack.cli("room", room_name, "--delete")
    assert await stack.redis("HMGET", pool, "rooms", "granted", "active") == ["1", "4", "1"]
    assert not await stack.redis("EXISTS", key_of(room), grants)
    assert not await stack.redis("HEXISTS", "rw:invites", room.invite)
    assert not await stack.redis("HEXISTS", "rw:rooms:clockwork", room_name)


async def test_the_test_clock_fires_long_jobs_and_ends_no_lease(clock_stack, connect, room_name):
    stack = clock_stack
    await stack.logs.wait("test_clock_on", level="warn")
    awake, asleep = await connect(stack), await connect(stack)
    await awake.join("clockwork", room_name)
    sleeper = await asleep.join("clockwork", f"{room_name}-asleep")
    for client in (awake, asleep):
        await client.durable("once_room", name="by room time", ms=8 * HOUR_MS)
        await client.durable("once_utc", name="by UTC", ms=8 * HOUR_MS)
    await asleep.leave()
    await hibernation(stack, sleeper)
    members = set(await stack.redis("HKEYS", "rw:members"))

    assert (await cli_json(stack, "clock", "--advance", "8h"))["skipped_ms"] == 8 * HOUR_MS
    await sees(awake, lambda: awake.room.object("bell")["rings"] == 2)
    await checkpoint_where(stack, sleeper, lambda checkpoint: rings(checkpoint) == 1)
    (left,) = (await get(stack, "jobs", room=id_of(sleeper)))["jobs"]
    assert left["name"] == "by room time"
    assert set(await stack.redis("HKEYS", "rw:members")) == members


@pytest.mark.only("local")
async def test_a_chosen_token_reaches_every_gateway(clock_stack):
    stack, chosen = clock_stack, "chosen-by-the-operator"
    old = await stack.admin_token()
    flags = [*stack.service_flags(), "--port", free_port()]
    async with Service("gateway", *flags, "--admin-token", "short") as refused:
        assert await refused.wait() == 2

    async def accepted():
        return (await send(stack.port, "GET", "clock", bearer(chosen)))[0] == 200

    async with Service("gateway", *flags, "--admin-token", chosen) as second:
        await eventually(accepted, "the first gateway to take the new token")
    assert (await send(stack.port, "GET", "clock", bearer(old)))[0] == 401
    assert not any(chosen in line for line in second.logs.lines)


async def test_without_redis_the_answer_is_503(clock_stack):
    headers = bearer(await clock_stack.admin_token())
    await clock_stack.stop_redis()
    try:
        status, body, _ = await send(clock_stack.port, "GET", "rooms", headers)
        assert (status, body["error"]["code"]) == (503, "unavailable")
    finally:
        await clock_stack.start_redis()
        await clock_stack.settled()
    assert (await send(clock_stack.port, "GET", "rooms", headers))[0] == 200
