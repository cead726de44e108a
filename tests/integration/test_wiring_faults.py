"""Signals are neither lost nor doubled when routers die, or when the whole stack restarts."""

from harness.watch import room_time_passes, sees


async def test_a_counter_fed_100000_signals_while_routers_are_killed_reads_100000(
    clock_stack, connect, room_name
):
    client = await connect(clock_stack)
    meter = (await client.join("switchboard", room_name)).object("meter")
    for fed in (0, 50_000):
        # These need three evaluations, and a router is killed after the first.
        (router,) = await clock_stack.instances("event-router")
        await client.command("clicks", tens=4000)
        await sees(client, lambda fed=fed: meter["total"] > fed)
        await clock_stack.kill(router)
        await clock_stack.settled()
        await sees(client, lambda fed=fed: meter["total"] >= fed + 40_000)

        # The next dies with a call that it has not answered.
        (router,) = await clock_stack.instances("event-router")
        await clock_stack.freeze(router)
        await client.command("clicks", tens=1000)
        await room_time_passes(client, 200)
        assert meter["total"] == fed + 40_000
        await clock_stack.kill(router)
        await clock_stack.settled()
        await sees(client, lambda fed=fed: meter["total"] >= fed + 50_000)

    await client.command("note", value=1)
    await sees(client, lambda: meter["sent"] == 1)
    assert (meter["total"], meter["readings"]) == (100_000, 100_000)


async def test_a_signal_that_waits_in_a_delay_arrives_once_after_the_stack_restarts(
    clock_stack, connect, room_name
):
    before = await connect(clock_stack)
    meter = (await before.join("switchboard", room_name)).object("meter")
    await before.command("note", value=7)
    await sees(before, lambda: meter["sent"] == 7)
    await clock_stack.down()

    await clock_stack.up()
    after = await connect(clock_stack)
    meter = (await after.join("switchboard", room_name)).object("meter")
    assert meter["arrivals"] == 0
    await clock_stack.cli("clock", "--advance", "1h")
    await sees(after, lambda: meter["arrivals"])
    await after.command("note", value=8)
    await sees(after, lambda: meter["sent"] == 8)
    assert (meter["late"], meter["arrivals"]) == (7, 1)
