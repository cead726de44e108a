"""A stack that opens a release's stored data, and what its admin API shows of that.

The data is dated decades ahead. The test clock takes the stack to that moment, so a job or a
webhook is as fresh on any day that the tests run.
"""

import contextlib
import shutil
import time

from harness import admin
from harness.local import LocalStack
from harness.programs import roomwire
from harness.receiver import Receiver
from harness.system import eventually

from .releases import read_json, unpack_games

GAME = "keepsake"
JWT_KEY, JWT_AUDIENCE = "the key of the compatibility tests, and no secret", "keepsake"
DAY_MS = 86_400_000
ADVANCE_MS_MAX = 3650 * DAY_MS
# These follow the time, or the process that runs the room.
PASSING = {"state", "owner", "epoch", "failures", "tick", "time_ms", "utc_ms", "pack_loaded"}
PASSING |= {"checkpoint_age_ms", "checkpoint_bytes", "wakes_in_ms", "remaining_ms", "paused"}
PASSING |= {"age_ms", "retry_ms", "last_failure", "outbox_age_ms"}


class KeepsakeStack(LocalStack):
    """It has the test clock and a JWT key, and every webhook goes to `receiver`, which refuses."""

    def __init__(self, folder, game):
        shutil.copytree(game, folder / "games" / GAME)
        super().__init__(folder, folder / "games", test_clock=True)
        self.receiver = Receiver(self, status=503)
        (folder / "jwt-key").write_text(JWT_KEY)

    @contextlib.asynccontextmanager
    async def running(self):
        async with self.receiver:
            self._env = {key: text for key, text in self._env.items() if "proxy" not in key.lower()}
            self._env |= {
                "http_proxy": self.receiver.url(""),
                "ROOMWIRE_JWT_KEY_FILE": str(self.folder / "jwt-key"),
                "ROOMWIRE_JWT_AUDIENCE": JWT_AUDIENCE,
            }
            try:
                await self.up()
                yield self
            except Exception as error:
                error.add_note(self.logs.digest())
                raise
            finally:
                await self.destroy()

    async def advance(self, by_ms):
        for done_ms in range(0, by_ms, ADVANCE_MS_MAX):
            step_ms = min(by_ms - done_ms, ADVANCE_MS_MAX)
            await admin.call(self, "POST", "clock/advance", by_ms=step_ms)

    async def show(self, name):
        return await admin.call(self, "GET", "room", room=f"{GAME}/{name}")

    async def chest(self, name):
        (chest,) = [each for each in (await self.show(name))["entities"] if each["name"] == "chest"]
        return chest["properties"]

    async def chest_has(self, name, **wanted):
        seen = {}

        async def holds():
            seen.update(await self.chest(name))
            return all(seen.get(key) == value for key, value in wanted.items())

        with contextlib.suppress(TimeoutError):
            await eventually(holds, wanted)
        assert {key: seen.get(key) for key in wanted} == wanted, f"the chest of {name} is {seen}"

    async def deposit(self, name, gold, key):
        arguments = ("--args", f'{{"gold": {gold}}}', "--key", key, "--json")
        return await self.cli("room", f"{GAME}/{name}", "--command", "deposit", *arguments)


def lasting(value, passing=frozenset(PASSING)):
    if isinstance(value, list):
        return [lasting(each, passing) for each in value]
    if not isinstance(value, dict):
        return value
    if "prefab" in value and "position" in value:  # An entity's `owner` is a player.
        return value
    return {key: lasting(each, passing) for key, each in value.items() if key not in passing}


async def inventory(stack):
    """All that the admin API shows of the stored data, but for what passes."""

    async def get(route, **query):
        return await admin.call(stack, "GET", route, **query)

    async def with_pack(name):
        async def loaded():
            shown = await stack.show(name)
            return shown["checkpoint"] and shown["checkpoint"]["pack_loaded"] and shown

        return await eventually(loaded, f"the gateway to show {name} with its pack")

    names = sorted(each["name"] for each in (await get("rooms", game=GAME))["rooms"])
    return lasting(
        {
            "names": names,
            "rooms": {name: await with_pack(name) for name in names},
            "versions": await get("versions", game=GAME),
            "edits": await get("edits", game=GAME),
        }
    )


def new_stack(release, folder):
    return KeepsakeStack(folder, unpack_games(release, folder / "packs") / GAME)


def ms_until(release):
    ahead_ms = read_json(release / "data.json")["utc_ms"] - int(time.time() * 1000)
    assert ahead_ms > 0, "the date of this data has come"
    return ahead_ms


@contextlib.asynccontextmanager
async def upgraded(release, folder):
    """Today's programs, started on the release's Redis."""
    stack = new_stack(release, folder)
    words = ("HSET", "rw:clock", "skipped_ms", str(ms_until(release)))
    command = f"*{len(words)}\r\n" + "".join(f"${len(word)}\r\n{word}\r\n" for word in words)
    # An append-only file is a dump, and then the commands that came after it.
    (folder / "data").mkdir()
    dump = (release / "data.rdb").read_bytes()
    (folder / "data/appendonly.aof").write_bytes(dump + command.encode())
    async with stack.running():
        yield stack


@contextlib.asynccontextmanager
async def restored(release, folder):
    """A new stack of today's programs, with the release's backup restored into it."""
    async with new_stack(release, folder).running() as stack:
        await stack.advance(ms_until(release))
        done = await roomwire("restore", release / "data.backup", "--data", folder / "data")
        assert done.returncode == 0, done.stderr
        yield stack
