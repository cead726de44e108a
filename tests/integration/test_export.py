"""`roomwire terrain`, with its files opened by readers that share no code with it."""

import io
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess

import numpy as np
import pytest
import trimesh
from PIL import Image

from harness.games import EXAMPLES
from harness.programs import Program, roomwire
from harness.system import BIN, TIMEOUT_S, eventually, run
from harness.watch import sees

pytestmark = pytest.mark.only("local")

GRID, CELL_M = 17, 2
CHUNK_M = (GRID - 1) * CELL_M
LAST_CHUNK = 2**31 // CHUNK_M
LAND = (
    *("--seed", -7, "--grid", GRID, "--cell-size", CELL_M, "--noise-scale", 40),
    *("--ridges", 0.4, "--warp", 10, "--erosion", 0.5),
)
LOW, HIGH = (200, 30, 30), (30, 200, 30)
PAINT = (
    "--materials",
    '{low: {color: "#c81e1e"}, high: {color: "#1ec81e", min_height: 0}}',
)
TREES = ("--props", '{tree: {color: "#0000c8", density: 20}}')
#: Far more than a test waits for.
ENDLESS = ("export", "--region=0,0,500,500", "--octaves", 16, "--format", "png")


async def terrain(*arguments):
    """What it told the user."""
    result = await roomwire("terrain", *arguments)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    return result.stderr


def read_r16(path, width):
    return np.fromfile(path, "<u2").reshape(-1, width)


def in_metres(samples, told):
    low, high = map(float, re.search(r"sample 0 is (\S+) m and 65535 is (\S+) m", told).groups())
    return low + samples / 65535 * (high - low)


def read_mesh(path):
    """The mesh, and its vertices in the world."""
    scene = trimesh.load_scene(path, process=False, maintain_order=True, skip_materials=True)
    [node] = scene.graph.nodes_geometry
    transform, name = scene.graph[node]
    mesh = scene.geometry[name]
    return mesh, mesh.vertices + transform[:3, 3]


def region(x, z, columns, rows):
    return f"--region={x},{z},{x + columns - 1},{z + rows - 1}"


@pytest.mark.parametrize(("x", "z"), [(-2, -1), (LAST_CHUNK - 2, -LAST_CHUNK - 1)])
async def test_every_format_holds_the_same_land(tmp_path, x, z):
    width, depth = 3 * (GRID - 1) + 1, 2 * (GRID - 1) + 1
    told = {
        kind: await terrain(
            "export", *LAND, *PAINT, region(x, z, 3, 2), "-o", tmp_path / f"a.{kind}"
        )
        for kind in ("r16", "png", "obj", "glb")
    }
    samples = read_r16(tmp_path / "a.r16", width)
    with Image.open(tmp_path / "a.png") as image:
        assert (image.mode, image.size) == ("I;16", (width, depth))
        assert np.array_equal(np.asarray(image), samples)
    heights = in_metres(samples, told["r16"])
    assert np.ptp(heights) > 5
    for text in told.values():
        assert f"{width} x {depth}" in text
        assert f"{CELL_M} m apart" in text
        stated = re.search(r"heights  (\S+) to (\S+) m", text).groups()
        assert np.allclose(np.array(stated, float), [heights.min(), heights.max()], atol=1e-3)

    along_z, along_x = np.gradient(heights, CELL_M)
    normals = np.dstack([-along_x, np.ones_like(heights), -along_z])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    j, i = np.indices(heights.shape)
    places = np.dstack([x * CHUNK_M + i * CELL_M, heights, z * CHUNK_M + j * CELL_M])
    colors = np.where((samples >= 32768)[..., None], HIGH, LOW).reshape(-1, 3)
    for kind in ("obj", "glb"):
        mesh, vertices = read_mesh(tmp_path / f"a.{kind}")
        assert np.allclose(vertices, places.reshape(-1, 3), rtol=0, atol=1e-4)
        stored = mesh.vertex_normals.reshape(normals.shape)
        assert np.allclose(stored[1:-1, 1:-1], normals[1:-1, 1:-1], atol=1e-4)
        assert mesh.faces[:2].tolist() == [[0, width, 1], [1, width, width + 1]]
        assert len(mesh.faces) == 2 * (width - 1) * (depth - 1)
        assert mesh.euler_number == 1, "one sheet, with no hole or seam"
        assert (mesh.face_normals[:, 1] > 0).all()

    obj, _ = read_mesh(tmp_path / "a.obj")
    assert np.abs(obj.visual.vertex_colors[:, :3] - colors).max() <= 1
    [glb] = trimesh.load_scene(tmp_path / "a.glb", process=False).geometry.values()
    linear = glb.visual.vertex_attributes["color"][:, :3] / 65535
    assert np.abs(255 * (1.055 * linear ** (1 / 2.4) - 0.055) - colors).max() < 1

    data = (tmp_path / "a.glb").read_bytes()
    total, json_bytes = struct.unpack_from("<II", data, 8)
    assert (total, json_bytes % 4) == (len(data), 0)
    bounds = json.loads(data[20 : 20 + json_bytes])["accessors"][0]
    assert [bounds["min"], bounds["max"]] == glb.bounds.tolist()


