"""One tab with the Play page, as a player sees it and as its `window.roomwire` shows it."""

import contextlib
import math

from harness.system import eventually

NAMES = "const {client, game} = window.roomwire ?? {}, {room, parts} = game ?? {};"


class Tab:
    def __init__(self, page, origin):
        self.page = page
        self.origin = origin
        #: Errors in the console, uncaught exceptions, and requests to anywhere but the gateway.
        self.errors = []
        #: Words that mark an error as the test's own doing.
        self.excused = []
        page.on("console", self._note_message)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("request", self._note_request)

    def _note_message(self, message):
        if message.type == "error" and not any(words in message.text for words in self.excused):
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request):
        if not request.url.startswith((f"{self.origin}/", "data:", "blob:")):
            self.errors.append(f"a request to {request.url}")

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    async def read(self, expression):
        """Evaluates JavaScript that may use `client`, `game`, `room` and `parts`."""
        return await self.page.evaluate(f"() => {{ {NAMES} return {expression}; }}")

    async def until(self, expression):
        async def holds():
            assert not self.errors
            return await self.read(expression)

        return await eventually(holds, expression)

    async def playing(self):
        await self.until("Boolean(parts?.figures.stats.active)")

    async def me(self):
        """The account, the player's number and their entity's id."""
        return await self.read("[client.account, room.me.number, String(room.entity?.id)]")

    async def place(self, number):
        """Where a player's entity is drawn."""
        entity = (
            f"[...room.entities.values()].find((e) => e.id === room.players.get({number})?.entity)"
        )
        pose = await self.until(f"{entity}?.pose")
        return pose["x"], pose["z"]

    @contextlib.asynccontextmanager
    async def holding(self, key):
        await self.page.keyboard.down(key)
        yield
        await self.page.keyboard.up(key)

    async def walk(self, key, seen_by):
        """Holds a key until a tab has drawn this player 2 m from where they were."""
        number = await self.read("room.me.number")
        start = await seen_by.place(number)

        async def moved():
            return math.dist(await seen_by.place(number), start) > 2

        async with self.holding(key):
            await eventually(moved, f"player {number} to move")
