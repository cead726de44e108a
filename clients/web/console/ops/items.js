// Lists that are redrawn every second, without losing what the reader has selected or opened.

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/** Gives `parent` one child for each item, and keeps those whose item is unchanged.
 * @template Item
 * @param {Element} parent @param {Item[]} items @param {(item: Item) => Element} draw */
export function showItems(parent, items, draw) {
  const keys = items.map((item) => JSON.stringify(item));
  const wanted = new Set(keys);
  for (const child of [...parent.children]) {
    if (!wanted.has(drawnFrom.get(child) ?? "")) child.remove();
  }
  keys.forEach((key, index) => {
    const present = parent.children[index] ?? null;
    if (present && drawnFrom.get(present) === key) return;
    drawnFrom.set(parent.insertBefore(draw(items[index]), present), key);
  });
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
}
