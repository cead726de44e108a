// Where things are, worked out and never measured: no gesture waits for the browser's layout.
// canvas.css has the same heights.

/** @typedef {import("./types.js").Box} Box */
/** @typedef {import("./types.js").Point} Point */

export const GRID = 8;
const HEADER = 32;
const ROW = 24;
const LINE = 16;
const PADDING = 4;
const LETTER = 7;
const WIDTH_MIN = 112;
const WIDTH_MAX = 272;
const PARAM_LINES_MAX = 6;
/** @type {Point} */
export const COMMENT_SIZE = [320, 160];

/** @param {number} value */
export function snap(value) {
  return Math.round(value / GRID) * GRID + 0; // The sum turns -0 into 0.
}

/** A parameter or a traced value.
 * @param {unknown} value @param {(number: number) => string} [numberText] @returns {string} */
export function valueText(value, numberText = String) {
  if (typeof value === "number") return numberText(value);
  if (value === null || value === undefined) return "none";
  if (typeof value === "object")
    return Object.values(value)
      .map((part) => valueText(part, numberText))
      .join(", ");
  return String(value);
}

/** What a node shows, and its size.
 * @param {import("./types.js").GraphNode} node @param {import("./types.js").Ports} ports
 * @param {import("./types.js").Kind} [kind] */
export function face({ id, kind: kindName, params }, { inputs, outputs }, kind) {
  const defaults = (kind?.params ?? []).filter((param) => param.default && param.name !== "type");
  const shown = { ...Object.fromEntries(defaults.map((p) => [p.name, p.default])), ...params };
  const values = inputs.map((port) => {
    const value = Object.hasOwn(params, port.name) ? params[port.name] : port.default || undefined;
    return value === undefined ? "" : valueText(value);
  });
  const lines = Object.entries(shown)
    .filter(
      ([name, value]) => !inputs.some((p) => p.name === name) && !(name === "name" && value === id),
    )
    .map(([name, value]) => [name, valueText(value)])
    .slice(0, PARAM_LINES_MAX);
  const rows = Math.max(inputs.length, outputs.length);
  const caption = id === kindName ? "" : kindName;
  const letters = Math.max(
    id.length * 1.15 + caption.length * 0.9 + 1,
    ...lines.map((line) => line.join(" ").length),
    Math.max(
      0,
      ...inputs.map(({ name }, i) => name.length + (values[i] ? values[i].length + 2 : 0)),
    ) +
      Math.max(0, ...outputs.map(({ name }) => name.length + 4)) +
      1,
  );
  return {
    caption,
    values,
    lines,
    width: snap(Math.min(WIDTH_MAX, Math.max(WIDTH_MIN, letters * LETTER + 32))),
    height: HEADER + 2 * PADDING + rows * ROW + lines.length * LINE + (lines.length ? GRID : 0),
  };
}

/** @param {Box} box @param {import("./types.js").Side} side @param {number} row @returns {Point} */
export function portPoint({ x, y, width }, side, row) {
  return [side === "output" ? x + width : x, y + HEADER + PADDING + (row + 0.5) * ROW];
}

/** @param {import("./types.js").Comment} comment @returns {Box} */
export function commentBox({ at: [x, y] = [0, 0], size: [width, height] = COMMENT_SIZE }) {
  return { x, y, width, height };
}

/** A comment's place and size round a box, with room for its title.
 * @param {Box} box @returns {{at: Point, size: Point}} */
export function frameFor({ x, y, width, height }) {
  return { at: [x - 24, y - 56], size: [width + 48, height + 80] };
}

/** @param {Box[]} boxes At least one. @returns {Box} */
export function bounds(boxes) {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** @param {...Point} points */
export function around(...points) {
  return bounds(points.map(([x, y]) => ({ x, y, width: 0, height: 0 })));
}

/** @param {Box} box @param {number} by @returns {Box} */
export function grown({ x, y, width, height }, by) {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** @param {Box} box @returns {Point} */
export function middle({ x, y, width, height }) {
  return [x + width / 2, y + height / 2];
}

/** @param {Box} a @param {Box} b */
export function overlaps(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** @param {Box} outer @param {Box} inner */
export function contains(outer, { x, y, width, height }) {
  const fitsAcross = x >= outer.x && x + width <= outer.x + outer.width;
  return fitsAcross && y >= outer.y && y + height <= outer.y + outer.height;
}

/** The closest item that lies in a direction, preferring those straight ahead.
 * @template T @param {Point} from @param {Point} direction @param {[T, Point][]} items */
export function nearestToward([x, y], [dx, dy], items) {
  let [best, least] = [/** @type {T | undefined} */ (undefined), Number.POSITIVE_INFINITY];
  for (const [item, at] of items) {
    const ahead = (at[0] - x) * dx + (at[1] - y) * dy;
    const cost = ahead + 2 * Math.abs((at[0] - x) * dy + (at[1] - y) * dx);
    if (ahead > 0 && cost < least) [best, least] = [item, cost];
  }
  return best;
}
