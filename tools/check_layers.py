"""Checks that includes follow the layers, and that cores touch no socket and no clock.

Usage: check_layers.py [ROOT]. Prints each breach as file:line: message, and then exits with 1.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Layers = dict[str, list[str]]

# What each folder stands on. It may use those, and whatever they may use.
COMMON: Layers = {
    "base": [],
    "wire": ["base"],
    "value": ["wire"],
    "call": ["wire"],
    "store": ["call"],
    "runtime": ["store"],
    "yaml": ["value"],
    "terrain": ["yaml"],
    "graph": ["yaml"],
    "lua": ["yaml"],
    "pack": ["terrain", "graph", "lua", "store"],
    "replica": ["value"],
    "ops": ["base"],
}
ROOM: Layers = {
    "world": [],
    "links": ["world"],
    "players": ["links"],
    "script": ["players", "behave"],
    "behave": ["links"],
    "sync": ["players"],
    "rules": ["script"],
    "room": ["sync", "rules"],
    "record": ["room"],
    "replay": ["record"],
    "host": ["record"],
}
LAYERED = {Path("common"): COMMON, Path("services/room"): ROOM}

# The files that face the outside. Everything else is a core.
EDGE = re.compile(
    r"clients/cli/|clients/c/net/|common/runtime/|services/[^/]+/main\.c$|services/gateway/net/"
)
# The bots connect as the C library does.
LENT = {Path("clients/cli"): Path("clients/c")}
# It stamps each line, and no core can read the stamp.
READS_CLOCK = Path("common/base/log.c")

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
IO_HEADER = re.compile(r"(uv|zmq|libwebsockets|sys/socket)\.h$|(uv|hiredis|libwebsockets)[./]")
CLOCK_CALL = re.compile(
    r"(?<![\w.])(?<!->)(clock|clock_gettime|gettimeofday|time|timespec_get|uv_hrtime|uv_now)\s*\("
)
# What a room's state depends on may not take these from the C library, whose last bits vary.
EXACT = re.compile(r"services/room/|common/(graph|lua|pack|terrain|value|yaml)/")
INEXACT_CALL = re.compile(
    r"(?<![\w.])(?<!->)(?<!double )"
    r"((?:a?(?:sin|cos|tan)h?|atan2|sincos|hypot|cbrt|pow|exp(?:2|10|m1)?|log(?:2|10|1p)?)[fl]?)\("
)
COMMENT_OR_LITERAL = re.compile(r"/\*.*?\*/|//[^\n]*|\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])*'", re.S)


def reach(layers: Layers, name: str) -> set[str]:
    return {name}.union(*(reach(layers, below) for below in layers.get(name, [])))


def program_of(path: Path) -> Path | None:
    """The folder of the service or client that holds this file."""
    return Path(*path.parts[:2]) if path.parts[0] in ("services", "clients") else None


def layer_of(path: Path, tree: Path) -> str | None:
    """The folder directly under `tree` that holds this file."""
    return path.relative_to(tree).parts[0] if tree in path.parent.parents else None


def resolve(root: Path, source: Path, header: str) -> Path | None:
    """The project's file that an include names, or None for a system header."""
    program = program_of(source)
    near = (source.parent, program, program and LENT.get(program))
    for folder in (*near, Path("common"), Path("services"), Path()):
        if folder and (root / folder / header).is_file():
            return Path(os.path.normpath(folder / header))
    # Generated headers are not in the tree, and belong to the library that compiles them.
    if header.endswith(".pb-c.h"):
        return Path("common/wire", header)
    if header.split("/")[0] in COMMON:
        return Path("common", header)
    return None


def include_breach(root: Path, source: Path, header: str) -> str | None:
    target = resolve(root, source, header)
    faces_outside = EDGE.match(str(target)) if target else IO_HEADER.match(header)
    program = program_of(source)
    if target and program_of(target) not in (None, program, program and LENT.get(program)):
        return f"{header} belongs to {program_of(target)}"
    if faces_outside and not EDGE.match(str(source)):
        return f"a core may not include {header}"
    for tree, layers in LAYERED.items():
        layer = layer_of(source, tree)
        if target and layer and tree in target.parents:
            used = target.relative_to(tree).parts[0]
            if used not in reach(layers, layer):
                return f"{tree / layer} may not use {tree / used}"
    return None


def file_breaches(root: Path, source: Path) -> Iterator[tuple[int, str]]:
    for tree, layers in LAYERED.items():
        layer = layer_of(source, tree)
        if layer and layer not in layers:
            yield 1, f"{tree / layer} has no layer: add it to tools/check_layers.py"
            return

    text = (root / source).read_text()
    for number, line in enumerate(text.split("\n"), 1):
        if (include := INCLUDE.match(line)) and (why := include_breach(root, source, include[1])):
            yield number, why

    code = COMMENT_OR_LITERAL.sub(lambda found: "\n" * found[0].count("\n"), text)
    if EXACT.match(str(source)):
        for call in INEXACT_CALL.finditer(code):
            why = f"{call[1]}() differs between machines: use base/maths.h"
            yield code.count("\n", 0, call.start()) + 1, why

    if not EDGE.match(str(source)) and source != READS_CLOCK:
        for call in CLOCK_CALL.finditer(code):
            yield code.count("\n", 0, call.start()) + 1, f"a core may not call {call[1]}()"


def breaches(root: Path) -> list[str]:
    sources = sorted(
        path.relative_to(root)
        for folder in ("common", "services", "clients")
        for path in (root / folder).rglob("*.[ch]")
    )
    if not sources:
        return [f"{root}: no C sources"]
    return [
        f"{source}:{line}: {why}" for source in sources for line, why in file_breaches(root, source)
    ]


def main() -> int:
    found = breaches(Path(sys.argv[1] if len(sys.argv) > 1 else "."))
    for breach in found:
        print(breach)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
