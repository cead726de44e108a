"""The page draws any pack: with no look, with a broken model, or changed in play."""

from playwright.async_api import expect


async def test_a_pack_with_no_look_is_playable(enter, publish):
    def add_command(pack):
        pack["rooms"]["meadow"]["commands"]["echo"] = {
            "args": {"words": "text", "times": {"type": "int", "default": "1"}},
            "do": [{"reply": "$words"}],
        }

    tab = await enter(await publish("meadow", add_command, {"look.yaml": None}))
    await tab.walk("KeyD", seen_by=tab)
    await tab.page.keyboard.press("Digit1")
    await expect(tab["#toasts"]).to_contain_text("Emp: 0.6")
    await tab.button("Count").click()
    await expect(tab["#hud"]).to_have_text("Counter: 1")

    await tab.button("Echo").click()
    await tab.page.keyboard.type("was <b>1</b>\n")  # Here these are not the game's keys.
    await expect(tab["#toasts"]).to_contain_text("Echo: was <b>1</b>")

    # A form that stayed open would leave the lobby unable to take a click.
    await tab.button("Echo").click()
    await tab.page.evaluate("location.hash = ''")
    await expect(tab["#lobby"]).to_be_visible()
    await expect(tab["dialog[open]"]).to_have_count(0)


async def test_a_new_version_redraws_and_a_broken_model_is_named(enter, publish):
    tab = await enter(await publish("meadow"))
    before = await tab.me()
    await tab.until("parts.land.stats.loaded === 9")
    look = "format: 1\ntitle: Second\nprefabs: {tower: {parts: [{model: tower.obj}]}}\n"
    await publish("meadow", files={"look.yaml": look, "assets/tower.obj": "v 0 0 0\nf 1 2 9\n"})

    await expect(tab["#toasts .problem"]).to_contain_text("tower.obj", ignore_case=True)
    await expect(tab["#title"]).to_have_text("Second")
    await tab.until("parts.land.stats.loaded === 9")
    await tab.walk("KeyW", seen_by=tab)
    assert await tab.me() == before
