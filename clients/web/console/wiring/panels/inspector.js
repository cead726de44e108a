// The panel that explains and edits what is selected, or the graph as a whole.
import { humanize, make, sentence } from "../../common/dom.js";
import { portMark } from "../canvas/marks.js";
import { namesIn, usage } from "../names.js";
import { count } from "../notice.js";
import { isValid, makeField } from "./fields.js";

/** @typedef {import("../model/types.js").GraphNode} GraphNode */
/** @typedef {import("../model/types.js").Port} Port */
/** @typedef {(Node | string)[]} Content */
/** @typedef {{enter: (node: string, file: string) => void, discard: () => void}} Actions */

const dim = (/** @type {Content} */ ...content) => make("p", { className: "dim" }, ...content);

/** The catalogue's words, in which backticks mark names. @param {string} text @returns {Content} */
const prose = (text) => text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));

/** @param {string} title @param {Content} rows @returns {Content} */
const section = (title, rows) => (rows.length ? [make("h3", {}, title), ...rows] : []);

/** @param {Content} label @param {Node | string} control @param {string} [help] */
function row(label, control, help) {
  const note = help ? make("small", { className: "dim" }, ...prose(help)) : "";
  return make("div", { className: "row" }, make("span", {}, ...label), control, note);
}

/** @param {string} text @param {() => void} onclick */
const action = (text, onclick) => make("button", { type: "button", onclick }, text);

export class Inspector {
  /** @type {{game: import("../admin.js").Game, file: import("../file.js").GraphFile} | undefined} */
  #about;
  /** The node whose fields are shown. */
  #id = "";
  /** True while a field's own edit is made, which must not replace the field under the user. */
  #committing = false;
  #element;
  #model;
  #view;
  #actions;

