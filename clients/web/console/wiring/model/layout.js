// Automatic layout: signals flow left to right through columns, each node level with those that it
// is wired to. Parts that share no wire are laid out apart, and then packed.

import { snap } from "./geometry.js";

const COLUMN_GAP = 96;
const ROW_GAP = 24;
const PART_GAP = 64;
const LANE_HEIGHT = 48;
const LANE_COLUMNS_MAX = 6;
const SWEEPS = 3;
/** Parts go on below one another until the pile is this tall. */
const PILE_HEIGHT_MIN = 640;

/** @typedef {{id: string, width: number, height: number, x: number, y: number, column: number,
 *   before: Item[], after: Item[]}} Item */

/** A lane has no id. @param {string} id @param {number} width @param {number} height
 * @returns {Item} */
function newItem(id, width, height) {
  return { id, width, height, x: 0, y: 0, column: -1, before: [], after: [] };
}

/** @param {Item} from @param {Item} to */
function link(from, to) {
  from.after.push(to);
  to.before.push(from);
  return to;
}

/** @param {Item[]} items @returns {Item[][]} */
function connectedParts(items) {
  const seen = new Set();
  return items.flatMap((first) => {
    if (seen.has(first)) return [];
    const part = new Set([first]);
    for (const item of part) {
      seen.add(item);
      for (const other of [...item.after, ...item.before]) part.add(other);
    }
    return [[...part]];
  });
}

/** An order in which only wires that close loops lead backward. @param {Item[]} part */
function flowOrder(part) {
  const finished = [];
  const seen = new Set();
  for (const root of [...part.filter((item) => !item.before.length), ...part]) {
    if (seen.has(root)) continue;
    seen.add(root);
    const path = [{ item: root, left: [...root.after] }];
    while (path.length) {
      const { item, left } = path[path.length - 1];
      const next = left.pop();
      if (!next) {
        finished.push(item);
        path.pop();
      } else if (!seen.has(next)) {
        seen.add(next);
        path.push({ item: next, left: [...next.after] });
      }
    }
  }
  return finished.reverse();
}

/** @param {Item[]} part */
function intoColumns(part) {
  const order = flowOrder(part);
  for (const item of order)
    item.column = 1 + item.before.reduce((most, other) => Math.max(most, other.column), -1);
  // What feeds more than it is fed by moves up to its targets, which shortens the wires.
  for (const item of order.reverse()) {
    const ahead = item.after.map(({ column }) => column).filter((column) => column > item.column);
    if (ahead.length > item.before.length) item.column = Math.min(...ahead) - 1;
  }
  /** @type {Item[][]} */
  const columns = [];
  for (const item of part) {
    columns[item.column] ??= [];
    columns[item.column].push(item);
  }
  return columns.filter(Boolean);
}

/** Keeps a lane free in each column that a wire passes, so that it does not run behind a node.
 * @param {Item[][]} columns */
function addLanes(columns) {
  const indexes = new Map(columns.map(([first], index) => [first.column, index]));
  for (const [index, column] of columns.entries()) {
    for (const from of column.filter(({ id }) => id)) {
      for (const to of new Set(from.after)) {
        const passed = columns.slice(index + 1, indexes.get(to.column));
        if (!passed.length || passed.length > LANE_COLUMNS_MAX) continue;
        from.after = from.after.filter((other) => other !== to);
        to.before = to.before.filter((other) => other !== from);
        const lanes = passed.map((items) => items[items.push(newItem("", 0, LANE_HEIGHT)) - 1]);
        [...lanes, to].reduce(link, from);
      }
    }
  }
}

/** @param {number[]} values */
function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Puts each item as near to its neighbours' height as the others allow: items that would overlap
 * become one block, which settles where they want to be on average.
 * @param {Item[]} column @param {"before" | "after"} side */
function level(column, side) {
  for (const item of column) if (item[side].length) item.y = mean(item[side].map(({ y }) => y));
  column.sort((a, b) => a.y - b.y);
  /** @type {{items: Item[], y: number, height: number}[]} */
  const blocks = [];
  for (const item of column) {
    let block = { items: [item], y: item.y, height: item.height + ROW_GAP };
    for (let last = blocks.at(-1); last && last.y + last.height > block.y; last = blocks.at(-1)) {
      const items = [...last.items, ...block.items];
      const y = last.y + ((block.y - last.height - last.y) * block.items.length) / items.length;
      block = { items, y, height: last.height + block.height };
      blocks.pop();
    }
    blocks.push(block);
  }
  for (let { items, y } of blocks) {
    for (const item of items) {
      item.y = y;
      y += item.height + ROW_GAP;
    }
  }
}

/** Lays a part out from (0, 0). @param {Item[]} part */
function layOutPart(part) {
  const columns = intoColumns(part);
  addLanes(columns);
  let width = 0;
  for (const column of columns) {
    for (const item of column) item.x = width;
    width += Math.max(...column.map((item) => item.width)) + COLUMN_GAP;
  }
  for (const column of columns) level(column, "before");
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of [...columns].reverse()) level(column, "after");
    for (const column of columns) level(column, "before");
  }
  const top = Math.min(...part.map(({ y }) => y));
  for (const item of part) item.y -= top;
  return { part, width, height: Math.max(...part.map(({ y, height }) => y + height)) + PART_GAP };
}

/** Positions for nodes of these sizes. Wires to any others are ignored.
 * @param {Map<string, {width: number, height: number}>} sizes
 * @param {Iterable<import("./types.js").Wire>} wires @param {import("./types.js").Point} corner */
export function layOut(sizes, wires, [left, top]) {
  /** @type {Map<string, Item>} */
  const items = new Map();
  for (const [id, { width, height }] of sizes) items.set(id, newItem(id, width, height));
  for (const wire of wires) {
    const [from, to] = [items.get(wire.from[0]), items.get(wire.to[0])];
    if (from && to && from !== to) link(from, to);
  }
  const parts = connectedParts([...items.values()]).map(layOutPart);
  const area = parts.reduce((sum, { width, height }) => sum + width * height, 0);
  const pileHeight = Math.max(PILE_HEIGHT_MIN, 0.8 * Math.sqrt(area));

  /** @type {Map<string, import("./types.js").Point>} */
  const positions = new Map();
  let [x, y, pileWidth] = [0, 0, 0];
  for (const { part, width, height } of parts) {
    if (y && y + height / 2 > pileHeight) [x, y, pileWidth] = [x + pileWidth, 0, 0];
    for (const item of part)
      positions.set(item.id, [snap(left + x + item.x), snap(top + y + item.y)]);
    y += height;
    pileWidth = Math.max(pileWidth, width);
  }
  return positions;
}
