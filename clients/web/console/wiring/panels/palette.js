// The palette: a list beside the canvas, and the same list as a pop-up where a node is asked for.
import { make } from "../../common/dom.js";
import { portMark } from "../canvas/marks.js";
import { popUp } from "./dialogs.js";
import { search } from "./entries.js";

/** @typedef {import("./entries.js").Entry} Entry */
/** @typedef {Parameters<import("../model/model.js").GraphModel["addNode"]>} Addition */

/** A search field over a list, which the arrow keys and Enter work from. */
class Picker {
  field = make("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search nodes and objects",
    role: "combobox",
    ariaExpanded: "true",
    spellcheck: false,
  });
  list = make("div", { className: "entries", role: "listbox", ariaLabel: "Nodes" });
  /** The entry last dragged from the list. @type {Entry | null} */
  dragged = null;
  /** @type {Entry[]} */
  #entries = [];
  /** @type {HTMLElement[]} */
  #rows = [];
  #active = -1;
  #onPick;

  /** @param {string} id @param {(entry: Entry) => void} onPick */
  constructor(id, onPick) {
    this.#onPick = onPick;
    this.list.id = id;
    this.field.setAttribute("aria-controls", id);
    this.field.oninput = () => this.offer(this.#entries);
    this.field.onkeydown = (event) => {
      if (event.key === "ArrowDown")
        this.#activate(Math.min(this.#active + 1, this.#rows.length - 1));
      else if (event.key === "ArrowUp") this.#activate(Math.max(this.#active - 1, 0));
      else if (event.key === "Enter") this.#rows[this.#active]?.click();
      else return;
      event.preventDefault();
    };
  }

  /** @param {Entry[]} entries */
  offer(entries) {
    this.#entries = entries;
    const query = this.field.value.trim();
    const groups = [...new Set(entries.map((entry) => entry.group))];
    const shown = query
      ? search(entries, query)
      : groups.flatMap((group) => entries.filter((entry) => entry.group === group));
    this.#rows = shown.map((entry, index) => this.#row(entry, index, query !== ""));
    this.list.replaceChildren(
      ...shown.flatMap(({ group }, index) =>
        query || group === shown[index - 1]?.group
          ? [this.#rows[index]]
          : [make("h3", {}, group), this.#rows[index]],
      ),
    );
    if (!shown.length) this.list.append(make("p", { className: "dim" }, "Nothing matches."));
    this.#activate(query ? 0 : -1);
  }

  /** @param {Entry} entry @param {number} index @param {boolean} found */
  #row(entry, index, found) {
    const { title, summary, group, node, inputs, outputs } = entry;
    const ports = [...inputs, ...outputs].map(({ name, type }, at) =>
      make("span", {}, ...(at < inputs.length ? [portMark(type), name] : [name, portMark(type)])),
    );
    const row = make(
      "div",
      { id: `${this.list.id}-${index}`, role: "option", title: summary, draggable: true },
      make("b", {}, title),
      found ? make("i", {}, group) : "",
      make("small", {}, ...(node.id && ports.length ? ports : [summary])),
    );
    row.classList.toggle("brief", !found && Boolean(node.id) && ports.length === 1);
    row.ariaLabel = `${group}: ${title}`;
    row.onclick = () => this.#onPick(entry);
    row.ondragstart = (event) => {
      this.dragged = entry;
      event.dataTransfer?.setData("text/plain", title);
    };
    row.ondragend = () => {
      this.dragged = null;
    };
    return row;
  }

  /** @param {number} index */
  #activate(index) {
    this.#active = index;
    this.#rows.forEach((row, at) => {
      row.ariaSelected = String(at === index);
    });
    this.field.setAttribute("aria-activedescendant", this.#rows[index]?.id ?? "");
    this.#rows[index]?.scrollIntoView({ block: "nearest" });
  }
}

export class Palette {
  /** @type {Entry[]} */
  #entries = [];
  #picker;
  #model;
  #view;

  /** @param {HTMLElement} element @param {HTMLElement} canvas Where entries may be dropped.
   * @param {import("../model/model.js").GraphModel} model
   * @param {import("../canvas/view.js").GraphView} view */
  constructor(element, canvas, model, view) {
    this.#model = model;
    this.#view = view;
    this.#picker = new Picker("palette-entries", (entry) => this.#add(entry, view.freeSpot()));
    element.append(this.#picker.field, this.#picker.list);
    canvas.ondragover = (event) => {
      if (this.#picker.dragged) event.preventDefault();
    };
    canvas.ondrop = (event) => {
      event.preventDefault();
      const { dragged } = this.#picker;
      if (dragged) this.#add(dragged, view.pointAt(event.clientX, event.clientY));
    };
    view.addEventListener("palette", (event) =>
      this.#popUp(/** @type {CustomEvent} */ (event).detail),
    );
  }

  /** @param {Entry[]} entries */
  offer(entries) {
    this.#entries = entries;
    this.#picker.offer(entries);
  }

  /** @param {Entry} entry @param {Addition[1]} at @param {Addition[2]} [loose] */
  #add(entry, at, loose) {
    this.#view.select({ nodes: [this.#model.addNode(structuredClone(entry.node), at, loose)] });
    this.#view.focus();
  }

  /** With a loose wire, offers only what it can go to.
   * @param {{at: Addition[1], client: [number, number], loose?: Addition[2] & {type: string}}} request */
  #popUp({ at, client, loose }) {
    /** @param {string} from @param {string} to */
    const flows = (from, to) => this.#model.conversion(from, to) !== null;
    const fits = (/** @type {Entry} */ { inputs, outputs }) =>
      !loose ||
      (loose.side === "output"
        ? inputs.some((port) => flows(loose.type, port.type))
        : outputs.some((port) => flows(port.type, loose.type)));
    const picker = new Picker("quick-entries", (entry) => {
      dialog.close();
      this.#add(entry, at, loose);
    });
    picker.offer(this.#entries.filter(fits));
    const dialog = popUp("quick", "Add a node", client, picker.field, picker.list);
    // Left to the browser, the first Escape would only empty the field.
    dialog.onkeydown = ({ key }) => {
      if (key === "Escape") dialog.close();
    };
  }
}
