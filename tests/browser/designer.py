"""One tab with the wiring editor, worked with the mouse as a designer would."""

from playwright.async_api import expect

DESK = {"width": 1400, "height": 800}


class Designer:
    def __init__(self, tab):
        self.tab = tab
        self.page = tab.page

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self["#inspector"].get_by_label(name, exact=True)

    def node(self, name):
        return self[f'.node[data-node="{name}"]']

    def port(self, side, address):
        node, port = address.split(".")
        return self.node(node).locator(f'[data-side="{side}"][data-port="{port}"]')

    def wire(self, text):
        return self[f'[data-wire="{text}"]']

    async def sign_in(self, token):
        await self["#token"].fill(token)
        await self.button("Sign in").click()

    async def add(self, entry, x, y):
        """Drags an entry of the palette to a place on the canvas."""
        await self["#palette input"].fill(entry.partition(": ")[2])
        row = self["#palette"].get_by_role("option", name=entry, exact=True)
        await row.drag_to(self["#graph"], target_position={"x": x, "y": y})

    async def select(self, name):
        await self.node(name).click(position={"x": 40, "y": 10})
        await expect(self.field("Name")).to_have_value(name)

    async def fill(self, name, text):
        await self.field(name).fill(text)
        await self.field(name).press("Enter")

    async def connect(self, text):
        source, target = text.split(" -> ")
        await self.port("output", source).drag_to(self.port("input", target))
        await expect(self.wire(text)).to_have_count(1)

    async def disconnect(self, target):
        """Drags the wire off an input, and drops it on nothing."""
        corner = {"x": 20, "y": 80}
        await self.port("input", target).drag_to(self["#graph"], target_position=corner)

    async def apply(self):
        await self.button("Apply").click()
        await expect(self["#state"]).to_have_text("Applied")

    async def export(self):
        async with self.page.expect_download() as started:
            await self.button("Export").click()
        return (await (await started.value).path()).read_text()

    async def import_file(self, text):
        async with self.page.expect_file_chooser() as opened:
            await self.button("Import").click()
        chooser = await opened.value
        await chooser.set_files({"name": "a.yaml", "mimeType": "", "buffer": text.encode()})
