// Builds a graph of a given size in the wiring editor's canvas, and times the frames of gestures.

import { GraphView } from "../../../clients/web/console/wiring/canvas/view.js";
import { portPoint } from "../../../clients/web/console/wiring/model/geometry.js";
import { GraphModel } from "../../../clients/web/console/wiring/model/model.js";

/** @typedef {import("../../../clients/web/console/wiring/model/types.js").Catalogue} Catalogue */
/** @typedef {import("../../../clients/web/console/wiring/model/types.js").End} End */

const KINDS = [
  "and",
  "latch",
  "add",
  "hub",
  "clamp",
  "counter",
  "delay",
  "compare",
  "or",
  "toggle",
];
const CLUSTER = 20;
const FRAMES = 90;
/** A trace comes every so many frames. */
const TRACE_FRAMES = 15;

const element = /** @type {HTMLElement} */ (document.getElementById("graph"));
/** @type {GraphModel} */
let model;
/** @type {GraphView} */
let view;

const nextFrame = () => new Promise(requestAnimationFrame);

/** Clusters of wired nodes, with no positions. Returns how long they took to appear.
 * @param {Catalogue} catalogue @param {number} count */
export async function open(catalogue, count) {
  model = new GraphModel(catalogue);
  view = new GraphView(element, model);
  const nodes = Array.from({ length: count }, (_, i) => {
    const kind = KINDS[i % KINDS.length];
    return { id: `${kind}_${i}`, kind, params: {} };
  });
  const wires = nodes.flatMap((node, i) => {
    const feeders = [i - 4, i - 3].filter((from) => from >= i - (i % CLUSTER));
    const { inputs } = model.portsOf(node);
    return feeders.slice(0, inputs.length).map((from, port) => ({
      from: /** @type {End} */ ([nodes[from].id, "out"]),
      to: /** @type {End} */ ([node.id, inputs[port].name]),
    }));
  });
  const start = performance.now();
  model.load({ format: 1, nodes, wires });
  view.fit();
  await nextFrame();
  await nextFrame();
  return performance.now() - start;
}

/** Shows a part of the graph, or with no zoom all, and gives a point on the screen: that of the
 * title of a node near the middle, or of its output.
 * @param {number | null} zoom @param {boolean} output */
export function look(zoom, output) {
  const ids = [...model.nodes.keys()];
  const id = ids[CLUSTER * Math.floor(ids.length / CLUSTER / 2) + CLUSTER / 2];
  view.showTrace(null);
  view.reveal(id);
  if (zoom) view.zoomBy(zoom / view.camera.zoom);
  else view.fit();
  const [box] = model.boxes({ nodes: [id] });
  const [x, y] = output ? portPoint(box, "output", 0) : [box.x + box.width / 2, box.y + 16];
  const { camera } = view;
  return [camera.x + x * camera.zoom, camera.y + y * camera.zoom];
}

/** @param {number} count */
function trace(count) {
  const outputs = [...model.nodes.keys()].map((id) => [`${id}.out`, { value: count / 7, count }]);
  view.showTrace({ outputs: Object.fromEntries(outputs) });
}

/** The lengths of frames that each get one event. For a drag, the real mouse is already down.
 * @param {"drag" | "zoom" | "edit" | "live"} action @param {number} x @param {number} y */
export async function measure(action, x, y) {
  const lengths = [];
  const pictures = new Set();
  await nextFrame();
  for (let frame = 0, last = performance.now(); frame < FRAMES; frame++) {
    const turn = (2 * Math.PI * frame) / FRAMES;
    const at = { clientX: x + 200 * Math.sin(turn), clientY: y + 100 * Math.sin(2 * turn) };
    if (action === "drag")
      element.dispatchEvent(new PointerEvent("pointermove", { ...at, pointerId: 1, buttons: 1 }));
    else if (action === "zoom")
      element.dispatchEvent(
        new WheelEvent("wheel", { clientX: x, clientY: y, deltaY: -20 * Math.cos(turn) }),
      );
    else if (action === "edit") model.move(view.selection, [Math.cos(turn) < 0 ? -8 : 8, 0]);
    else if (frame % TRACE_FRAMES === 0) trace(frame + 1);
    await nextFrame();
    const now = performance.now();
    lengths.push(now - last);
    if (frame % TRACE_FRAMES === 0) pictures.add(picture());
    last = performance.now();
  }
  if (pictures.size < 3) throw new Error(`nothing moved in a ${action}`);
  return lengths;
}

/** Text that differs if the camera, the selected node or a held wire does. */
function picture() {
  const parts = [".node.selected", ".held-wire"].map((s) => element.querySelector(s)?.outerHTML);
  return JSON.stringify([view.camera, parts]);
}