@pytest.mark.parametrize(("x", "z"), [(-1, -1), (-LAST_CHUNK - 1, LAST_CHUNK - 1)])
async def test_a_region_is_its_chunks_with_their_edges_shared(tmp_path, x, z):
    async def export(where, side):
        for kind in ("r16", "glb"):
            await terrain("export", *LAND, where, "--local", "-o", tmp_path / f"a.{kind}")
        mesh, vertices = read_mesh(tmp_path / "a.glb")
        assert vertices[0, [0, 2]].tolist() == [0, 0]
        return read_r16(tmp_path / "a.r16", side), mesh.vertex_normals.reshape(side, side, 3)

    whole = await export(f"--region={x + 1},{z + 1},{x},{z}", 2 * GRID - 1)
    for i, j in np.ndindex(2, 2):
        part = await export(f"--chunk={x + i},{z + j}", GRID)
        for large, small in zip(whole, part, strict=True):
            assert np.array_equal(large[j * (GRID - 1) :, i * (GRID - 1) :][:GRID, :GRID], small)


async def test_a_packs_export_is_the_land_that_its_players_get(play, tmp_path):
    client = await play("meadow")
    await sees(client, lambda: client.room.terrain.complete)
    x, z = min(client.room.terrain.chunks)
    chunk, path = client.room.terrain.chunks[x, z], tmp_path / "a.r16"
    export = ("export", "--game", EXAMPLES / "meadow", f"--chunk={x},{z}", "-o", path)
    told = await terrain(*export)
    samples, side = read_r16(path, chunk.grid), range(chunk.grid)
    sent = [[chunk.vertex_height(i, j) for i in side] for j in side]
    assert np.allclose(in_metres(samples, told), sent, rtol=0, atol=1e-6)

    await terrain(*export, "--seed=99")
    assert not np.array_equal(read_r16(path, chunk.grid), samples), "a flag overrides the pack"


