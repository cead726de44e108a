"""Writes this version's fixtures, for `make fixtures`. Usage: python -m compat.write [PART]...

Run it for a version that is not released yet. Those of a released one never change.
"""

import asyncio
import gzip
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path
from types import SimpleNamespace

from harness.games import EXAMPLES, load
from harness.store import checkpoint_where
from harness.system import BIN, ROOT, run

from . import graphs, history, sessions, stored, surface
from .releases import HERE, unpack_games


async def write_proto(release, _):
    """The baseline of `buf breaking`, by which the sessions' answers are decoded too."""
    protos = sorted((ROOT / "proto").rglob("*.proto"))
    output = f"--descriptor_set_out={release}/proto.binpb"
    await run(sys.executable, "-m", "grpc_tools.protoc", "-I", ROOT / "proto", output, *protos)


async def write_packs(release, folder):
    """The examples with their assets emptied, the game of `roomwire new`, and keepsake."""
    for game in (*EXAMPLES.iterdir(), HERE / stored.GAME):
        shutil.copytree(game, folder / game.name)
    await run(BIN / "roomwire", "new", folder / "new")
    shutil.rmtree(folder / "new/editor")
    for asset in folder.glob("*/assets/*"):
        asset.write_bytes(b"")
    with (
        gzip.GzipFile(release / "packs.tar.gz", "wb", mtime=0) as file,
        tarfile.open(fileobj=file, mode="w") as archive,
    ):
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            entry = tarfile.TarInfo(str(path.relative_to(folder)))
            entry.size = path.stat().st_size
            with path.open("rb") as content:
                archive.addfile(entry, content)


async def write_sessions(release, folder):
    async with stored.upgraded(release, folder) as stack:
        await sessions.write(release, stack)


async def write_recording(release, folder):
    """Four bots in the first seconds of a battle, on a small field, through a takeover."""
    rooms = load("fortress")["rooms"]
    rooms["match"]["record"] = "true"
    referee, _mine, *castles = rooms["match"]["objects"]
    referee["set"] = {"players_needed": "4", "countdown": "0.2"}
    for each in castles:
        each["at"] = [str(int(metres) // 2) for metres in each["at"]]
    source = unpack_games(release, folder / "packs") / "fortress"
    match = SimpleNamespace(game="fortress", name="match-1")

    def has_shot(arrows):
        return lambda saved: any(p.prefab == "arrow" and p.acquired > arrows for p in saved.pools)

    async with stored.new_stack(release, folder).running() as stack:
        await stack.cli("deploy", stack.receiver.derive(source, folder / "match", rooms=rooms))
        async with stack.bots("fortress", clients=4, prefix="match"):
            await checkpoint_where(stack, match, has_shot(5))
            await stack.kill(await stack.owner(match))
            await checkpoint_where(stack, match, has_shot(40))
            await stack.cli("recordings", "fortress/match-1", "-o", folder / "recording")
    shutil.copyfile(folder / "recording", release / "fortress.recording")


PARTS = {
    "proto": write_proto,
    "packs": write_packs,
    "surface": lambda release, _: surface.write(release),
    "graph": lambda release, _: graphs.write(release),
    "data": history.write,
    "sessions": write_sessions,
    "recording": write_recording,
}


async def main(names):
    if unknown := set(names) - set(PARTS):
        sys.exit(f"No part is named {min(unknown)}. There are: {' '.join(PARTS)}")
    version = (await run(BIN / "roomwire", "--version")).stdout.split()[1]
    if (await run("git", "-C", ROOT, "tag", "--list", f"v{version}", check=False)).stdout:
        sys.exit(f"v{version} is released, so its fixtures stay. Raise the version first.")
    # The sessions use the data's tokens.
    wanted = {*names, *(["sessions"] if "data" in names else [])} or set(PARTS)
    release = HERE / "releases" / version
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "draft")
        shutil.copytree(release, draft) if names else draft.mkdir()
        for name in filter(wanted.__contains__, PARTS):
            print(f"Writing {name}", flush=True)
            shutil.rmtree(draft / name, ignore_errors=True)
            (folder := Path(scratch, name)).mkdir()
            await PARTS[name](draft, folder)
        shutil.rmtree(release, ignore_errors=True)
        shutil.copytree(draft, release)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
