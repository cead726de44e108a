"""examples/meadow from the keyboard, and through faults."""

from playwright.async_api import expect

from harness.system import eventually
from harness.watch import sees

SHOWS_NINE = "parts.land.stats.loaded === 9 && parts.land.stats.pending === 0"


async def test_two_tabs_see_each_other_move_and_a_reload_keeps_the_seat(enter, publish):
    game = await publish("meadow")
    ada, bob = await enter(game), await enter(game)
    before = await ada.me()
    assert all(ours != theirs for ours, theirs in zip(before, await bob.me(), strict=True))
    await ada.walk("KeyW", seen_by=bob)
    await bob.walk("ArrowLeft", seen_by=ada)
    await bob.page.close()

    await ada.page.reload()
    await ada.playing()
    assert await ada.me() == before


async def test_the_emp_works_from_the_keyboard_and_can_be_undone(enter):
    tab = await enter("meadow", quality="high")  # The whole scene, in this one test.
    await tab.read("void room.on('change', (e, name, value) => { window[name] ||= value; })")
    assert await tab.read("room.object('radio').properties.on")
    await tab.page.keyboard.press("Space")
    await tab.until("window.sway && window.fleeing && !room.object('radio').properties.on")
    await tab.button("Put things back").click()
    await tab.until("room.object('radio').properties.on")
    # The button has the focus now, and must not take the key.
    await tab.page.keyboard.press("Space")
    await tab.until("!room.object('radio').properties.on")


async def test_a_hundred_arrows_reuse_a_few_meshes(enter, publish):
    def rapid_fire(pack):
        pack["prefabs"]["tower"]["behaviours"]["turret"]["every"] = "50ms"
        pack["prefabs"]["arrow"]["behaviours"]["lifetime"]["after"] = "300ms"

    tab = await enter(await publish("meadow", rapid_fire))
    await tab.until("parts.figures.stats.reused >= 100")
    # The player and eight objects, and at most six arrows in the air.
    assert await tab.read("parts.figures.stats.made") <= 9 + 12
    await expect(tab["#overlay"]).to_contain_text(" reused")


async def test_crossing_chunk_borders_far_from_the_origin_keeps_the_window_at_nine(enter, publish):
    start = 1_000_000_000

    def small_chunks(pack):
        pack["terrain"] |= {"grid": "9", "cell_size": "1"}
        pack["prefabs"]["player"]["behaviours"]["walk"]["speed"] = "12"
        pack["rooms"]["meadow"]["player"]["at"] = [str(start), "0", str(-start)]

    tab = await enter(await publish("meadow", small_chunks))
    await tab.until(SHOWS_NINE)
    geometries = "game.screen.stage.renderer.info.memory.geometries"
    before = await tab.read(geometries)

    async def crossed():
        x, loaded = await tab.read("[room.entity.pose.x, parts.land.stats.loaded]")
        assert loaded <= 9
        return x > start + 32  # four borders

    async with tab.holding("KeyD"):
        await eventually(crossed, "a walk across chunks")
    await tab.until(SHOWS_NINE)
    await expect(tab["#overlay"]).to_contain_text("9 loaded, 0 pending")
    # Only what has been in view is counted, so up to nine may come on top.
    assert await tab.read(geometries) <= before + 9
    # What the GPU gets stays small, where a 32-bit float is good to a fraction of a millimetre.
    assert await tab.read("game.screen.stage.camera.position.length()") < 1000
    await tab.until("""Math.abs(
        room.entity.pose.y - room.terrain.height(room.entity.pose.x, room.entity.pose.z)) < 0.1""")


async def test_the_page_plays_on_after_its_room_process_is_killed(stack, enter, play, publish):
    game = await publish("meadow")
    tab, witness = await enter(game), await play(game)
    before, epoch = await tab.me(), witness.room.epoch
    await witness.command("count")  # It is durable, so both seats are saved.
    await stack.kill(await stack.owner(witness.room))
    await sees(witness, lambda: witness.room.epoch > epoch)

    entity = witness.room.by_id(int(before[2]))
    start = entity.position[0]
    async with tab.holding("KeyD"):
        await sees(witness, lambda: entity.position[0] > start + 2)
    await witness.command("fire_emp")
    await tab.until("!room.object('radio').properties.on")
    assert await tab.me() == before
    await stack.settled()


async def test_a_lost_connection_shows_a_notice_and_recovers(stack, browser, open_tab, publish):
    game, tab = await publish("meadow"), await open_tab()
    # Chromium's own lines for each try that fails.
    tab.excused = ["WebSocket connection to", "Failed to load resource: net::"]
    await browser.route("**/radio.obj", lambda route: route.abort())
    await tab.read(f"void (location.hash = 'game={game}')")
    await expect(tab["#toasts .problem"]).to_contain_text("radio.obj")
    await browser.unroute("**/radio.obj")

    before = await tab.me()
    await tab.page.evaluate("""() => {
        const notice = document.querySelector("#notice");
        const note = () => { window.noticed ||= !notice.hidden && notice.textContent; };
        new MutationObserver(note).observe(notice, {attributes: true});
    }""")
    async with browser.expect_event("response", lambda each: each.url.endswith("/radio.obj")):
        await stack.kill(*await stack.instances("gateway"))
    assert await tab.until("window.noticed") == "Reconnecting…"
    await expect(tab["#notice"]).to_be_hidden()
    await tab.playing()
    await tab.page.keyboard.press("Space")
    await tab.until("!room.object('radio').properties.on")
    assert await tab.me() == before
    await stack.settled()
