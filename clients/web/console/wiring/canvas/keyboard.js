// The keys and the clipboard, while the graph has the focus. Tab leaves it, as it does any control.

import { GRID, middle, nearestToward } from "../model/geometry.js";
import { PortCursor } from "./port-cursor.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("./editor.js").Editor} Editor */

export const ZOOM_STEP = 1.25;
const PAN_PIXELS = 96;

/** What to tell users. Ctrl is ⌘ on a Mac. @type {[keys: string, does: string][]} */
export const SHORTCUTS = [
  ["A or /", "Add a node (also a double or right click)"],
  ["Arrows", "Select the next node that way; with Ctrl, add it"],
  ["Shift+Arrows", "Move the selection, or pan if there is none"],
  ["Enter", "Open a node, subgraph or comment (also a double click)"],
  ["W", "Wire by keyboard, from the selected node's ports"],
  ["Delete", "Delete the selection"],
  ["Alt+Click", "Unwire a port"],
  ["Shift+Drag", "Draw another wire from an input that has one"],
  ["Ctrl+A", "Select all"],
  ["Ctrl+C, X, V", "Copy, cut and paste, also between graphs"],
  ["Ctrl+D", "Duplicate"],
  ["Ctrl+Z, Ctrl+Y", "Undo and redo"],
  ["C", "Add a comment round the selection"],
  ["L", "Lay out the selection, or everything"],
  ["F, Home", "Fit the selection, fit everything"],
  ["+, -, 0", "Zoom in, out and to 100% (also the wheel)"],
  ["Space+Drag", "Pan (also the middle or right button)"],
  ["Escape", "Cancel a drag, or select nothing"],
];

/** @type {Map<string, Point>} */
const ARROWS = new Map([
  ["arrowleft", [-1, 0]],
  ["arrowright", [1, 0]],
  ["arrowup", [0, -1]],
  ["arrowdown", [0, 1]],
]);

/** @type {Record<string, (editor: Editor) => void>} */
const COMMANDS = {
  a: (editor) => editor.askForPalette(),
  "/": (editor) => editor.askForPalette(),
  c: (editor) => editor.addComment(),
  l: (editor) => editor.arrange(),
  f: (editor) => editor.fit(editor.selection),
  home: (editor) => editor.fit(),
  enter: (editor) => editor.open(),
  escape: (editor) => editor.select({}),
  delete: (editor) => editor.model.remove(editor.selection),
  "+": ({ camera }) => camera.zoomBy(ZOOM_STEP),
  "=": ({ camera }) => camera.zoomBy(ZOOM_STEP),
  "-": ({ camera }) => camera.zoomBy(1 / ZOOM_STEP),
  0: ({ camera }) => camera.zoomBy(1 / camera.zoom),
  "ctrl+a": (editor) => editor.select(editor.everything()),
  "ctrl+d": (editor) => editor.duplicate(),
  "ctrl+z": ({ model }) => model.undo(),
  "ctrl+shift+z": ({ model }) => model.redo(),
  "ctrl+y": ({ model }) => model.redo(),
};

/** A key's name in COMMANDS. A letter of another script goes by its place on the keyboard.
 * @param {KeyboardEvent} event */
function keyName({ key, code, ctrlKey, metaKey, shiftKey }) {
  const foreign = /^\P{ASCII}$/u.test(key) && code.startsWith("Key");
  const name = (foreign ? code.slice(3) : key === "Backspace" ? "Delete" : key).toLowerCase();
  return ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}${name}` : name;
}

export class Keyboard {
  #editor;
  #pointer;

  /** @param {Editor} editor @param {import("./pointer.js").Pointer} pointer */
  constructor(editor, pointer) {
    const { element } = editor;
    this.#editor = editor;
    this.#pointer = pointer;
    this.cursor = new PortCursor(editor);
    element.addEventListener("keydown", (event) => {
      if (event.target === element && !event.altKey && this.#press(event)) event.preventDefault();
    });
    element.addEventListener("keyup", ({ key }) => key === " " && this.#grab(false));
    element.addEventListener("blur", () => this.#grab(false));
    element.addEventListener("pointerdown", () => this.cursor.leave());
    for (const type of /** @type {const} */ (["copy", "cut", "paste"]))
      document.addEventListener(type, (event) => this.#useClipboard(event));
  }

  /** @param {boolean} grabs */
  #grab(grabs) {
    this.#pointer.grabs = grabs;
  }

  /** Says whether the key was used. @param {KeyboardEvent} event */
  #press(event) {
    const key = keyName(event);
    const direction = ARROWS.get(event.key.toLowerCase());
    if (this.#pointer.dragging) {
      if (key === "escape") this.#pointer.cancel();
      return true;
    }
    if (direction) this.#editor.pointer = undefined; // New things now go where the keys lead.
    if (key === " ") this.#grab(true);
    else if (this.cursor.press(key, direction)) return true;
    else if (key === "w") this.cursor.enter();
    else if (direction && event.shiftKey) this.#nudge(direction);
    else if (direction) this.#selectToward(direction, event.ctrlKey || event.metaKey);
    else if (Object.hasOwn(COMMANDS, key)) COMMANDS[key](this.#editor);
    else return false;
    return true;
  }

  /** @param {Point} direction */
  #nudge([dx, dy]) {
    const editor = this.#editor;
    editor.model.move(editor.movable(), [2 * GRID * dx, 2 * GRID * dy]);
    const box = editor.boundsOf(editor.selection);
    if (box) editor.camera.include(box);
    else editor.camera.pan(-PAN_PIXELS * dx, -PAN_PIXELS * dy);
  }

  /** With nothing selected, any arrow takes the item nearest to the middle of the view.
   * @param {Point} direction @param {boolean} adds */
  #selectToward(direction, adds) {
    const editor = this.#editor;
    const { scene, selection, camera } = editor;
    const items = /** @type {const} */ (["nodes", "comments"]).flatMap((part) =>
      [...scene[part]].map(([key, { box }]) => {
        /** @type {Point} */
        const at = part === "nodes" ? middle(box) : [box.x, box.y];
        return { part, key, box, at };
      }),
    );
    const current = items.find(({ part, key }) => selection[part].at(-1) === key);
    const [x, y] = middle(camera.sight);
    /** @param {{at: Point}} item */
    const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
    const next = current
      ? nearestToward(
          current.at,
          direction,
          items.map((item) => [item, item.at]),
        )
      : items.sort((a, b) => distance(a) - distance(b))[0];
    if (!next) return;
    const { part, key, box } = next;
    const others = adds ? selection[part].filter((other) => other !== key) : [];
    editor.select({ ...(adds ? selection : {}), [part]: [...others, key] });
    camera.include(box);
    editor.announce(
      editor.model.comments.get(key)?.text ?? `${key}, ${editor.model.nodes.get(key)?.kind}`,
    );
  }

  /** @param {ClipboardEvent} event */
  #useClipboard(event) {
    const editor = this.#editor;
    const { type, clipboardData } = event;
    if (document.activeElement !== editor.element || !clipboardData) return;
    event.preventDefault();
    if (type === "paste") return editor.paste(clipboardData.getData("text/plain"));
    const text = editor.copy();
    if (text) clipboardData.setData("text/plain", text);
    if (text && type === "cut") editor.model.remove(editor.selection);
  }
}
