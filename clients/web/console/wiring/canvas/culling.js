// Keeps a frame's cost to what is in sight: elements outside it are not displayed, and when too
// many are inside it, the overview stands in for all of them.

import { grown, overlaps } from "../model/geometry.js";
import { Overview } from "./overview.js";

/** A graph of this many nodes is quick to show whole. */
const NODES_FEW = 64;
const ZOOM_UNREADABLE = 0.3;
/** From here up, nodes keep their ports however many there are. */
const ZOOM_CLOSE = 0.7;
/** Room for the values and notes that stick out of a node. */
const MARGIN = 160;

export class Culling {
  overview = new Overview();
  #scene;
  #camera;
  #due = false;

  /** @param {import("./scene.js").Scene} scene @param {import("./camera.js").Camera} camera */
  constructor(scene, camera) {
    this.#scene = scene;
    this.#camera = camera;
  }

  /** Whether the overview is on show. */
  get far() {
    return !this.overview.element.hidden;
  }

  /** However often it is called for one event, the work is done once. */
  refresh() {
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      this.#apply();
    });
  }

  #apply() {
    const { nodes, wires } = this.#scene;
    const { sight, zoom } = this.#camera;
    const crowded = () =>
      [...nodes.values()].filter(({ box }) => overlaps(sight, box)).length > NODES_FEW;
    const far = zoom < ZOOM_UNREADABLE || (zoom < ZOOM_CLOSE && crowded());
    const near = grown(sight, MARGIN);
    for (const view of [...nodes.values(), ...wires.values()]) {
      const shown = !far && (nodes.size <= NODES_FEW || overlaps(near, view.box));
      if (shown !== view.shown) view.element.toggleAttribute("hidden", !shown);
      view.shown = shown;
    }
    this.overview.element.hidden = !far;
    if (far) this.overview.draw(this.#camera, nodes.values(), wires.values());
  }
}
