"""A graph with every node that runs without a game, lines to feed it, and what it emitted."""

import asyncio
import json
import random
import subprocess

from harness.programs import roomwire
from harness.system import BIN, environment

from .releases import write_lines

TICKS = 8
# Something to tell from the default, or to be seen within those ticks.
PARAMS = {"ms": 100, "goal": 2}


def feed(seeded, port_type):
    """Eighths, which every machine adds and multiplies alike."""
    number = seeded.randint(-24, 24) / 8
    return {
        "bool": seeded.random() < 0.5,
        "unit": seeded.randint(0, 8) / 8,
        "int": int(number),
        "vec3": [number, 1, -2],
        "color": f"#{seeded.getrandbits(32):08x}",
        "entity": seeded.randint(0, 2),
    }.get(port_type, number)


def port_type(kind, port):
    defaults = {f"${each['name']}": each.get("default") for each in kind["params"]}
    return (defaults | {"any": "float"}).get(port["type"], port["type"])


async def emitted(release):
    done = await asyncio.to_thread(
        subprocess.run,
        [BIN / "roomwire", "graph", "run", release / "graph/graph.yaml", "--ticks", "4"],
        input=(release / "graph/in.jsonl").read_text(),
        capture_output=True,
        text=True,
        env=environment(),
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
    values = {}
    for line in map(json.loads, done.stdout.splitlines()):
        values.setdefault(line["output"], []).append([line["tick"], line["value"]])
    return [{"output": name, "values": values[name]} for name in sorted(values)]


async def write(release):
    """Inputs are shared, by their type and their place among a node's."""
    nodes, wires, inputs = [], [], {}
    for kind in json.loads((await roomwire("graph", "nodes", "--json")).stdout)["kinds"]:
        name = kind["kind"]
        if kind["group"] == "World" or any(each.get("required") for each in kind["params"]):
            continue
        if not kind["outputs"]:
            continue
        params = [each["name"] for each in kind["params"] if each["name"] in PARAMS]
        settings = "".join(f", {each}: {PARAMS[each]}" for each in params)
        nodes.append(f"{name}: {{kind: {name}{settings}}}")
        for place, port in enumerate(kind["inputs"]):
            source = f"{port_type(kind, port)}{place}"
            inputs[source] = port_type(kind, port)
            wires.append(f"{source}.out -> {name}.{port['name']}")
        for port in kind["outputs"]:
            nodes.append(f"{name}-{port['name']}: {{kind: output, type: {port_type(kind, port)}}}")
            wires.append(f"{name}.{port['name']} -> {name}-{port['name']}.in")
    nodes += [f"{name}: {{kind: input, type: {each}}}" for name, each in inputs.items()]

    folder, seeded = release / "graph", random.Random(1)
    folder.mkdir()
    lines = ["format: 1", "nodes:", *(f"  {each}" for each in nodes)]
    lines += ["wires:", *(f"  - {each}" for each in wires), ""]
    (folder / "graph.yaml").write_text("\n".join(lines))
    fed = [
        {"tick": tick, "input": name, "value": feed(seeded, each)}
        for tick in range(1, TICKS + 1)
        for name, each in inputs.items()
    ]
    write_lines(folder / "in.jsonl", fed)
    write_lines(folder / "out.jsonl", await emitted(release))
