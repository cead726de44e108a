"""The Play page on a stack that admits no guests."""

import pytest
from playwright.async_api import expect

from harness.signing import SignedStack


@pytest.fixture
async def stack(tmp_path, games_folder):
    signed = SignedStack(tmp_path, games_folder)
    try:
        await signed.up()
        yield signed
    finally:
        await signed.destroy()


async def test_the_page_asks_for_a_token_and_takes_one_from_its_address(stack, open_tab):
    tab = await open_tab()
    await expect(tab["#sign-in-reason"]).to_contain_text("Guests are turned off")
    await tab["#jwt"].fill(stack.sign(lasts_s=-120))
    await tab["#jwt"].press("Enter")
    await expect(tab["#sign-in-reason"]).to_contain_text("has expired")
    await tab["#jwt"].fill(stack.sign("ada"))
    await tab["#jwt"].press("Enter")
    await expect(tab["#lobby"]).to_be_visible()
    assert await tab.page.evaluate("roomwire.client.account") == "ada"

    linked = await open_tab(f"jwt={stack.sign('bob')}")
    await expect(linked["#lobby"]).to_be_visible()
    assert "jwt" not in linked.page.url
    await linked.page.reload()
    await expect(linked["#lobby"]).to_be_visible()
    assert await linked.page.evaluate("roomwire.client.account") == "bob"
