"""Records the streams in this folder anew, from a stack of its own. See README.md."""

import asyncio
import json
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from harness import games
from harness.local import LocalStack
from harness.watch import room_time_passes, sees
from roomwire_client import Client, Room
from roomwire_client.wire import client_pb2 as wire
from views import Json, entity_of, plain, view_of

HERE = Path(__file__).parent
VIEW_EVERY = 20


class Recorder(Client):
    def __init__(self, url: str) -> None:
        super().__init__(url, name="Ada")
        self.frames: list[bytes] = []
        self.lose_a_delta = False

    async def send(self, frame: wire.ClientFrame) -> None:
        # Holding a Resync back leaves deltas after the gap, which a replica has to skip.
        if not frame.HasField("resync"):
            await super().send(frame)

    async def resync(self) -> None:
        await super().send(wire.ClientFrame(resync=wire.Resync()))

    async def _receive(self, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        frame = wire.ServerFrame.FromString(data)
        if self.lose_a_delta and frame.delta.move_gaps and not frame.replies:
            self.lose_a_delta = False
            return
        if self.frames or frame.HasField("joined"):
            self.frames.append(data)
        await super()._receive(data)


def difference(before: dict[int, Json], after: dict[int, Json], delta: wire.Delta) -> Json:
    """The callbacks that lead from one view to the next, worked out from the views alone."""
    stayed = [slot for slot in after if slot in before and before[slot]["id"] == after[slot]["id"]]
    why = dict.fromkeys(delta.released, "released") | dict.fromkeys(delta.hidden, "hidden")
    new = {each.slot for each in delta.entered if each.activated and delta.baseline}
    return {
        "deactivate": [
            {"slot": slot, "id": each["id"], "reason": why.get(slot, "gone")}
            for slot, each in before.items()
            if slot not in stayed
        ],
        "activate": [
            {"slot": slot, "id": each["id"], "reason": "activated" if slot in new else "shown"}
            for slot, each in after.items()
            if slot not in stayed
        ],
        "change": [
            {"slot": slot, "name": name, "value": value, "old": old}
            for slot in stayed
            for name, value in sorted(after[slot]["properties"].items())
            if (old := before[slot]["properties"].get(name, value)) != value
        ],
    }


def steps_of(frames: list[bytes]) -> list[Json]:
    room = Room(wire.ServerFrame.FromString(frames[0]).joined)
    before: dict[int, Json] = {}
    steps = []
    for number, data in enumerate(frames, start=1):
        frame = wire.ServerFrame.FromString(data)
        room.events.clear()
        room.apply(frame)
        assert not room.mismatches, "the copy differs from the room's own hash"
        after = {slot: entity_of(room.entities[slot]) for slot in sorted(room.entities)}
        step = {"frame": data.hex(), **difference(before, after, frame.delta), "stale": room.stale}
        step["events"] = [
            {"name": each.name, "value": plain(each.value), "entity": each.entity_id}
            for each in room.events
        ]
        snapshot = frame.HasField("delta") and not frame.delta.baseline
        notable = snapshot or room.stale or frame.delta.assigned or frame.delta.hidden
        due = number % VIEW_EVERY == 0 or number == len(frames)
        if (notable or due or frame.replies) and not frame.HasField("left"):
            step["view"] = view_of(room)
        steps.append({key: value for key, value in step.items() if value})
        before = after
    return steps


@asynccontextmanager
async def recording(url: str, name: str, game: str, kind: str = "") -> AsyncIterator[Recorder]:
    async with Recorder(url) as client:
        await client.join(game, name, kind=kind)
        yield client
        if not client.departure:
            hashes = client.room.hashes
            await sees(client, lambda: client.room.hashes > hashes)
        lines = [json.dumps(step, ensure_ascii=False) for step in steps_of(client.frames)]
    (HERE / f"{name}.jsonl").write_text("\n".join(lines) + "\n")


async def meadow(stack: LocalStack) -> None:
    async with recording(stack.url, "meadow", "meadow") as ada, Client(stack.url) as other:
        room = ada.room
        await other.join("meadow", "meadow")
        await other.command("count")
        await ada.command("count")
        await ada.set_input(move_x=1, move_z=-0.5)
        await ada.command("fire_emp")

        def slot_is_reused() -> bool:
            slots = [each.entity.slot for each in room.history if each.kind == "activated"]
            return len(set(slots)) < len(slots)

        await sees(ada, lambda: room.terrain.complete and slot_is_reused())


async def borders(stack: LocalStack) -> None:
    async with recording(stack.url, "borders", "meadow-small-chunks") as ada:
        await ada.set_input(move_x=-1, move_z=-1)
        await sees(ada, lambda: ada.room.entity.position.x < -5)
        await ada.set_input(move_x=0, move_z=0)


async def interest(stack: LocalStack) -> None:
    async with (
        recording(stack.url, "interest", "clubhouse", "field") as ada,
        Client(stack.url, name="Bo") as other,
    ):
        await other.join("clubhouse", "interest")
        await ada.set_input(x=1)
        await sees(ada, lambda: not ada.room.of_prefab("board"))
        await other.command("tally", amount=7)
        await sees(ada, lambda: len(ada.room.of_prefab("member")) == 1)
        await ada.set_input(x=-1)
        await sees(ada, lambda: ada.room.of_prefab("board"))
        await ada.set_input(x=0)
        await other.leave()


async def gap(stack: LocalStack) -> None:
    async with recording(stack.url, "gap", "clubhouse") as ada, Client(stack.url) as other:
        await other.join("clubhouse", "gap")
        await ada.set_input(x=1)
        await room_time_passes(ada, 200)
        ada.lose_a_delta = True
        await sees(ada, lambda: ada.room.stale)
        await ada.command("write", badge="missed", diary="also missed", dossier="")
        await ada.command("shout", text="heard in the gap")
        await other.leave()
        await ada.command("tally")
        await ada.resync()
        await sees(ada, lambda: not ada.room.stale)


async def takeover(stack: LocalStack) -> None:
    async with (
        recording(stack.url, "takeover", "clubhouse") as ada,
        Client(stack.url) as first,
        Client(stack.url) as second,
    ):
        await first.join("clubhouse", "takeover")
        await second.join("clubhouse", "takeover")
        await first.leave()
        await ada.command("tally", amount=3)
        await ada.command("write", badge="not saved", diary="nor this", dossier="")
        epoch = ada.room.epoch
        await stack.kill(await stack.owner(ada.room))
        await sees(ada, lambda: ada.room.epoch > epoch)
        await ada.set_input(z=1)
        await ada.command("tally")


async def teams(stack: LocalStack) -> None:
    async with (
        recording(stack.url, "teams", "skirmish") as ada,
        Client(stack.url, name="Bø", reconnect_s=0) as other,
    ):
        await other.join("skirmish", "teams")
        await other.set_input(x=-1, z=0.3)
        for command in ("fill", "seize", "tell", "relieve", "leap", "relieve", "relieve"):
            await ada.command(command)
        await other.command("seize")
        await other.drop()
        await sees(ada, lambda: ada.room.players[other.room.player].presence == "AWAY")
        await room_time_passes(ada, 600)
        await ada.command("win")
        await sees(ada, lambda: ada.departure)


STREAMS = {each.__name__: each for each in (meadow, borders, interest, gap, teams, takeover)}


async def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as packs, tempfile.TemporaryDirectory() as folder:
        games.gather(Path(packs))
        shutil.copytree(HERE / "skirmish", Path(packs) / "skirmish")
        stack = LocalStack(Path(folder), Path(packs))
        try:
            await stack.up()
            for name in names:
                await STREAMS[name](stack)
        finally:
            await stack.destroy()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:] or list(STREAMS)))
