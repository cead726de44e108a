"""Finding a game, and bringing a friend."""

import pytest
from playwright.async_api import expect

MARKUP = "<img src=x onerror=alert(1)>名前"


def card(tab, game):
    return tab.page.get_by_role("article", name=game, exact=True)


async def test_a_newcomer_plays_and_a_friend_follows_the_link(open_tab, publish):
    game = await publish("meadow")
    ada = await open_tab()
    await ada["#name"].fill(MARKUP)
    await card(ada, game).get_by_role("button", name="Private").click()
    await ada.playing()
    await ada.button("Invite").click()
    link = await ada["#invite-link"].input_value()

    bob = await open_tab(link.partition("#")[2])
    await bob.playing()
    assert await bob.read("room.name") == await ada.read("room.name")
    await ada.page.reload()  # A private room takes its own players back.
    await ada.playing()
    await ada.button("Leave").click()
    await expect(bob["#players li"]).to_have_count(1)
    await ada["#code"].fill(f" {link[-8:].lower()} ")
    await ada["#code"].press("Enter")

    await expect(bob["#players bdi"].last).to_have_text(MARKUP)
    await expect(bob["#play img"]).to_have_count(0)
    assert MARKUP in await bob.until("parts.figures.labels.length === 2 && parts.figures.labels")


async def test_a_listed_room_can_be_watched_and_joined(open_tab, publish, play, room_name):
    await play(await publish("meadow"))
    tab = await open_tab("invite=AAAAAAAA")
    await expect(tab["#problem"]).to_contain_text("invite")
    await expect(card(tab, room_name)).to_contain_text("1 of 16")

    await card(tab, room_name).get_by_role("button", name="Watch").click()
    await expect(tab["#players"]).to_contain_text("you, watching")
    await expect(tab["footer button"]).to_have_count(0)
    await tab.page.go_back()
    await card(tab, room_name).get_by_role("button", name="Join").click()
    await tab.until("room?.entity?.active && room.players.size === 2")


async def test_a_game_whose_look_fails_does_not_hide_the_others(open_tab, publish, play):
    pack = (await play(await publish("meadow"))).room.schema.pack
    tab = await open_tab()
    await tab.until("Boolean(client)")
    tab.excused.append("404")
    await tab.page.route(f"**/{pack}/look.json", lambda route: route.fulfill(status=404))
    await tab.page.reload()
    await expect(tab["#problem"]).to_contain_text("is left out. The game's look did not load")
    await expect(card(tab, "meadow")).to_be_visible()


async def test_a_closed_tabs_account_goes_to_the_next(open_tab):
    first = await open_tab()
    account = await first.until("client?.account")
    await first.page.goto("about:blank")
    second = await open_tab()
    assert await second.until("client?.account") == account
    third = await open_tab()
    assert await third.until("client?.account") != account


@pytest.mark.parametrize("chromium_flags", [["--disable-3d-apis"]])
async def test_without_webgl_the_lobby_says_so(open_tab):
    tab = await open_tab("game=meadow")
    await expect(tab["#problem"]).to_contain_text("This browser has no WebGL")
    await expect(card(tab, "meadow")).to_be_visible()
