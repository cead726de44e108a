"""The public surface, as lines of text. A release's lines must all be among today's.

Other tests hold the schemas and the declarations that are read here to the programs.
"""

import ast
import json
import re

from harness.system import BIN, ROOT, SERVICES, run


def read(path):
    return (ROOT / path).read_text()


async def command_line(*command):
    text = (await run(BIN / command[0], *command[1:], "--help")).stdout
    name = " ".join(command)
    lines = [name]
    for flags, value in re.findall(r"^  ((?:-\w, )?--[\w-]+)( \S)?", text, re.M):
        lines += [f"{name} {flag}{' VALUE' if value else ''}" for flag in flags.split(", ")]
    if f"{name} COMMAND" in text:
        for word in re.findall(r"^  ([a-z][\w-]*)  ", text, re.M):
            lines += await command_line(*command, word)
    return lines


async def programs():
    names = ["roomwire", *(f"roomwire-{each}" for each in SERVICES)]
    return [line for name in names for line in await command_line(name)]


def routes():
    sources = "".join(path.read_text() for path in (ROOT / "services/gateway").rglob("*.h"))
    paths = dict(re.findall(r'#define (RW_\w+_PATH) .*"(?:/admin/)?v1/(.*)"', sources))
    table = read("services/gateway/admin/routes.c").partition("routes[] = {")[2].partition("};")[0]
    for row in re.split(r'\{(?="[A-Z]+",)', table)[1:]:
        method, path, rest = row.split(",", 2)
        path = "".join(paths.get(word, word) for word in path.split() if word != "V1")
        route = f"{method} /admin/v1/{path}".replace('"', "")
        yield route
        for names in re.findall(r"\{(.*?)\}", rest):
            yield from (f"{route} ?{name}" for name in re.findall(r'"(\w+)"', names))


def logs():
    """Summaries are put together in many places, so their fields are listed with no event."""
    macros = re.findall(r"#define (RW_(?!LOG)\w+)\(", read("common/base/log.h"))
    field = re.compile(rf'\b(?:{"|".join(macros)})\("(\w+)"')
    record = re.compile(r'RW_LOG_(DEBUG|INFO|WARN|ERROR|FATAL)\(\s*"(\w+)"(.*?)\);', re.S)
    folders = ("common", "services", "clients/cli")
    text = "".join(read(path) for each in folders for path in (ROOT / each).rglob("*.c"))
    yield from (f"* {name}" for name in field.findall(record.sub("", text)))
    # What a table, an argument or a macro names is known only by its being in the manual.
    indirect = set(re.findall(r'(?:"|\b(?:COUNT|HISTOGRAM)\()(\w+)[")]', text))
    but_last_column = re.findall(r"^\|(.*)\|.*\|$", read("docs/logs.md"), re.M)
    indirect &= set(re.findall(r"`(\w+)`", "".join(but_last_column)))
    for level, event, rest in record.findall(text):
        indirect.discard(event)
        if level != "DEBUG":
            yield event
            yield from (f"{event} {name}" for name in field.findall(rest))
    yield from (f"* {name}" for name in indirect)


def schema_lines(schema, node, path, within=()):
    """Keys and choices by where they are written, however the schema is arranged."""
    if not isinstance(node, dict):
        return
    if (reference := node.get("$ref")) and reference not in within:
        target = schema
        for word in reference.split("/")[1:]:
            target = target[word]
        yield from schema_lines(schema, target, path, (*within, reference))
    yield from (f"{path} = {each}" for each in node.get("enum", []))
    for key, child in node.get("properties", {}).items():
        yield f"{path}/{key}"
        yield from schema_lines(schema, child, f"{path}/{key}", within)
    for key in ("additionalProperties", "items"):
        yield from schema_lines(schema, node.get(key), f"{path}/*", within)
    others = [each for key in ("allOf", "anyOf", "oneOf") for each in node.get(key, [])]
    for child in (*others, node.get("then"), node.get("else")):
        yield from schema_lines(schema, child, path, within)


def pack_keys():
    for name in ("game", "look"):
        schema = json.loads(read(f"editor/{name}.schema.json"))
        yield from schema_lines(schema, schema, f"{name}.yaml ")


async def nodes():
    lines = []
    for kind in json.loads((await run(BIN / "roomwire", "graph", "nodes", "--json")).stdout)[
        "kinds"
    ]:
        lines.append(name := kind["kind"])
        for side in ("inputs", "outputs", "params"):
            for each in kind[side]:
                default = f" = {each['default']}" if "default" in each else ""
                lines.append(f"{name} {side[:-1]} {each['name']}: {each['type']}{default}")
                lines += [f"{name} {each['name']} {choice}" for choice in each.get("choices", [])]
    return lines


