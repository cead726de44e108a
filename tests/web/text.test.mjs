import assert from "node:assert/strict";
import { test } from "node:test";
import { fill } from "../../clients/web/console/play/text.js";

const VALUES = new Map(
  Object.entries({
    "vault.gold": 0,
    "max-hp": 1 / 3,
    金: "$vault.gold",
    holder: "",
    on: false,
    at: { x: 1, y: 2.5, z: -3 },
    ends: 169.2,
    ready: 1_000_000 + 8 * 3600,
  }),
);
const NOW = { roomS: 100, utcS: 1_000_000 };

for (const [line, shown] of [
  ["Gold: $vault.gold.", "Gold: 0."],
  ["$max-hp- $$5", "0.33- $5"],
  ["$金", "$vault.gold"],
  ["$on at $at", "no at 1, 2.5, -3"],
  ["$ends|countdown left", "1:10 left"],
  ["$ready|utc_countdown", "8:00:00"],
  ["$ends|nonzero", "169.2"],
  ["Won $vault.gold|nonzero", ""],
  ["Over in $vault.gold|countdown", ""],
  ["Held by $holder", ""],
  ["$ends and $absent", ""],
]) {
  test(`the HUD shows "${line}" as "${shown}"`, () => {
    assert.equal(
      fill(line, (name) => VALUES.get(name), NOW),
      shown,
    );
  });
}
