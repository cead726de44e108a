#!/usr/bin/env python3
"""Shows that the simulator's checks can fail: `make mutants`, or `make mutants ONLY="NAME ..."`.

Each mutant takes one safeguard out of a copy of the source in build/mutants. It is caught once a
seed that passes without it fails the check that is named here.
"""

import argparse
import filecmp
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "build/mutants"
SIMULATOR = COPY / "build/bin/roomwire-sim"
SEEDS_MAX = 300


@dataclass(frozen=True)
class Mutant:
    name: str
    check: str
    path: str
    edits: dict[str, str]

    def applied_to(self, source: str) -> str:
        for old, new in self.edits.items():
            if source.count(old) != 1:
                raise ValueError(f"{self.name}: {self.path} must have {old!r} exactly once")
            source = source.replace(old, new)
        return source


MUTANTS = [
    Mutant(
        "epoch-check",
        "one-writer",
        "common/store/scripts/room_checkpoint.lua",
        {"if old[1] ~= epoch then return 'fenced' end": "if not old[1] then return 'fenced' end"},
    ),
    Mutant(
        "duplicate-check",
        "durable-once",
        "services/room/players/traffic.c",
        {
            "    if (command->durable_sequence == player->last_durable + 1) {\n": (
                "    if (command->durable_sequence <= player->last_durable) {\n"
                "        run(players, player, command, execute);\n"
                "    } else {\n"
            )
        },
    ),
    # An id then finds whatever is in the slot that it had.
    Mutant(
        "released-id-check",
        "released-id",
        "services/room/world/world.c",
        {
            "    rw_map_remove(&world->by_id, entity->id);\n": "",
            "    return rw_map_get(&world->by_id, id);": (
                "    const rw_entity *entity = rw_map_get(&world->by_id, id);\n"
                "    return entity && entity->id ? entity : NULL;"
            ),
        },
    ),
    Mutant(
        "claim-of-a-living-owner",
        "one-writer",
        "common/store/scripts/room_claim.lua",
        {"owner ~= instance and alive(owner) then": "false then"},
    ),
    Mutant(
        "reply-before-saving",
        "durable-once",
        "services/room/players/traffic.c",
        {"if (rw_players_finish_saved(players)) {": "if (seat->id) {"},
    ),
    Mutant(
        "durable-numbers-shared",
        "durable-once",
        "services/room/players/seats.c",
        {"player->last_durable > attach->joined_durable": "false"},
    ),
    Mutant(
        "backend-key-forgotten",
        "durable-once",
        "services/room/room/requests_outside.c",
        {"    if (!stored)\n": "    if (!stored || stored->content == content)\n"},
    ),
    Mutant(
        "job-lost-on-restore",
        "jobs",
        "services/room/links/jobs.c",
        {
            "    add(scene, id, order, copy_def(def));": (
                "    if (!def->utc)\n        add(scene, id, order, copy_def(def));"
            )
        },
    ),
    Mutant(
        "jobs-posted-early",
        "jobs",
        "services/room/links/jobs.c",
        {"zero_us + job->def.due_ms * RW_MS": "zero_us + (job->def.due_ms - 600) * RW_MS"},
    ),
    Mutant(
        "quota-ignored",
        "slots",
        "common/store/scripts/pool_grant.lua",
        {"math.min(math.max(total, prewarm()), held + spare)": "math.max(total, prewarm())"},
    ),
    Mutant(
        "grants-kept-at-the-end",
        "slots",
        "common/store/scripts/prelude_rooms.lua",
        {"  reclaim_grants(room)\n": ""},
    ),
    Mutant(
        "signals-lost-on-restore",
        "signals",
        "services/room/links/wiring_stored.c",
        {"i < saved->n_signals &&": "i + 1 < saved->n_signals &&"},
    ),
    Mutant(
        "repeated-message-applied",
        "outbox",
        "services/room/links/ledger.c",
        {"known && sequence <= known->sequence": "known && sequence < known->sequence"},
    ),
    Mutant(
        "sent-before-saving",
        "outbox",
        "services/room/links/outbox_delivery.c",
        {"entry->checkpoint && entry->checkpoint <= entry->scene->checkpoints_saved": "true"},
    ),
    Mutant(
        "properties-left-out-on-entering",
        "copies",
        "services/room/sync/delta.c",
        {"entity, RW_VISIBLE_ALL, true);": "entity, RW_VISIBLE_ALL, !e->delta.baseline);"},
    ),
    Mutant(
        "replies-without-a-cap",
        "queues",
        "services/room/players/traffic.c",
        {"seat->held.count >= RW_DURABLE_WINDOW": "false"},
    ),
    Mutant(
        "sleeping-rooms-not-woken",
        "progress",
        "common/store/scripts/room_checkpoint.lua",
        {"if args[9] ~= '' then": "if false then"},
    ),
]


def copy_source() -> None:
    """Writes only what differs, so that a second run builds little."""
    names = ["CMakeLists.txt", "clients", "cmake", "common", "editor", "examples", "packaging"]
    names += ["proto", "services", "tests", "tools"]
    wanted = {
        path.relative_to(ROOT)
        for name in names
        for path in [ROOT / name, *(ROOT / name).rglob("*")]
        if path.is_file()
    }
    for name in names:
        for path in list((COPY / name).rglob("*")):
            if path.is_file() and path.relative_to(COPY) not in wanted:
                path.unlink()
    for path in wanted:
        if not (COPY / path).exists() or not filecmp.cmp(ROOT / path, COPY / path, shallow=False):
            (COPY / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / path, COPY / path)


def cmake(*arguments: str) -> None:
    done = subprocess.run(
        ["cmake", *arguments], cwd=COPY, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def build() -> None:
    cmake("--build", "build", "--target", "roomwire-sim")


def failure(simulator: Path, seed: int) -> str:
    """What the seed fails with, as "CHECK: DETAIL", or "" if it passes."""
    done = subprocess.run(
        [simulator, "--seeds", str(seed)], capture_output=True, text=True, check=False
    )
    found = re.search(r"FAILED at \S+ s: (.*)", done.stdout)
    if done.returncode and not found:
        sys.exit(done.stdout + done.stderr)
    return found[1] if found else ""


def catch(mutant: Mutant, unchanged: Path) -> str:
    """How it was caught, or "" if it was not."""
    source = (ROOT / mutant.path).read_text()
    (COPY / mutant.path).write_text(mutant.applied_to(source))
    try:
        build()
    finally:
        (COPY / mutant.path).write_text(source)
    for seed in range(1, SEEDS_MAX + 1):
        said = failure(SIMULATOR, seed)
        if said.startswith(f"{mutant.check}:") and not failure(unchanged, seed):
            return f"seed {seed}, {said}"
    return ""


def main() -> int:
    known = {mutant.name: mutant for mutant in MUTANTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or list(known)
    for name in names:
        if name not in known:
            parser.error(f"there is no mutant {name}; there are {', '.join(known)}")

    copy_source()
    cmake("-S", ".", "-B", "build", "-G", "Ninja", "-DRW_TESTS=ON")
    build()
    unchanged = Path(shutil.copy(SIMULATOR, SIMULATOR.with_name("unchanged-sim")))
    survivors = 0
    for name in names:
        how = catch(known[name], unchanged)
        print(f"{name}: {how or f'SURVIVED {SEEDS_MAX} seeds'}", flush=True)
        survivors += not how
    print(f"{len(names) - survivors} caught, {survivors} survived")
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
