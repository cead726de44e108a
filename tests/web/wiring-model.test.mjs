import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clip,
  readClipping,
  writeClipping,
} from "../../clients/web/console/wiring/model/clipping.js";
import { contains, overlaps } from "../../clients/web/console/wiring/model/geometry.js";
import { documentOf, GAME, modelOf } from "./wiring-rig.mjs";

const end = (text) => text.split(".");
const wire = (model, from, to, replaced) => model.connect(end(from), end(to), replaced);
const keys = (model) => [...model.wires.keys()];
const names = ({ inputs, outputs }) =>
  [inputs, outputs].map((side) => side.map((p) => p.name).join());

function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

test("objects, subgraphs and self take their ports from the game", () => {
  const model = modelOf({});
  const of = (kind, params) => names(model.portsOf({ kind, params }));
  assert.deepEqual(of("object", { name: "front" }), ["open", "opened"]);
  assert.deepEqual(of("object", { tag: "prop" }), ["open,glow,tint", "opened"]);
  assert.deepEqual(of("object", { tag: "door", within: 5 }), ["open", ""]);
  assert.deepEqual(of("object", { instigator: true }), ["open,glow,tint", ""]);
  assert.deepEqual(of("object", { name: "gone" }), ["", ""]);
  assert.deepEqual(of("graph", { file: "lock" }), ["key", "open"]);
  model.setGame(GAME, "lock");
  assert.deepEqual(of("self"), ["open", "opened"]);
});

test("a type parameter retypes ports, and marks the wires that it breaks", () => {
  const model = modelOf({ no: "invert", sum: "add" }, ["no.out -> sum.a"]);
  const conversion = () => model.circuit.conversion(model.wires.get("no.out -> sum.a"));
  assert.equal(conversion(), "bool to float: 0 or 1");
  model.setParam("sum", "type", "vec3");
  assert.equal(model.typeOf(end("sum.out"), "output"), "vec3");
  assert.equal(conversion(), null);
});