def lua():
    owner = None
    for line in read("editor/roomwire.lua").splitlines():
        if found := re.match(r"---@class (?:\(\w+\) )?(\w+)", line):
            owner = found[1]
        elif found := re.match(r"---@(?:field|operator) (\w+)", line):
            yield f"{owner}.{found[1]}"
        elif found := re.match(r"function ([\w.:]+)\((.*)\)", line):
            yield found[1]
            names = re.findall(r"[\w.]+", found[2])
            yield from (f"{found[1]} #{place} {name}" for place, name in enumerate(names, 1))


async def c_library():
    """Signatures, and the places of members and of constants, on which built programs rely."""
    symbols = await run("nm", "-D", "--defined-only", "-j", BIN.parent / "libroomwire.so")
    lines = [f"symbol {name}" for name in symbols.stdout.split() if name.startswith("roomwire_")]
    header = re.sub(r"/\*.*?\*/", "", read("clients/c/include/roomwire.h"), flags=re.S)
    for each in re.findall(r"^(?:typedef )?\w[\w *]*roomwire_\w+\(.*?\);", header, re.M | re.S):
        lines.append(re.sub(r" ?\w+(?=[,)])(?<!\(void)", "", " ".join(each.split())))
    for body, name in re.findall(r"^typedef struct[^;{]*\{(.*?)^\} (\w+);", header, re.M | re.S):
        members = [" ".join(each.split()) for each in body.split(";")[:-1]]
        lines += [f"{name} #{place} {each}" for place, each in enumerate(members, 1)]
    for body in re.findall(r"\benum \{(.*?)\}", header, re.S):
        number = -1
        for name, given in re.findall(r"(ROOMWIRE_\w+)(?: = (\d+))?", body):
            number = int(given) if given else number + 1
            lines.append(f"{name} = {number}")
    return lines


def javascript():
    types = ROOT / "clients/web/sdk/types"
    entry = (types / "roomwire.d.ts").read_text()
    yield from (f"type {name}" for name in re.findall(r"^export type (\w+)", entry, re.M))
    for names, module in re.findall(r'^export \{ (.*) \} from "./(\w+).js"', entry, re.M):
        text = (types / f"{module}.d.ts").read_text()
        for name in names.split(", "):
            yield name
            found = re.search(rf"^export class {name}\b.*?^\}}$", text, re.M | re.S)
            members = re.findall(
                r"^    (?:get |readonly )?(\w+)[(:?<]", found[0] if found else "", re.M
            )
            yield from (f"{name}.{each}" for each in members)


def python():
    folder = ROOT / "clients/python/roomwire_client"
    exported = re.findall(r'^    "(\w+)",', (folder / "__init__.py").read_text(), re.M)
    yield from exported
    for node in (each for path in folder.glob("*.py") for each in ast.parse(path.read_text()).body):
        if isinstance(node, ast.ClassDef) and node.name in exported:
            names = (each for each in members_of(node) if not re.match(r"_[a-z]", each))
            yield from (f"{node.name}.{each}" for each in names)


def members_of(definition):
    for node in definition.body:
        if isinstance(node, ast.AnnAssign):
            yield node.target.id
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield node.name
            for place, each in enumerate((*node.args.posonlyargs, *node.args.args)[1:], 1):
                yield f"{node.name} #{place} {each.arg}"
            yield from (f"{node.name} {each.arg}=" for each in node.args.kwonlyargs)
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield from [node.attr] if ast.unparse(node.value) == "self" else []


async def today():
    """By the name of each part's file."""
    parts = {"programs": await programs(), "routes": routes(), "logs": logs()}
    parts |= {"packs": pack_keys(), "nodes": await nodes(), "lua": lua()}
    parts |= {"c": await c_library(), "js": javascript(), "python": python()}
    return {name: set(lines) for name, lines in parts.items()}


def in_manual(lines, page):
    """A library's parts call members of each other that are no business of a game's."""
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`.*?`", read(page), re.S))))
    members = ((line, re.match(r"\w+\.(\w+)", line)) for line in lines)
    kept = {line for line, found in members if not found or found[1] in words}
    return kept | {line for line in lines if line.startswith("Client.__init__")}


async def write(release):
    parts = await today()
    for name in ("js", "python"):
        parts[name] = in_manual(parts[name], f"docs/client-{name}.md")
    (release / "surface").mkdir()
    for name, lines in parts.items():
        (release / f"surface/{name}.txt").write_text("".join(f"{each}\n" for each in sorted(lines)))
