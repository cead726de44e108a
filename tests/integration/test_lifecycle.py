"""A stack of its own, scaled, harmed and started again."""

import os
from datetime import datetime
from pathlib import Path

import pytest

from harness.local import parent_of
from harness.system import SERVICES, eventually
from harness.watch import room_time_passes, sees


async def test_terrain_workers_are_added_to_and_removed_from_a_running_stack(own_stack, connect):
    stack = own_stack
    player = await connect(stack)
    await player.join("meadow", "before")
    others = {name: await stack.instances(name) for name in SERVICES if name != "terrain-gen"}

    await stack.scale("terrain-gen", 3)
    # The bots need only a few chunks that are not cached, so the room must know who can make them.
    await stack.logs.wait("summary", service="room", workers=3)
    async with stack.bots("meadow", rooms=3, clients=2) as bots:
        await bots.playing()
        for worker in await stack.instances("terrain-gen"):
            await stack.logs.wait("first_chunk", instance=worker.id)
        report = await bots.finish()
    assert (report["mismatches"], report["disconnects"]) == (0, 0)

    await stack.scale("terrain-gen", 1)
    newcomer = await connect(stack)
    room = await newcomer.join("meadow", "after")
    await sees(newcomer, lambda: room.terrain.complete)
    await room_time_passes(player, 100)
    assert {name: await stack.instances(name) for name in others} == others


async def test_what_dies_is_started_again_and_data_outlives_the_stack(own_stack, connect):
    stack = own_stack
    for end in (stack.kill, stack.terminate):
        (timer,) = await stack.instances("timer")
        await end(timer)
        await stack.settled()
        assert await stack.instances("timer") != [timer]

    (router,) = await stack.instances("event-router")
    async with stack.frozen(router):
        await stack.leases_end(router)
    await stack.settled()

    await stack.redis("SET", "test:kept", "yes")
    mark = stack.logs.mark()
    await stack.stop_redis()
    await stack.start_redis()
    await stack.logs.wait("redis_available", since=mark, count=len(SERVICES))
    mark = stack.logs.mark()
    await stack.kill_redis()
    await stack.logs.wait("redis_available", since=mark, count=len(SERVICES))

    await stack.down()
    assert await stack.http("/healthz") is None
    await stack.up()
    assert await stack.redis("GET", "test:kept") == "yes"
    client = await connect(stack)
    room = await client.join("meadow", "after")
    await sees(client, lambda: room.terrain.complete and room.of_prefab("arrow"))


async def test_the_dead_do_not_count_as_living_while_the_log_lags(own_stack):
    stack = own_stack
    (timer,) = await stack.instances("timer")
    before = set(await stack.redis("HKEYS", "rw:members"))

    async def newcomers():
        return set(await stack.redis("HKEYS", "rw:members")) - before

    with stack.logs.unread():
        await stack.kill(timer)
        successors = await eventually(newcomers, "the lease of the next timer")
        assert await stack.instances("timer") == []
    await stack.settled()
    assert {each.id for each in await stack.instances("timer")} == successors


@pytest.mark.only("local")
async def test_the_descriptor_that_libwebsockets_closes_twice_is_out_of_reach(stack):
    gateway = (await stack.instances("gateway"))[0]
    links = Path(f"/proc/{gateway.pid}/fd").iterdir()
    high = [os.path.realpath(link) for link in links if int(link.name) >= 512]
    assert any(target.endswith("[eventfd]") for target in high)


@pytest.mark.only("local")
async def test_stopping_up_stops_every_child(own_stack):
    logs = own_stack.logs
    children = [record["pid"] for record in logs.find("started") if record["service"] in SERVICES]
    children += [record["redis_pid"] for record in logs.find("redis_started")]
    assert len(children) == len(SERVICES) + 1
    assert await own_stack.supervisor.stop() == 0
    assert [pid for pid in children if parent_of(pid)] == []
    assert {record["service"] for record in logs.find("stopped")} >= set(SERVICES)


@pytest.mark.only("local")
async def test_a_room_process_that_cannot_save_gives_up_draining(own_stack, connect):
    stack = own_stack
    await (await connect(stack)).join("parlour", "a")
    await stack.redis("CONFIG", "SET", "maxmemory", 1)
    await stack.terminate(*await stack.instances("room"))
    (stopping,) = await stack.logs.wait("stopping", service="room")
    (abandoned,) = await stack.logs.wait("drain_abandoned", reason="out of time")
    began, ended = (datetime.fromisoformat(each["ts"]) for each in (stopping, abandoned))
    assert (ended - began).total_seconds() > 7.9
    await stack.redis("CONFIG", "SET", "maxmemory", 0)
    await stack.settled()

    await (await connect(stack)).join("parlour", "b")
    await stack.stop_redis()
    await stack.terminate(*await stack.instances("room"))
    await stack.logs.wait("drain_abandoned", reason="Redis is away")