test("a wrong type is refused through hubs, whichever wire comes last", () => {
  const chain = ["tint.out -> h1.in", "h1.out -> h2.in", "h2.out -> no.in"];
  for (const last of chain) {
    const nodes = { tint: "make_color", h1: "hub", h2: "delay", no: "invert" };
    const model = modelOf(
      nodes,
      chain.filter((other) => other !== last),
    );
    const reason = wire(model, ...last.split(" -> "));
    assert.match(
      reason,
      /^tint.out gives color, which does not convert to the bool of no.in \(through h/,
    );
    assert.equal(model.canUndo, false);
  }
});

test("a gate passes on the type of its value, and not that of its switch", () => {
  const nodes = {
    tint: "make_color",
    no: "invert",
    gate: "gate",
    lamp: { kind: "object", tag: "lamp" },
  };
  const model = modelOf(nodes, ["tint.out -> gate.in", "no.out -> gate.open"]);
  assert.equal(model.typeOf(end("gate.out"), "output"), "color");
  assert.equal(wire(model, "gate.out", "lamp.tint"), "");
});

test("a loop is named from either end, unless it waits or passes through an object", () => {
  const nodes = {
    a: "hub",
    b: "invert",
    c: "and",
    wait: "delay",
    door: { kind: "object", name: "front" },
  };
  const model = modelOf(nodes, ["a.out -> b.in", "b.out -> c.a", "c.out -> wait.in"]);
  const backward = model.circuit.refusal({ end: end("a.in"), side: "input" }, end("c.out"));
  assert.match(backward, /loop: a → b → c → a\./);
  assert.equal(wire(model, "c.out", "a.in"), backward);
  assert.match(wire(model, "c.out", "c.b"), /loop: c → c\./);
  assert.equal(wire(model, "wait.out", "a.in"), "");
  assert.equal(wire(model, "door.opened", "door.open"), "");
});

test("a long loop's name is cut short", () => {
  const ids = Array.from({ length: 4000 }, (_, i) => `n${i}`);
  const wires = ids.slice(1).map((id, i) => `n${i}.out -> ${id}.in`);
  const model = modelOf(Object.fromEntries(ids.map((id) => [id, "hub"])), wires);
  assert.match(wire(model, "n3999.out", "n0.in"), /loop: n0 → .* n8 → … → n3999 → n0\./);
});

test("a repeat and a missing port are refused, and a file's wire to one stays in view", () => {
  const model = modelOf({ a: "hub", b: "hub" }, ["a.out -> b.in", "a.out -> b.gone"]);
  assert.equal(wire(model, "a.out", "b.in"), "a.out is already wired to b.in");
  assert.equal(wire(model, "b.out", "b.gone"), "b has no input named gone");
  assert.deepEqual(names(model.ports("b")), ["in,gone", "out"]);
});

test("a node that only wires name has a stand-in, which no document gets", () => {
  const model = modelOf({ a: "hub" }, ["a.out -> gone.in"]);
  assert.deepEqual(names(model.ports("gone")), ["in", ""]);
  assert.deepEqual(model.document(), documentOf({ a: "hub" }, ["a.out -> gone.in"]));
  assert.deepEqual(clip(model, { nodes: ["a", "gone"] }).wires, []);
  model.remove({ nodes: ["gone"] });
  assert.deepEqual(model.document(), documentOf({ a: "hub" }));
});

test("a comment still frames its nodes after a layout", () => {
  const model = modelOf({ a: { kind: "hub", at: [0, 0] }, b: { kind: "hub", at: [900, 900] } });
  const comments = [model.addComment({ text: "b", at: [880, 880] })];
  model.arrange();
  const [node, frame] = model.boxes({ nodes: ["b"], comments });
  assert.ok(node.x < 900 && contains(frame, node));
});

test("a re-routed wire is judged without its old self, and keeps its place", () => {
  const nodes = { tint: "make_color", wave: "sine", hub: "hub", no: "invert" };
  const model = modelOf(nodes, ["hub.out -> no.in", "wave.out -> tint.r"]);
  assert.notEqual(model.refusal(end("no.out"), end("hub.in")), "");
  assert.equal(wire(model, "no.out", "hub.in", "hub.out -> no.in"), "");
  assert.deepEqual(keys(model), ["no.out -> hub.in", "wave.out -> tint.r"]);
});

test("a node added at a held wire is wired to a port that fits, in one step", () => {
  const model = modelOf({ tint: "make_color" });
  const loose = { end: end("tint.out"), side: "output" };
  assert.equal(model.addNode({ kind: "object", params: { tag: "lamp" } }, [0, 0], loose), "lamp");
  model.addNode({ kind: "invert" }, [0, 0], loose);
  assert.deepEqual(keys(model), ["tint.out -> lamp.tint"]);
  model.undo();
  model.undo();
  assert.deepEqual(model.document(), documentOf({ tint: "make_color" }));
});

test("renaming keeps order and wires, and refuses what a file would", () => {
  const model = modelOf({ a: "hub", b: "hub" }, ["a.out -> b.in"]);
  for (const name of ["", "x y", "x.y", "<i>", "b", "門".repeat(43)])
    assert.notEqual(model.rename("a", name), "");
  assert.equal(model.rename("a", "門-1"), "");
  assert.deepEqual(model.document(), documentOf({ "門-1": "hub", b: "hub" }, ["門-1.out -> b.in"]));
});

test("automatic positions reach the document only once something is moved", () => {
  const model = modelOf({ a: "hub", b: "hub" });
  wire(model, "a.out", "b.in");
  assert.ok(model.document().nodes.every(({ at }) => !at));
  model.move({ nodes: ["a"] }, [8, 0]);
  assert.ok(model.document().nodes.every(({ at }) => at));
});

test("a copy has new names, and only the wires among its nodes", () => {
  const model = modelOf({ a: "hub", b_2: "hub", c: "hub" }, ["a.out -> b_2.in", "b_2.out -> c.in"]);
  const text = writeClipping(clip(model, { nodes: ["a", "b_2"] }));
  assert.deepEqual(model.paste(readClipping(text), [80, 400]).nodes, ["a_2", "b_3"]);
  assert.deepEqual(keys(model).slice(2), ["a_2.out -> b_3.in"]);
  assert.deepEqual(model.nodes.get("a_2").at, [80, 400]);
  const spoiled = [text.replace('["a",', '["z",'), text.replace("[0,0]", '["0",0]'), text.slice(1)];
  for (const other of ["", "null", "[]", '{"format":1,"nodes":[null]}', ...spoiled])
    assert.equal(readClipping(other), null, other);
});

test("undo and redo retrace any run of edits", () => {
  const random = seeded(7);
  const model = modelOf({ a: "hub", b: "and" });
  const any = () => [...model.nodes.keys()][random(model.nodes.size)] ?? "none";
  const edits = [
    () =>
      model.addNode({ kind: ["hub", "invert", "delay"][random(3)] }, [random(900), random(900)]),
    () => model.connect([any(), "out"], [any(), "in"]),
    () => model.move({ nodes: [any()], comments: [...model.comments.keys()] }, [8, 16]),
    () => model.setParam(any(), "ms", random(3)),
    () => model.rename(any(), `n${random(50)}`),
    () => model.remove({ nodes: [any()] }),
    () => model.paste(clip(model, { nodes: [any(), any()] }), [0, 0]),
    () => model.addComment({ text: "note" }),
    () => model.arrange(),
  ];
  const seen = [model.document()];
  model.addEventListener(
    "change",
    ({ detail }) => detail.cause === "edit" && seen.push(model.document()),
  );
  while (seen.length < 190) edits[random(edits.length)]();
  for (const before of seen.slice(0, -1).reverse()) {
    model.undo();
    assert.deepEqual(model.document(), before);
  }
  assert.equal(model.canUndo, false);
  for (const after of seen.slice(1)) {
    model.redo();
    assert.deepEqual(model.document(), after);
  }
  model.undo();
  edits[0]();
  assert.equal(model.canRedo, false);
});

test("layout overlaps nothing, moves no placed node, and leads wires rightward", () => {
  for (let seed = 1; seed <= 40; seed++) {
    const random = seeded(seed);
    const loops = seed % 2 === 0;
    const count = 2 + random(60);
    const nodes = { fixed: { kind: "hub", at: [3, 5] } };
    for (let i = 0; i < count; i++) nodes[`n${i}`] = ["hub", "gate", "delay"][random(3)];
    const pairs = Array.from({ length: random(2 * count) }, () => [random(count), random(count)]);
    const wires = pairs.filter(([a, b]) => loops || a < b).map(([a, b]) => `n${a}.out -> n${b}.in`);
    const model = modelOf(nodes, wires);
    const boxes = model.boxes({ nodes: Object.keys(nodes) });
    assert.deepEqual(model.nodes.get("fixed").at, [3, 5]);
    for (const box of boxes)
      assert.equal(boxes.filter((other) => overlaps(box, other)).length, 1, `seed ${seed}`);
    for (const { from, to } of loops ? [] : model.wires.values()) {
      const [left, right] = model.boxes({ nodes: [from[0], to[0]] });
      assert.ok(left.x + left.width < right.x, `seed ${seed}`);
    }
  }
});
