"""The players of the game `ledger`, who note what they are told.

Clerks make entries in persistent banks. Guests pass through matches, each under a new account.
Their pauses are the pace of the load, and wait for nothing.
"""

import asyncio
import contextlib
import itertools
import random
import time
from collections import Counter, defaultdict

from harness.system import eventually
from roomwire_client import (
    Client,
    CommandError,
    DisconnectedError,
    NotInRoomError,
    ProtocolError,
    ServerError,
)

from .history import Entry

GAME = "ledger"
#: For everyone to be served again once no fault is left. TCP's own back-off is part of that.
PATIENCE_S = 90
# The refusals that docs/protocol.md tells a client to try again after.
PASSING = ("UNAVAILABLE", "RATE_LIMITED", "GOING_AWAY", "TIMEOUT")


class Crowd:
    """Two clerks stay in each busy bank. A quiet bank has one, and sleeps between the visits."""

    def __init__(self, url, seed, *, busy_banks, quiet_banks, guests):
        self._url, self._seed = url, seed
        self._busy = [f"busy-{number}" for number in range(busy_banks)]
        self._quiet = [f"quiet-{number}" for number in range(quiet_banks)]
        self._guests = guests
        self.banks = self._busy + self._quiet
        self.entries = defaultdict(list)
        self.counts = Counter()
        self.problems = []
        self._amounts = itertools.count(1)
        self._stopping = False
        self._tasks = {}
        # By player, when the newest of its durable commands that has an answer was sent.
        self._served_s = defaultdict(float)

    async def __aenter__(self):
        roles = {f"{bank}/{n}": (self._stay, bank) for bank in self._busy for n in range(2)}
        roles |= {f"{bank}/0": (self._come_and_go, bank) for bank in self._quiet}
        roles |= {f"guest/{n}": (self._pass_through,) for n in range(self._guests)}
        for name, (role, *arguments) in roles.items():
            dice = random.Random(f"{self._seed} {name}")
            self._tasks[name] = asyncio.create_task(role(name, dice, *arguments))
        return self

    async def __aexit__(self, *_):
        for task in self._tasks.values():
            task.cancel()
        await asyncio.wait(self._tasks.values())

    async def served(self, *, only=""):
        """Waits until each player has had an answer to a durable command sent from now on."""
        since_s = time.monotonic()

        def waiting():
            self.check()
            names = [name for name in self._tasks if name.startswith(only)]
            return [name for name in names if self._served_s[name] < since_s]

        try:
            await eventually(lambda: not waiting(), "every player to be served", PATIENCE_S)
        except TimeoutError as error:
            error.add_note(f"still waiting: {waiting()}")
            raise

    def check(self):
        """Raises whatever has ended a player."""
        for task in self._tasks.values():
            if task.done():
                task.result()

    async def go_home(self):
        self._stopping = True
        await asyncio.wait_for(asyncio.gather(*self._tasks.values()), PATIENCE_S)

    # The roles.

    async def _stay(self, name, dice, bank):
        async with self._client(name) as client:
            while not self._stopping:
                await self._visit(name, dice, client, bank, itertools.count())

    async def _come_and_go(self, name, dice, bank):
        # One account, since a room remembers each that has sent it a durable command.
        token = b""
        while not self._stopping:
            async with self._client(name, token) as client:
                await self._visit(name, dice, client, bank, range(dice.randint(1, 3)))
                token = client.token
            await asyncio.sleep(dice.uniform(0.5, 5))

    async def _pass_through(self, name, dice):
        while not self._stopping:
            async with self._client(name) as client:
                # A match may finish, or a seat run out of grace, at any moment.
                with contextlib.suppress(NotInRoomError, DisconnectedError, CommandError):
                    await self._play_match(name, dice, client)

    # Their steps.

    @contextlib.asynccontextmanager
    async def _client(self, name, token=b""):
        client = Client(self._url, name=name, token=token)

        def watch(frame):
            if not frame.own.HasField("hash") or client.departure:
                return
            self.counts["hashes compared"] += 1
            if client.room.mismatches:
                client.room.mismatches = 0
                self.problems.append(f"{name}'s copy differed at tick {client.room.tick}")

        client.on("state", lambda state: self.counts.update(resumes=state == "reconnecting"))
        client.on("chunk", lambda _: self.counts.update(["chunks"]))
        try:
            with client.listen(watch):
                await self._insist(client.connect)
                yield client
        finally:
            await client.close()

    async def _insist(self, request):
        while True:
            try:
                return await request()
            except ServerError as error:
                if error.code not in PASSING:
                    raise
            except DisconnectedError as error:
                if isinstance(error.__cause__, ProtocolError):
                    raise
            self.counts["requests repeated"] += 1
            await asyncio.sleep(0.3)

    async def _visit(self, name, dice, client, bank, turns):
        await self._insist(lambda: client.join(GAME, bank, kind="bank"))
        self.counts["visits"] += 1
        mine = []
        try:
            for _ in turns:
                await client.set_input(x=dice.uniform(-1, 1), z=dice.uniform(-1, 1))
                batch = [
                    Entry(next(self._amounts), time.monotonic()) for _ in range(dice.randint(1, 3))
                ]
                mine += batch
                self.entries[bank] += batch
                await asyncio.gather(*(self._enter(name, client, entry) for entry in batch))
                await asyncio.sleep(dice.uniform(0, 0.8))
                if self._stopping:
                    break
        except NotInRoomError as error:
            # A join may roll back, but not once a checkpoint has held one of the seat's commands.
            self.counts["joins rolled back"] += 1
            if any(entry.position for entry in mine):
                self.problems.append(f"{name} lost a seat that had been saved: {error}")
        else:
            await self._leave(client)

    async def _enter(self, name, client, entry):
        entry.position = await client.durable("enter", amount=entry.amount)
        entry.answered_s = time.monotonic()
        self._served_s[name] = entry.sent_s
        self.counts["entries acknowledged"] += 1

    async def _leave(self, client):
        # The seat may have gone with a request whose answer was lost.
        with contextlib.suppress(DisconnectedError, ServerError):
            await client.leave()

    async def _play_match(self, name, dice, client):
        def join():
            if dice.random() < 0.5:
                return client.quick_join(GAME, kind="match")
            labels = {"host": client.account}
            return client.create(GAME, kind="match", labels=labels, invite_only=dice.random() < 0.5)

        await self._insist(join)
        self.counts["visits"] += 1
        self.counts["guests"] += 1
        await client.set_input(x=dice.uniform(-1, 1), z=dice.uniform(-1, 1))
        sent_s = time.monotonic()
        await client.command("count")
        self._served_s[name] = sent_s
        await asyncio.sleep(dice.uniform(0, 2))
        ending = dice.choice(("leave", "finish", "vanish", "resume"))
        if ending == "resume":
            await client.drop()
            await client.command("count")
        if ending == "finish":
            await client.command("finish")
        elif ending != "vanish":
            await self._leave(client)
