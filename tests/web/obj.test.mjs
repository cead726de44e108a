import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { FILE_BYTES_MAX, loadModel } from "../../clients/web/console/play/loading/model.js";
import { CORNERS_MAX, Obj, parseMtl } from "../../clients/web/console/play/loading/obj.js";

const SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const meshOf = (text) => new Obj(text).mesh();
const rounded = (array) => Array.from(array, (value) => Math.round(value * 1000) / 1000 + 0);

/** Each triangle's area, negative if it faces away from the positive end of the axis. */
function areas({ positions, indices }, axis = 2) {
  const [u, v] = [1, 2].map((n) => (at) => positions[3 * indices[at] + ((axis + n) % 3)]);
  return Array.from({ length: indices.length / 3 }, (_, n) => 3 * n).map(
    (a) => ((u(a + 1) - u(a)) * (v(a + 2) - v(a)) - (v(a + 1) - v(a)) * (u(a + 2) - u(a))) / 2,
  );
}

function polygon(points) {
  const lines = points.map((point) => `v ${point.join(" ")}\n`);
  return `${lines.join("")}f ${points.map((_, at) => at + 1).join(" ")}`;
}

test("a quad with no normals is two triangles that face its way", () => {
  const mesh = meshOf(`${SQUARE}f 1 2 3 4`);
  assert.deepEqual(areas(mesh), [0.5, 0.5]);
  assert.deepEqual(rounded(mesh.normals), [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
  assert.deepEqual(mesh.bounds, { min: [0, 0, 0], max: [1, 1, 0] });
});

test("the ways of saving a file give the same mesh", () => {
  const clean = `${SQUARE}f 1 2 3 4\n`;
  for (const text of [
    `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    clean.replaceAll("\n", "\r"),
    clean.replaceAll(" ", " \t ").replaceAll("\n", "  # note\n\n  "),
    `${SQUARE}f -4 -3 -2 -1\nv 9 9 9`,
    `${SQUARE}f 1 2 \\\r\n 3 \\ \n4 \\`,
    `# C:\\models\\\n${clean}`,
    `o 立方体\ng a b\n${SQUARE}vt 0 0\ns off\nl 1 2\nf 1/1 2/1 3/1 4/1`,
    `${SQUARE}vn 0 0 2\nf 1//1 2/1/1 3//-1 4//1`,
    "v 0 0 0 1\nv +1. 0 0 1\nv 1e0 10E-1 0 1\nv .0 1 0 1\nf 1 2 3 4",
  ]) {
    assert.deepEqual(meshOf(text), meshOf(clean), JSON.stringify(text));
  }
});

test("concave faces are covered exactly, in any plane, from any corner and either side", () => {
  const outlines = [
    ["0,0 4,2 0,4 3,2", 2],
    ["0,0 2,0 5,0 5,3 4,3 4,1 3,1 3,3 2,3 2,1 1,1 1,3 0,3", 11],
    // A frame, whose hole is joined to its outside by a slit.
    ["0,0 4,0 4,4 0,4 0,0 1,1 1,3 3,3 3,1 1,1", 12],
  ];
  for (const [outline, area] of outlines) {
    const flat = outline.split(" ").map((pair) => pair.split(","));
    for (let way = 0; way < 6 * flat.length; way++) {
      const [axis, side, first] = [way % 3, way % 6 < 3 ? 1 : -1, Math.floor(way / 6)];
      const points = [...flat.slice(first), ...flat.slice(0, first)].map(([u, v]) =>
        [0, 1, 2].map((at) => [7, u, v][(at - axis + 3) % 3]),
      );
      const parts = areas(meshOf(polygon(side > 0 ? points : points.reverse())), axis);
      assert.ok(
        parts.every((part) => side * part >= 0),
        `${outline}, way ${way}`,
      );
      assert.equal(side * parts.reduce((sum, part) => sum + part), area);
    }
  }
});

test("faces with no area, or that cross themselves, still load", () => {
  for (const face of ["1 1 1 1 1", "1 3 2 4", "1//1 2//1 2//1"]) {
    const mesh = meshOf(`${SQUARE}vn nan -nan 1.#IND\nf ${face}`);
    assert.equal(mesh.indices.length, 3 * (face.split(" ").length - 2));
    assert.ok(mesh.normals.every(Number.isFinite));
  }
});

test("a smoothing group shares vertices and blends their normals", () => {
  const fold = (smoothing) => meshOf(`${SQUARE}v 0 0 1\ns ${smoothing}\nf 1 2 4\nf 1 4 5`);
  assert.equal(fold("off").positions.length, 3 * 6);
  assert.equal(fold("1").positions.length, 3 * 4);
  assert.deepEqual(
    rounded(fold("1").normals.subarray(0, 3)),
    rounded([1, 0, 1].map((n) => n * Math.SQRT1_2)),
  );
});

test("indices widen when 16 bits are too few", () => {
  const { indices } = meshOf(SQUARE + "f 1 2 3\n".repeat(22_000));
  assert.equal(indices.at(-1), 65_999);
});

test("colours come from vertices, then materials, and are otherwise grey", () => {
  const obj = new Obj(`${SQUARE}v 2 2 2 0 0 1\nf 1 2 3\nusemtl my red #2\nf 1 2 5`);
  const { colors } = obj.mesh(parseMtl("newmtl my red #2\r\nKa 1 1 1\r\nKd 1 0 0\r\n"));
  assert.deepEqual(rounded(colors.subarray(6)), [0.8, 0.8, 0.8, 1, 0, 0, 1, 0, 0, 0, 0, 1]);
  const scan = meshOf("v 0 0 0 255 51 0\nf 1 1 1");
  assert.deepEqual(rounded(scan.colors.subarray(0, 3)), [1, 0.2, 0]);
});

test("only Blender's colours are taken as linear", () => {
  const text = "newmtl a\nKd 0.214";
  assert.deepEqual(rounded(parseMtl(text).get("a")), [0.214, 0.214, 0.214]);
  assert.deepEqual(rounded(parseMtl(`# Blender MTL File\n${text}`).get("a")), [0.5, 0.5, 0.5]);
});

test("a broken file's message has the line and the cause", () => {
  for (const [rest, message] of [
    ["f 1 2 5", "line 5: there is no vertex 5: the file has 4 so far"],
    ["f 0 1 2", "line 5: there is no vertex 0: the file has 4 so far"],
    ["\r\nf 1 \\\n2 -5", "line 6: there is no vertex -5: the file has 4 so far"],
    ["f 1 \\\n2 3\nf 1//1 2 3", "line 7: there is no normal 1: the file has 0 so far"],
    ["f 1 2 x", 'line 5: "x" is not the number of a vertex'],
    ["f 1 2", "line 5: a face has 3 to 4096 corners, not 2"],
    [`f${" 1".repeat(CORNERS_MAX + 1)}`, "line 5: a face has 3 to 4096 corners, not 4097"],
    ["v 1 2", "line 5: v needs 3 numbers, and has 2"],
    ["v 1,5 2 3", 'line 5: "1,5" is not a number'],
    ["v 1e99 2 3", 'line 5: "1e99" is not a number'],
    ["<html>", "it has no faces: is it an OBJ file?"],
  ]) {
    assert.throws(() => new Obj(SQUARE + rest), { message });
  }
});

test("a model is fetched with its materials, and faults name their file", async (t) => {
  const painted = (library) => `mtllib ${library}\n${SQUARE}usemtl red\nf 1 2 3`;
  const files = {
    "a/wide.obj": Buffer.from(`\ufeff${painted("my #1.mtl")}`, "utf16le"),
    "a/artist.obj": painted("C:\\art\\my #1.mtl"),
    "a/url.obj": painted("//elsewhere/my #1.mtl"),
    "a/my #1.mtl": "newmtl red\nKd 1 0 0",
    "grey.obj": painted("gone.mtl bad.mtl"),
    "bad.mtl": "newmtl red\nKd 1 0",
    "bad.obj": "v 1",
  };
  const server = createServer((request, response) => {
    const name = decodeURIComponent(request.url.replace("/packs/1/assets/", ""));
    if (name === "huge.obj") response.setHeader("content-length", FILE_BYTES_MAX + 1).write("v");
    else response.writeHead(name in files ? 200 : 404).end(files[name]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  const load = (name) =>
    loadModel(`http://127.0.0.1:${server.address().port}/packs/1/assets/${name}`);

  for (const name of ["a/wide.obj", "a/artist.obj", "a/url.obj"]) {
    const { mesh, problems } = await load(name);
    assert.deepEqual([rounded(mesh.colors.subarray(0, 3)), problems], [[1, 0, 0], []]);
  }
  assert.deepEqual((await load("grey.obj")).problems, [
    "cannot load gone.mtl: there is no such file",
    "cannot load bad.mtl: line 2: Kd needs 3 numbers, and has 2",
  ]);
  await assert.rejects(load("gone.obj"), {
    message: "cannot load gone.obj: there is no such file",
  });
  await assert.rejects(load("bad.obj"), { message: /^cannot load bad.obj: line 1: / });
  await assert.rejects(load("huge.obj"), {
    message: "cannot load huge.obj: it is larger than 64 MiB",
  });
});
