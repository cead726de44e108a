// Building pages without markup in strings, so that text from players and packs stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** An element that the page's HTML is known to have. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** Makes a list show these lines, and touches only what differs.
 * @param {HTMLElement} list @param {string[]} lines */
export function showLines(list, lines) {
  while (list.children.length > lines.length) list.lastElementChild?.remove();
  lines.forEach((line, index) => {
    const item = list.children[index] ?? list.appendChild(make("li"));
    if (item.textContent !== line) item.textContent = line;
  });
}

/** "fire_emp" as "Fire emp". @param {string} name */
export function humanize(name) {
  return sentence(name.replaceAll(/[_-]+/g, " "));
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What was thrown, as a line to show. @param {unknown} error */
export function explain(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}
