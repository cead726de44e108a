"""The Python client's reading of chunks."""

import math
import re
import struct
import zlib

import pytest

from harness.games import load
from harness.system import ROOT
from harness.watch import sees
from roomwire_client import Chunk, Prop, ProtocolError

PAGE = (ROOT / "docs/chunks.md").read_text()
EXAMPLE = bytes.fromhex(re.findall(r"```hex\n(.*?)```", PAGE, re.DOTALL)[0])


def layer(tag, length):
    return struct.pack("<4sI", tag, length) + bytes(length)


def with_body(*layers):
    body = b"".join(layers)
    return EXAMPLE[:40] + struct.pack("<I", len(body)) + zlib.compress(body)


def flipped(at, bits):
    return EXAMPLE[:at] + bytes([EXAMPLE[at] ^ bits]) + EXAMPLE[at + 1 :]


def test_the_documented_example_decodes():
    chunk = Chunk(EXAMPLE)
    assert (chunk.x, chunk.z, chunk.grid, chunk.cell_size) == (-1, 2, 2, 4)
    heights = [chunk.vertex_height(k % 4 - 1, k // 4 - 1) for k in range(16)]
    assert heights == [(k * k - 40) / 4 for k in range(16)]
    assert [chunk.material(i, j) for j in (0, 1) for i in (0, 1)] == [0, 0, 1, 3]
    assert chunk.props == [Prop(kind=1, x=-3, y=3.9375, z=10, size=1.5, yaw=math.pi / 2)]


def test_unknown_layers_are_skipped_and_only_heights_are_needed():
    chunk = Chunk(with_body(layer(b"WATR", 5), layer(b"HGHT", 32), layer(b"NEXT", 0)))
    assert (chunk.props, chunk.material(1, 1)) == ([], 0)


def test_damaged_chunks_are_refused_with_the_cause():
    heights = layer(b"HGHT", 32)
    cases = [(EXAMPLE[:length], "header") for length in range(len(EXAMPLE))] + [
        (EXAMPLE + b"\0", "length"),
        (flipped(4, 2), "version"),
        (flipped(31, 0x80), "cell size"),
        (flipped(40, 1), "length"),
        (flipped(43, 1), "16 MiB"),
        (flipped(len(EXAMPLE) - 1, 1), "corrupt"),
        (with_body(layer(b"MATL", 4)), "heights do not fill"),
        (with_body(heights[:-1]), "cut short"),
        (with_body(heights, b"NEXT"), "cut short"),
        (with_body(heights, heights), "twice"),
        (with_body(heights, layer(b"MATL", 0)), "materials do not fill"),
        (with_body(heights, layer(b"PROP", 9)), "not whole"),
        (with_body(heights, layer(b"PROP", 8 * 65537)), "more than 65536"),
    ]
    for data, cause in cases:
        with pytest.raises(ProtocolError, match=cause):
            Chunk(data).vertex_height(0, 0)


async def test_a_player_is_sent_the_meadows_materials_and_props(play):
    client = await play("meadow")
    terrain, info = client.room.terrain, client.room.schema.terrain
    await sees(client, lambda: terrain.complete)
    settings = load("meadow")["terrain"]
    for sent, key in ((info.materials, "materials"), (info.props, "props")):
        written = [(name, cover["color"] + "ff") for name, cover in settings[key].items()]
        assert [(cover.name, f"#{cover.color:08x}") for cover in sent] == written

    west, east = terrain.chunks[-1, 0], terrain.chunks[0, 0]
    assert all(west.material(west.grid - 1, j) == east.material(0, j) for j in range(west.grid))
    props = [prop for chunk in terrain.chunks.values() for prop in chunk.props]
    assert {info.props[prop.kind].name for prop in props} == settings["props"].keys()
    assert all(prop.y == pytest.approx(terrain.height(prop.x, prop.z)) for prop in props)
