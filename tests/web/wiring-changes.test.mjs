import assert from "node:assert/strict";
import { test } from "node:test";
import { combine, describeChanges } from "../../clients/web/console/wiring/changes.js";

const wire = (from, to) => ({ from: from.split("."), to: to.split(".") });
const BASE = {
  format: 1,
  nodes: [
    { id: "tick", kind: "interval", at: [0, 0], params: {} },
    { id: "wait", kind: "delay", at: [200, 0], params: { ms: 500 } },
    { id: "say", kind: "log", at: [400, 0], params: {} },
  ],
  wires: [wire("tick.out", "wait.in")],
  comments: [{ text: "Clock", at: [0, 0], size: [100, 100] }],
};

function edited(edit) {
  const document = structuredClone(BASE);
  edit(document);
  return document;
}

test("each kind of change is described", () => {
  const after = edited(({ nodes, wires, comments }) => {
    nodes[2] = { id: "flip", kind: "invert", params: {} };
    nodes[1].params = { retrigger: true };
    nodes[0].at = [0, 40];
    wires[0] = wire("tick.out", "flip.in");
    comments.pop();
  });
  assert.deepEqual(
    describeChanges(BASE, after).map(({ sign, text }) => `${sign} ${text}`),
    [
      "added flip (invert)",
      "added tick.out → flip.in",
      "removed say (log)",
      "removed tick.out → wait.in",
      "removed the comment “Clock”",
      "changed wait: ms from 500 to unset",
      "changed wait: retrigger from unset to true",
      "changed moved 1 node",
    ],
  );
  assert.deepEqual(describeChanges(BASE, BASE), []);
});

const EDITS = {
  "set a parameter": ({ nodes }) => Object.assign(nodes[1].params, { ms: 9 }),
  "set another": ({ nodes }) => Object.assign(nodes[1].params, { retrigger: true }),
  "move a node": ({ nodes }) => Object.assign(nodes[1], { at: [5, 5] }),
  "add a node": ({ nodes }) => nodes.push({ id: "flip", kind: "invert", params: {} }),
  "remove a node": ({ nodes }) => nodes.splice(2, 1),
  "remove a wire": ({ wires }) => wires.shift(),
  "add a wire": ({ wires }) => wires.push(wire("tick.out", "wait.cancel")),
  "reword a comment": ({ comments }) => Object.assign(comments[0], { text: "Timer" }),
};

test("edits that do not touch combine as if made one after the other", () => {
  for (const [myName, mine] of Object.entries(EDITS)) {
    for (const [theirName, theirs] of Object.entries(EDITS)) {
      const document = edited((each) => {
        theirs(each);
        if (mine !== theirs) mine(each);
      });
      const combined = combine(BASE, edited(mine), edited(theirs));
      assert.deepEqual(combined, { document, clashes: [] }, `${myName}, ${theirName}`);
    }
  }
});

test("edits that disagree name the node, whoever made which", () => {
  const removeSay = EDITS["remove a node"];
  const otherFlip = ({ nodes }) => nodes.push({ id: "flip", kind: "hub", params: {} });
  for (const [node, one, other] of [
    ["wait", EDITS["set a parameter"], ({ nodes }) => Object.assign(nodes[1].params, { ms: 1 })],
    ["flip", EDITS["add a node"], otherFlip],
    ["say", removeSay, ({ nodes }) => Object.assign(nodes[2].params, { message: "hi" })],
    ["say", removeSay, ({ wires }) => wires.push(wire("wait.out", "say.in"))],
  ]) {
    assert.deepEqual(combine(BASE, edited(one), edited(other)).clashes, [node]);
    assert.deepEqual(combine(BASE, edited(other), edited(one)).clashes, [node]);
  }
});
