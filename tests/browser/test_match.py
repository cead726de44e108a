"""examples/fortress from the lobby to the upgrade that the prize buys."""

import re

from playwright.async_api import expect


def short_match(pack):
    """Blue has a wall for one boulder, and nobody's soldiers do harm."""
    pack["prefabs"]["soldier"]["behaviours"].pop("turret")
    pack["prefabs"]["catapult"]["behaviours"]["target"]["range"] = "100"
    pack["prefabs"]["catapult"]["behaviours"]["turret"]["range"] = "100"
    pack["prefabs"]["boulder"]["behaviours"]["projectile"]["speed"] = "40"
    referee, _mine, _red, blue, *_ = pack["rooms"]["match"]["objects"]
    referee["set"] = {"income": "0"}
    blue["set"] = {"hp": "50", "supplies": "0"}


async def test_a_match_is_won_and_its_prize_buys_an_upgrade(open_tab, publish):
    game = await publish("fortress", short_match)
    tab = await open_tab()
    card = tab.page.get_by_role("article", name=game)
    await card.get_by_role("button", name="Play").click()
    await tab.playing()

    await tab.button("soldiers").click()
    await expect(tab["#toasts .refusal"]).to_have_text("The battle has not begun")
    await tab.page.keyboard.press("Enter")
    await expect(tab["#hud"]).to_contain_text(re.compile(r"[23]:\d\d"))
    await expect(tab["#hud"]).to_contain_text("Supplies: 60")

    # The camera looks at the middle of the field, 28 m from the castles.
    await tab["#view"].click()
    await tab.until("Math.hypot(...Object.values(room.object('red').properties.banner)) < 12")
    await tab.button("catapult").click()
    await expect(tab["#outcome"]).to_have_text("Red wins")
    await expect(tab["#summary"]).to_contain_text("100 gold")

    await tab.button("Lobby").click()
    await card.get_by_role("button", name="Open").click()
    await expect(tab["#hud"]).to_contain_text("Gold: 100")
    await tab.page.keyboard.press("KeyU")
    await expect(tab["#hud"]).to_contain_text(re.compile(r"Gold: 0.*Ready in 7:59:\d\d"))
