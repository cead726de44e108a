// A small catalogue and game for the wiring editor's tests, in Node and in a browser.

import { GraphModel } from "../../clients/web/console/wiring/model/model.js";

// Browsers have it, and Debian's Node 18 does not.
globalThis.CustomEvent ??= class extends Event {
  constructor(type, options) {
    super(type, options);
    this.detail = options?.detail ?? null;
  }
};

/** From "name:type name:type". */
const ports = (text) =>
  (text.match(/\S+/g) ?? []).map((port) => ({
    name: port.split(":")[0],
    type: port.split(":")[1],
  }));
const owner = (inputs, outputs) => ({ inputs: ports(inputs), outputs: ports(outputs) });
const kind = (name, inputs, outputs, more) => ({
  ...{ kind: name, group: "Logic", summary: "", waits: false, params: [] },
  ...owner(inputs, outputs),
  ...more,
});

const CATALOGUE = {
  types: ["bool", "unit", "float", "vec3", "color", "entity"],
  conversions: [
    { from: "unit", to: "bool", how: "True from 0.5 up" },
    { from: "bool", to: "unit", how: "0 or 1" },
    { from: "bool", to: "float", how: "0 or 1" },
  ],
  kinds: [
    ...["object", "self", "graph"].map((name) => kind(name, "", "")),
    kind("hub", "in:any", "out:any"),
    kind("gate", "in:any open:bool", "out:any"),
    kind("invert", "in:bool", "out:bool"),
    kind("and", "a:bool b:bool", "out:bool"),
    kind("sine", "", "out:unit"),
    kind("make_color", "r:unit", "out:color"),
    kind("delay", "in:any", "out:any", { waits: true }),
    kind("add", "a:$type b:$type", "out:$type", { params: [{ name: "type", default: "float" }] }),
  ],
};

export const GAME = {
  graphs: [
    { name: "main", used_by: { kinds: ["yard"], prefabs: [] }, ...owner("", "") },
    { name: "lock", used_by: { kinds: [], prefabs: ["door"] }, ...owner("key:bool", "open:bool") },
  ],
  prefabs: [
    { name: "door", tags: ["prop"], ...owner("open:bool", "opened:bool") },
    { name: "lamp", tags: ["prop"], ...owner("glow:unit tint:color", "") },
  ],
  kinds: [{ name: "yard", graph: "main", objects: [{ name: "front", prefab: "door" }] }],
};

/** Nodes are {id: kind} or {id: {kind, at, ...params}}, and wires are as in a file. */
export function documentOf(nodes, wires = []) {
  return {
    format: 1,
    nodes: Object.entries(nodes).map(([id, node]) => {
      const { kind, at, ...params } = typeof node === "string" ? { kind: node } : node;
      return { id, kind, ...(at && { at }), params };
    }),
    wires: wires.map((wire) => {
      const [from, to] = wire.split(" -> ").map((end) => end.split("."));
      return { from, to };
    }),
    comments: [],
  };
}

export function modelOf(nodes, wires) {
  const model = new GraphModel(CATALOGUE);
  model.setGame(GAME, "main");
  model.load(documentOf(nodes, wires));
  return model;
}
