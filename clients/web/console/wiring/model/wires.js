// Small facts about wires and their ends.

/** @typedef {import("./types.js").End} End */
/** @typedef {import("./types.js").Side} Side */
/** @typedef {import("./types.js").Wire} Wire */

/** @type {Side[]} */
export const SIDES = ["input", "output"];

/** @param {End} end */
export function endName([node, port]) {
  return `${node}.${port}`;
}

/** A wire as a graph file writes it. @param {Wire} wire */
export function wireKey({ from, to }) {
  return `${endName(from)} -> ${endName(to)}`;
}

/** @param {Side} side @returns {Side} */
export function opposite(side) {
  return side === "input" ? "output" : "input";
}

/** @param {Wire} wire @param {Side} side */
export function endOn(wire, side) {
  return side === "output" ? wire.from : wire.to;
}

/** @param {import("./types.js").Ports} ports @param {Side} side */
export function portsOn(ports, side) {
  return side === "output" ? ports.outputs : ports.inputs;
}

/** The wire that a held end makes with another.
 * @param {import("./types.js").Loose} loose @param {End} other @returns {Wire} */
export function joining({ end, side }, other) {
  return side === "output" ? { from: end, to: other } : { from: other, to: end };
}
