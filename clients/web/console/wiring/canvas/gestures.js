// What a drag does. Each changes only the picture until it ends, and then makes one edit at most.

import { make } from "../../common/dom.js";
import { around, snap } from "../model/geometry.js";
import { setBox } from "./elements.js";
import { HeldWire } from "./held-wire.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("./editor.js").Editor} Editor */
/**
 * Points are the graph's, and `client` is the same point on the screen.
 * @typedef {object} Gesture
 * @property {(at: Point, client: Point) => void} move
 * @property {(at: Point) => void} [end]
 * @property {() => void} [cancel]
 * @property {boolean} [pans] It moves the camera itself.
 */

/** A wire jumps to a port that fits from this many pixels away. */
const MAGNET = 20;
const COMMENT_SIDE_MIN = 64;

/** @param {Editor} editor @param {Point} start @returns {Gesture} */
export function panning({ camera, element }, start) {
  const stop = () => element.classList.remove("panning");
  element.classList.add("panning");
  return {
    pans: true,
    move: ([x, y]) => camera.pan((x - start[0]) * camera.zoom, (y - start[1]) * camera.zoom),
    end: stop,
    cancel: stop,
  };
}

/** @param {Editor} editor @param {Point} start @returns {Gesture} */
export function moving(editor, start) {
  const items = editor.movable();
  const show = editor.scene.lift(items);
  /** @param {Point} at @returns {Point} */
  const offset = ([x, y]) => [snap(x - start[0]), snap(y - start[1])];
  return {
    move: (at) => show(offset(at)),
    end(at) {
      show(offset(at));
      editor.model.move(items, offset(at));
    },
    cancel: () => show([0, 0]),
  };
}

/** @param {Editor} editor @param {Point} start @param {string} key @returns {Gesture | undefined} */
export function resizing({ scene, model }, start, key) {
  const view = scene.comments.get(key);
  if (!view) return;
  const { box } = view;
  /** @param {Point} at */
  const resized = ([x, y]) => ({
    ...box,
    width: Math.max(COMMENT_SIDE_MIN, snap(box.width + x - start[0])),
    height: Math.max(COMMENT_SIDE_MIN, snap(box.height + y - start[1])),
  });
  return {
    move: (at) => view.frame(resized(at)),
    end: (at) => model.setComment(key, { size: [resized(at).width, resized(at).height] }),
    cancel: () => view.frame(box),
  };
}

/** @param {Editor} editor @param {Point} start @param {boolean} adds @returns {Gesture} */
export function boxing(editor, start, adds) {
  const { scene, selection: before } = editor;
  const kept = adds ? before : { nodes: [], wires: [], comments: [] };
  const frame = scene.world.appendChild(make("div", { className: "graph-box" }));
  /** @param {Point} at */
  const caught = (at) => {
    const { nodes, comments } = scene.within(around(start, at), "touched");
    return { ...kept, nodes: [...kept.nodes, ...nodes], comments: [...kept.comments, ...comments] };
  };
  return {
    move(at) {
      setBox(frame, around(start, at));
      scene.showSelection(caught(at));
    },
    end(at) {
      frame.remove();
      editor.select(caught(at));
    },
    cancel() {
      frame.remove();
      scene.showSelection(before);
    },
  };
}

/** Draws a new wire, or moves one end of an old one.
 * @param {Editor} editor @param {import("./node-view.js").PortView} anchor
 * @param {import("./wire-view.js").WireView} [picked]
 * @param {boolean} [unplugs] Whether dropping that wire on nothing deletes it. @returns {Gesture} */
export function wiring(editor, anchor, picked, unplugs = false) {
  const held = new HeldWire(editor, anchor, picked);
  let overNothing = false;
  /** @param {Point} at */
  const magnet = ([x, y]) => {
    /** @param {{point: Point}} port */
    const distance = ({ point }) => Math.hypot(point[0] - x, point[1] - y) * editor.camera.zoom;
    const near = held.fitting.filter((port) => distance(port) < MAGNET);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  };
  return {
    move(at, client) {
      const under = document.elementFromPoint(...client);
      const { node, port } = editor.identify(under, at);
      overNothing = !node && editor.element.contains(under);
      if (port === anchor) held.aim(undefined, at);
      else if (!node || (node === anchor.owner && !port)) held.aim(magnet(at), at);
      else if (port) held.aim(port, at);
      else held.aim(held.bestPort(node.node.id), at);
    },
    end(at) {
      if (held.target) return held.attach(held.target);
      held.drop();
      if (!overNothing) return;
      if (!picked) editor.askForPalette(at, held.loose);
      else if (unplugs) editor.model.remove({ wires: [picked.key] });
    },
    cancel: () => held.drop(),
  };
}
