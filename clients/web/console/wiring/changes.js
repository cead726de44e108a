// What differs between two versions of a graph, and how two people's edits of one combine.

/** @typedef {import("./model/types.js").GraphDocument} GraphDocument */
/** @typedef {import("./model/types.js").GraphNode} GraphNode */
/** @typedef {{sign: "added" | "removed" | "changed", text: string}} Change */

/** @param {unknown} a @param {unknown} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {GraphDocument} document */
function index({ nodes, wires, comments = [] }) {
  return {
    nodes: new Map(nodes.map((node) => [node.id, node])),
    wires: new Map(wires.map((wire) => [`${wire.from.join(".")} → ${wire.to.join(".")}`, wire])),
    comments: new Map(
      comments.map((each) => [JSON.stringify([each.text, each.at, each.size]), each]),
    ),
  };
}

/** @template T @param {Map<string, T>} one @param {Map<string, T>} other */
const onlyIn = (one, other) => [...one].filter(([key]) => !other.has(key));

/** @param {GraphNode | undefined} node @returns {Map<string, any>} */
const settings = (node) => new Map(node && Object.entries({ kind: node.kind, ...node.params }));

/** @param {GraphDocument} before @param {GraphDocument} after */
export function describeChanges(before, after) {
  const [old, now] = [index(before), index(after)];
  /** @type {Change[]} */
  const changes = [];
  for (const [sign, one, other] of /** @type {const} */ ([
    ["added", now, old],
    ["removed", old, now],
  ])) {
    const texts = [
      ...onlyIn(one.nodes, other.nodes).map(([id, node]) =>
        id === node.kind ? id : `${id} (${node.kind})`,
      ),
      ...onlyIn(one.wires, other.wires).map(([key]) => key),
      ...[...one.comments.values()]
        .filter(({ text }) => ![...other.comments.values()].some((each) => each.text === text))
        .map(({ text }) => `the comment “${text}”`),
    ];
    changes.push(...texts.map((text) => ({ sign, text })));
  }
  let moved = 0;
  const show = (/** @type {unknown} */ value) => JSON.stringify(value) ?? "unset";
  for (const [id, node] of now.nodes) {
    if (!old.nodes.has(id)) continue;
    if (!same(old.nodes.get(id)?.at, node.at)) moved++;
    const [was, is] = [settings(old.nodes.get(id)), settings(node)];
    for (const name of new Set([...was.keys(), ...is.keys()])) {
      if (same(was.get(name), is.get(name))) continue;
      const text = `${id}: ${name} from ${show(was.get(name))} to ${show(is.get(name))}`;
      changes.push({ sign: "changed", text });
    }
  }
  if (moved) changes.push({ sign: "changed", text: `moved ${moved} node${moved > 1 ? "s" : ""}` });
  return changes;
}

/**
 * Both people's changes, in their order and then mine. `clashes` names the nodes on which the two
 * disagree; the document is of use only if there are none. Of two moves of one node, mine wins.
 * @param {GraphDocument} base @param {GraphDocument} mine @param {GraphDocument} theirs
 */
export function combine(base, mine, theirs) {
  const [old, my, their] = [base, mine, theirs].map(index);
  /** @type {Set<string>} */
  const clashes = new Set();

  /** @template T @param {Map<string, T>} was @param {Map<string, T>} ours
   * @param {Map<string, T>} others @param {() => void} [clash] */
  function merge(was, ours, others, clash) {
    const merged = new Map(others);
    for (const key of new Set([...was.keys(), ...ours.keys()])) {
      const [before, value, other] = [was.get(key), ours.get(key), others.get(key)];
      if (same(before, value)) continue;
      if (!same(before, other) && !same(value, other)) clash?.();
      if (value === undefined) merged.delete(key);
      else merged.set(key, value);
    }
    return merged;
  }

  const nodes = [];
  for (const id of new Set([...their.nodes.keys(), ...my.nodes.keys()])) {
    const [was, ours, others] = [old, my, their].map((version) => version.nodes.get(id));
    const merged = merge(settings(was), settings(ours), settings(others), () => clashes.add(id));
    const { kind, ...params } = Object.fromEntries(merged);
    const at = same(was?.at, ours?.at) ? others?.at : ours?.at;
    if (kind) nodes.push({ id, kind, ...(at && { at }), params });
    else if (merged.size) clashes.add(id);
  }
  const wires = [...merge(old.wires, my.wires, their.wires).values()];
  const ids = new Set(nodes.map((node) => node.id));
  for (const [id] of wires.flatMap((wire) => [wire.from, wire.to])) {
    if (!ids.has(id)) clashes.add(id);
  }
  const comments = [...merge(old.comments, my.comments, their.comments).values()];
  return { document: { ...theirs, nodes, wires, comments }, clashes: [...clashes] };
}
