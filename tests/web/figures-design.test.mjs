import assert from "node:assert/strict";
import { test } from "node:test";
import { colorFor, NEUTRAL, teamColor } from "../../clients/web/console/play/figures/colors.js";
import { designOf, fullness, isShown } from "../../clients/web/console/play/figures/design.js";

const prefab = (name, properties = []) => ({ name, pooled: false, properties });
const HP = [{ name: "hp", initial: 24 }];

test("a prefab with no look gets a steady shape, and a bar if it has health", () => {
  const names = ["crate", "tower", "coin", "дверь", "constructor", "ghost", "rock"];
  const bodies = () => names.map((name) => designOf(prefab(name), undefined, {}).parts[0]);
  assert.deepEqual(bodies(), bodies());
  assert.ok(new Set(bodies().map(({ shape, color }) => shape + color)).size >= 5);
  assert.equal(designOf(prefab("crate"), undefined, { sided: true }).parts[0].color, "team");
  assert.equal(designOf(prefab("crate"), undefined, {}).bar, null);
  assert.equal(fullness(designOf(prefab("orc", HP), undefined, {}).bar, { hp: 6 }), 0.25);
});

test("players and placed objects with no look are labelled, and nothing else is", () => {
  const label = (look, role) => designOf(prefab("thing"), look, role).label;
  assert.deepEqual(label({ parts: [] }, { player: true }), { height: 2.2 });
  assert.equal(label(undefined, { name: "gate" }).text, "gate");
  assert.equal(label({ parts: [] }, { name: "gate" }), null);
  assert.equal(label(undefined, {}), null);
});

test("a look replaces the defaults", () => {
  assert.deepEqual(designOf(prefab("orc", HP), { parts: [] }, {}), {
    parts: [],
    bar: null,
    label: null,
  });
  const { parts, bar } = designOf(
    prefab("orc", HP),
    { parts: [{ model: "orc.obj", size: 2 }], bar: { value: "$hp", max: "$full" } },
    {},
  );
  assert.deepEqual(parts[0].size, [2, 2, 2]);
  const cases = [
    { hp: 5, full: 10 },
    { hp: 50, full: 10 },
    { hp: -5, full: 10 },
    { hp: 5, full: 0 },
    { full: 10 },
  ];
  assert.deepEqual(
    cases.map((properties) => fullness(bar, properties)),
    [0.5, 1, 0, 0, 0],
  );
});

test("show and hide take any type, and a threshold", () => {
  for (const [value, truth] of [
    [true, true],
    [false, false],
    [-1, true],
    [0, false],
    ["0", true],
    ["", false],
    [7n, true],
    [0n, false],
    [undefined, false],
  ]) {
    assert.equal(isShown({ show: "$p" }, { p: value }), truth, `show ${value}`);
    assert.equal(isShown({ hide: "$p" }, { p: value }), !truth, `hide ${value}`);
  }
  const levels = [1, 2, 3].map((level) => isShown({ show: "$level", threshold: 2 }, { level }));
  assert.deepEqual(levels, [false, true, true]);
});

test("colours come from the look, a team's name, the palette or the owner", () => {
  const look = { teams: { red: "#110000" } };
  const schema = { teams: ["red", "green", "cats", "constructor"] };
  const colors = schema.teams.map((team) => teamColor(look, schema, team));
  assert.deepEqual(colors.slice(0, 2), ["#110000", "#6bbf45"]);
  assert.equal(new Set(colors.filter((color) => /^#[0-9a-f]{6}$/.test(color))).size, 4);

  const of = (color, team = null, owner = 0) => colorFor(look, schema, color, { team, owner });
  assert.equal(of("team", "red", 2), "#110000");
  assert.notEqual(of("team", null, 1), of("team", null, 2));
  assert.deepEqual([of(0x0080ffff), of(0xff000080)], ["#0080ff", "#ff0000"]);
  assert.equal(of("red"), "#110000");
  assert.equal(of("#ABCDEF"), "#ABCDEF");
  for (const other of ["team", "", "#12", undefined]) assert.equal(of(other), NEUTRAL);
});