async def test_a_preview_shows_materials_slopes_and_props_where_they_are(tmp_path):
    async def preview(*arguments):
        told = await terrain("preview", *LAND, *PAINT, *arguments, "-o", tmp_path / "map.png")
        with Image.open(tmp_path / "map.png") as image:
            assert image.mode == "RGB"
            return np.asarray(image).astype(int), told

    await terrain("export", *LAND, region(-4, -2, 4, 4), "-o", tmp_path / "a.r16")
    samples = read_r16(tmp_path / "a.r16", 65).astype(int)
    on_vertices = ("--center=-64,0", "--span", 65 * CELL_M, "--size", 65)
    bare, _ = await preview(*on_vertices)
    assert np.array_equal(bare[..., 1] > bare[..., 0], samples >= 32768)
    towards_the_sun = sum(np.gradient(samples))
    assert np.corrcoef(bare.max(axis=2).ravel(), towards_the_sun.ravel())[0, 1] > 0.8

    # So few pixels are sampled one by one, and not read from chunks. They lie on every 13th vertex.
    sparse, _ = await preview(*on_vertices[:-1], 5)
    assert np.array_equal(sparse.argmax(axis=2), bare.argmax(axis=2)[6::13, 6::13])

    wooded, told = await preview(region(-4, -2, 4, 2), "--size", 256, *TREES)
    assert wooded.shape == (128, 256, 3)
    count = int(re.search(r"props +(\d+)", told)[1])
    disc_pixels = np.pi * (1.5 / 0.5) ** 2
    assert count > 5
    assert (wooded.argmax(axis=2) == 2).sum() == pytest.approx(count * disc_pixels, rel=0.4)

    world, told = await preview("--span", 2**32, "--size", 32, *TREES)
    assert "left out" in told
    assert set(world.argmax(axis=2).ravel()) == {0, 1}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("export --grid 1026", 2, "grid must be from 2 to 1025, not 1026"),
        ("export --octaves=0", 2, "from 1 to 16"),
        ("export --seed 9223372036854775808", 2, "9223372036854775807"),
        ("export --cell-size nan", 2, "--cell-size: expected a number"),
        ("export --octavs 3", 2, '"octaves"'),
        ("export --seed", 2, "lacks its value"),
        ("export --props {", 2, "--props"),
        ("export --chunk=33554433,0", 2, "from -33554433 to 33554432"),
        ("export --region=0,0,0,-1e30", 2, "from -33554433 to 33554432"),
        ("export --chunk=0.5,0", 2, "whole number"),
        ("export --chunk=1", 2, "X,Z"),
        ("export --chunk=0,0 --region=0,0,1,1", 2, "not both"),
        ("export --region=0,0,512,0", 2, "at most 32769"),
        ("export --region=0,0,0,128 --format glb", 2, "at most 8193"),
        ("export --format tiff", 2, "r16, png, obj or glb"),
        ("export --game {folder}/absent", 1, "absent"),
        ("export -o {folder}/absent/a.png", 1, "No such file"),
        ("export -o {folder} --format png", 1, "Is a directory"),
        ("preview --center=2147483648,0", 2, "ends 2147483648 m"),
        ("preview --size 8193", 2, "from 1 to 8192"),
        ("preview --chunk=0,0 --span 5", 2, "not both"),
    ],
)
async def test_a_refusal_names_the_limit_and_writes_nothing(tmp_path, arguments, status, message):
    command, *rest = (word.replace("{folder}", str(tmp_path)) for word in arguments.split())
    result = await roomwire("terrain", command, "-o", tmp_path / "a.png", *rest)
    assert result.returncode == status, result.stderr
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


async def test_a_pack_with_bad_or_no_terrain_is_bad_input(tmp_path):
    for lines, message in (("", "has no terrain"), ("terrain: {grid: 1}", "game.yaml:4:17: grid")):
        (tmp_path / "game.yaml").write_text(f"format: 1\nname: a\nrooms: {{main: {{}}}}\n{lines}")
        result = await roomwire("terrain", "export", "--game", tmp_path, "-o", tmp_path / "a.r16")
        assert result.returncode == 1, result.stderr
        assert message in result.stderr


@pytest.fixture
def old_file(tmp_path):
    """A file that the test must leave as it was, and alone in its folder."""
    path = tmp_path / "old"
    path.write_text("kept")
    yield path
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "kept")


@pytest.mark.parametrize("kind", ["r16", "png", "obj", "glb", "preview"])
async def test_a_failed_write_spoils_nothing(old_file, kind):
    command = ("export", "--region=0,0,2,2", "--format", kind)
    command = ("preview", "--size", 128) if kind == "preview" else command
    limited = ("sh", "-c", 'ulimit -f 2 && exec "$@"', "sh", BIN / "roomwire", "terrain")
    result = await run(*limited, *command, "-o", old_file, check=False)
    assert result.returncode == 1, result.stderr
    assert "File too large" in result.stderr


async def test_an_interrupted_run_spoils_nothing(old_file):
    async with Program(BIN / "roomwire", "terrain", *ENDLESS, "-o", old_file) as export:
        await eventually(lambda: len(list(old_file.parent.iterdir())) == 2, "the draft")
        assert await export.stop() == -signal.SIGTERM


def test_a_long_run_shows_progress_at_a_terminal(old_file):
    screen, terminal = pty.openpty()
    command = [BIN / "roomwire", "terrain", *map(str, ENDLESS), "-o", old_file]
    with subprocess.Popen(command, stderr=terminal) as export:
        try:
            assert select.select([screen], [], [], TIMEOUT_S)[0]
            assert re.match(rb"\r\[#* +\] +\d+%", os.read(screen, 4096))
        finally:
            export.terminate()
            os.close(screen)
            os.close(terminal)


async def test_links_modes_and_pipes_are_respected(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link.PNG"
    real.touch(0o600)
    link.symlink_to(real)
    await terrain("export", "-o", link)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    command = [BIN / "roomwire", "terrain", "export", "--format", "png", "-o", "-"]
    piped = subprocess.run(command, capture_output=True, check=True).stdout
    assert piped == real.read_bytes()
    assert Image.open(io.BytesIO(piped)).size == (65, 65)