  /** @param {HTMLElement} element @param {import("../model/model.js").GraphModel} model
   * @param {import("../canvas/view.js").GraphView} view @param {Actions} actions */
  constructor(element, model, view, actions) {
    this.#element = element;
    this.#model = model;
    this.#view = view;
    this.#actions = actions;
    model.addEventListener("change", (event) => {
      const typing = element.contains(document.activeElement);
      if (!typing || /** @type {CustomEvent} */ (event).detail.cause !== "game") this.#show();
    });
    view.addEventListener("select", () => this.#show());
    view.addEventListener("inspect", () => {
      const fields = element.querySelectorAll("input, select, textarea");
      /** @type {HTMLElement | undefined} */ (fields[1] ?? fields[0])?.focus();
    });
    element.onkeydown = ({ key, target }) => {
      if (key === "Escape" || (key === "Enter" && target instanceof HTMLInputElement)) view.focus();
    };
  }

  /** @param {import("../admin.js").Game} game @param {import("../file.js").GraphFile} file */
  describe(game, file) {
    this.#about = { game, file };
  }

  /** Brings the words about the whole graph up to date, if they are what is shown. */
  showOverview() {
    if (Object.values(this.#view.selection).flat().length) return;
    const content = make("div", {}, ...this.#overview());
    if (content.textContent !== this.#element.textContent) {
      this.#element.replaceChildren(...content.childNodes);
    }
  }

  #show() {
    if (this.#committing) return;
    // What was being typed belongs to the node that is still shown.
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && this.#element.contains(focused)) this.#view.focus();
    this.#element.replaceChildren(...this.#content());
  }

  /** @returns {Content} */
  #content() {
    const { nodes, wires, comments } = this.#view.selection;
    if (nodes.length + wires.length + comments.length > 1) return this.#several();
    const node = this.#model.nodes.get(nodes[0]);
    if (node) return this.#node(node);
    if (this.#model.wires.has(wires[0])) return this.#wire(wires[0]);
    if (this.#model.comments.has(comments[0])) return this.#comment(comments[0]);
    return this.#overview();
  }

  /** @param {() => void} edit */
  #commit(edit) {
    this.#committing = true;
    try {
      edit();
    } finally {
      this.#committing = false;
    }
  }

  #remover() {
    return action("Delete", () => this.#model.remove(this.#view.selection));
  }

  /** @returns {Content} */
  #overview() {
    if (!this.#about) return [];
    const { game, file } = this.#about;
    const { nodes, wires } = this.#model;
    const unpulled = game.graphs.find(({ name }) => name === file.name)?.edited;
    const pull = [
      dim(
        "What was applied is on the server only. To get it into the game's folder, and so into git:",
      ),
      make("pre", {}, "roomwire pull FOLDER"),
    ];
    const draft = [
      dim("Players do not get these changes until you apply them."),
      action("Discard the draft", this.#actions.discard),
    ];
    const types = ["bool", "unit", "float", "int", "vec3", "color", "entity"];
    const meanings = [
      "On or off",
      "0 to 1",
      "Any number",
      "Whole number",
      "Place or direction",
      "Colour",
      "Thing in the room",
    ];
    return [
      make("h2", {}, file.name),
      dim(`${usage(game, file.name)}.`),
      dim(`${count(nodes.size, "node")}, ${count(wires.size, "wire")}.`),
      ...section("Draft", file.edited ? draft : []),
      ...section("Keep it", unpulled ? pull : []),
      ...section(
        "Types",
        types.map((type, at) => row([portMark(type), type], dim(meanings[at]))),
      ),
    ];
  }

  /** @returns {Content} */
  #several() {
    const { nodes, wires, comments } = this.#view.selection;
    const counts = Object.entries({ node: nodes, wire: wires, comment: comments })
      .filter(([, items]) => items.length)
      .map(([noun, items]) => count(items.length, noun));
    const tools = [
      action("Tidy", () => this.#model.arrange(nodes)),
      action("Comment", () => this.#view.addComment()),
    ];
    return [
      make("h2", {}, counts.join(", ")),
      make("nav", {}, ...(nodes.length ? tools : []), this.#remover()),
    ];
  }

  /** @param {string} key @returns {Content} */
  #wire(key) {
    const wire = this.#model.wires.get(key);
    if (!wire) return [];
    const [from, to] = [
      this.#model.typeOf(wire.from, "output"),
      this.#model.typeOf(wire.to, "input"),
    ];
    const how = this.#model.conversion(from, to);
    return [
      make("h2", {}, "Wire"),
      row(["From"], make("span", {}, portMark(from), wire.from.join("."))),
      row(["To"], make("span", {}, portMark(to), wire.to.join("."))),
      ...section(`Converts ${from} to ${to}`, how ? [dim(sentence(how))] : []),
      make("nav", {}, this.#remover()),
    ];
  }

  /** @param {string} key @returns {Content} */
  #comment(key) {
    const value = this.#model.comments.get(key)?.text;
    const text = make("textarea", { value, ariaLabel: "Comment", rows: 5, dir: "auto" });
    text.onchange = () => this.#commit(() => this.#model.setComment(key, { text: text.value }));
    return [make("h2", {}, "Comment"), text, make("nav", {}, this.#remover())];
  }

  /** @param {GraphNode} node @returns {Content} */
  #node(node) {
    this.#id = node.id;
    const kind = this.#model.kind(node.kind);
    const { inputs, outputs } = this.#model.ports(node.id);
    const ownType = node.params.type ?? kind?.params.find(({ name }) => name === "type")?.default;
    const settings =
      node.kind === "object"
        ? this.#address(node)
        : (kind?.params ?? []).map((param) => {
            const type = param.type === "$type" ? String(ownType) : param.type;
            const choices = param.choices ?? (this.#about && namesIn(this.#about.game, type));
            const field = this.#field(node, { ...param, type, choices });
            return row([param.name], field, param.summary);
          });
    const enter = () => this.#actions.enter(this.#id, String(node.params.file ?? ""));
    return [
      make("h2", {}, humanize(node.kind)),
      dim(...prose(kind?.summary ?? "This server has no such kind of node.")),
      ...this.#name(),
      ...section("Settings", settings),
      ...section(
        "Inputs",
        inputs.map((port) => this.#input(node, port)),
      ),
      ...section(
        "Outputs",
        outputs.map((port) => this.#port(port, port.pulse ? "A pulse" : port.type)),
      ),
      make(
        "nav",
        {},
        node.kind === "graph" ? action("Open the subgraph", enter) : "",
        this.#remover(),
      ),
    ];
  }

  /** @returns {Content} */
  #name() {
    const name = make("input", { value: this.#id, ariaLabel: "Name", spellcheck: false });
    const refusal = make("p", { className: "bad", role: "alert", hidden: true });
    name.onchange = () =>
      this.#commit(() => {
        const reason = this.#model.rename(this.#id, name.value.trim());
        if (!reason) this.#id = name.value.trim();
        name.value = this.#id;
        Object.assign(refusal, { textContent: reason, hidden: !reason });
        this.#view.select({ nodes: [this.#id] });
      });
    return [row(["Name"], name), refusal];
  }

  /** @param {GraphNode} node @param {import("./fields.js").Shape} shape */
  #field(node, shape) {
    const field = makeField(shape, node.params[shape.name]);
    field.element.onchange = () => {
      if (!isValid(field)) return;
      const params = { [shape.name]: field.read() };
      if (shape.choices) this.#choose(shape.name, { ...this.#typedValues(shape.name), ...params });
      else this.#commit(() => this.#model.setParams(this.#id, params));
    };
    return field.element;
  }

  /** A node's values of its own type mean nothing under another, so a new type unsets them.
   * @param {string} changed The parameter that is being set. */
  #typedValues(changed) {
    const kind = this.#model.kind(this.#model.nodes.get(this.#id)?.kind ?? "");
    if (changed !== "type" || !kind) return {};
    const typed = [...kind.params, ...kind.inputs].filter(({ type }) => type === "$type");
    return Object.fromEntries(typed.map(({ name }) => [name, undefined]));
  }

  /** A choice can change the node's ports, so all fields are made anew.
   * @param {string} name The list that was chosen from. @param {Record<string, any>} params */
  #choose(name, params) {
    this.#model.setParams(this.#id, params);
    [...this.#element.querySelectorAll("select")].find((each) => each.name === name)?.focus();
  }

  /** One list for the ways to say which entities an object node means.
   * @param {GraphNode} node @returns {Content} */
  #address(node) {
    const { name, tag } = node.params;
    const game = this.#about?.game;
    const select = make("select", { name: "reaches", ariaLabel: "Reaches" });
    for (const [key, type, label] of [
      ["name", "object", "One object"],
      ["tag", "tag", "Everything with a tag"],
    ]) {
      const options = ((game && namesIn(game, type)) ?? []).map((each) =>
        make("option", { value: `${key}=${each}` }, key === "tag" ? `Every ${each}` : each),
      );
      select.append(make("optgroup", { label }, ...options));
    }
    select.append(make("option", { value: "instigator=true" }, "Whoever caused the signal"));
    const key = ["name", "tag", "instigator"].find((each) => node.params[each] !== undefined);
    select.value = `${key}=${key && node.params[key]}`;
    if (!select.value)
      select.prepend(new Option(`${name ?? tag ?? "Nothing"} (unknown)`, "", true, true));
    select.onchange = () => {
      const [chosen, value] = select.value.split(/=(.*)/);
      const within = chosen === "tag" ? this.#model.nodes.get(this.#id)?.params.within : undefined;
      const address = { name: undefined, tag: undefined, instigator: undefined, within };
      if (chosen)
        this.#choose("reaches", { ...address, [chosen]: chosen === "instigator" || value });
    };
    if (tag === undefined) return [row(["Reaches"], select)];
    const within = this.#field(node, { name: "within", type: "float", min: 0, default: "Any" });
    return [
      row(["Reaches"], select),
      row(["Within"], within, "Metres from where the signal began"),
    ];
  }

  /** @param {Port} port @param {Node | string} detail */
  #port({ name, type }, detail) {
    return row([portMark(type), name], typeof detail === "string" ? dim(detail) : detail);
  }

  /** An input of a kind's own takes a value to read until a wire brings one.
   * @param {GraphNode} node @param {Port} port */
  #input(node, port) {
    const declared = this.#model.kind(node.kind)?.inputs.find(({ name }) => name === port.name);
    if (port.trigger) return this.#port(port, "When it turns true");
    if (!declared || port.type === "any" || port.type === "entity")
      return this.#port(port, port.type);
    return this.#port(port, this.#field(node, { ...declared, type: port.type }));
  }
}
