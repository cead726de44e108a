// A camera that circles the player's entity, or a fixed point. Dragging turns it; the wheel zooms.
import { Raycaster } from "../three.js";

/** @typedef {import("../../sdk/roomwire.js").Room} Room */

const RADIANS_PER_PIXEL = 0.006;
const PITCH_RANGE = [0.04, 1.5];
/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 6;
const EYE_M = 1.4;
const CLEARANCE_M = 0.8;

const clamp = (/** @type {number} */ value, /** @type {number[]} */ [low, high]) =>
  Math.min(high, Math.max(low, value));

export class OrbitCamera {
  /** The way it faces, measured as an entity's yaw is: 0 is +X, and a quarter turn is +Z. */
  yaw = -Math.PI / 2;
  pitch = 0;
  distance = 0;
  /** Called for a click or a tap that was no drag. */
  onClick = () => {};

  #screen;
  #room;
  /** @type {import("./packs.js").RoomLook["camera"]} */
  #settings;
  #centre = { x: 0, y: 0, z: 0 };
  #zoomRange = [1, 1];
  #shownDistance = 0;
  /** From -1 to 1 across the canvas. */
  #pointer = { x: 0, y: 0 };
  #raycaster = new Raycaster();

  /** @param {import("./game.js").Screen} screen @param {Room} room @param {AbortSignal} signal */
  constructor(screen, room, signal) {
    this.#screen = screen;
    this.#room = room;
    this.#listen(screen.canvas, signal);
  }

  /** Takes a look's settings. If they are as before, the player's own choice of view stays.
   * @param {NonNullable<import("./packs.js").RoomLook["camera"]>} settings */
  adopt(settings) {
    if (JSON.stringify(settings) === JSON.stringify(this.#settings)) return;
    this.#settings = settings;
    const { entity, entities, me } = this.#room;
    const all = [...entities.values()];
    const field = extent(all.map((each) => each.position));
    const [x, y, z] = settings.at ?? [field.x, field.y, field.z];
    this.#centre = { x, y, z };
    this.distance = this.#shownDistance = settings.distance ?? (entity ? 12 : field.size + 12);
    this.#zoomRange = [this.distance / 5, this.distance * 2.5];
    this.pitch = clamp(((settings.pitch ?? (entity ? 25 : 45)) * Math.PI) / 180, PITCH_RANGE);

    // A player with no entity looks from their team's side of the field.
    const home = !entity && me?.team && all.find((each) => each.name && each.team === me.team);
    if (home) this.yaw = Math.atan2(z - home.position.z, x - home.position.x) + Math.PI / 4;
  }

  /** @param {number} dt Seconds. */
  frame(dt) {
    const { stage } = this.#screen;
    const pose = this.#room.entity?.pose;
    if (pose) this.#centre = { x: pose.x, y: pose.y + EYE_M, z: pose.z };
    const centre = this.#centre;
    this.#shownDistance += (this.distance - this.#shownDistance) * (1 - Math.exp(-12 * dt));

    const back = this.#shownDistance * Math.cos(this.pitch);
    const x = centre.x - Math.cos(this.yaw) * back;
    const z = centre.z - Math.sin(this.yaw) * back;
    const floor = (this.#room.terrain.height(x, z) ?? -Infinity) + CLEARANCE_M;
    const y = Math.max(centre.y + this.#shownDistance * Math.sin(this.pitch), floor);

    // The stage moves its origin to stay near the focus, so this comes before any use of it.
    stage.focus(centre.x, centre.y, centre.z);
    stage.camera.position.set(x - stage.origin.x, y, z - stage.origin.z);
    stage.camera.lookAt(centre.x - stage.origin.x, centre.y, centre.z - stage.origin.z);
  }

  /** From the eye through the pointer, in the stage's coordinates. */
  pointerRay() {
    this.#raycaster.setFromCamera(this.#pointer, this.#screen.stage.camera);
    return this.#raycaster.ray;
  }

  /** @param {HTMLCanvasElement} canvas @param {AbortSignal} signal */
  #listen(canvas, signal) {
    /** @type {{id: number, x: number, y: number, travel: number} | null} */
    let drag = null;

    /** @param {PointerEvent} event */
    const track = ({ pointerId, clientX: x, clientY: y }) => {
      this.#pointer = { x: (2 * x) / canvas.clientWidth - 1, y: 1 - (2 * y) / canvas.clientHeight };
      if (drag?.id !== pointerId) return;
      this.yaw += (x - drag.x) * RADIANS_PER_PIXEL;
      this.pitch = clamp(this.pitch + (y - drag.y) * RADIANS_PER_PIXEL, PITCH_RANGE);
      drag = { id: pointerId, x, y, travel: drag.travel + Math.hypot(x - drag.x, y - drag.y) };
    };
    /** @param {PointerEvent} event */
    const press = (event) => {
      canvas.setPointerCapture(event.pointerId);
      drag = { id: event.pointerId, x: event.clientX, y: event.clientY, travel: 0 };
      track(event);
    };
    /** @param {PointerEvent} event */
    const release = (event) => {
      if (drag?.id !== event.pointerId) return;
      if (event.type === "pointerup" && drag.travel <= CLICK_PIXELS) this.onClick();
      drag = null;
    };
    /** @param {WheelEvent} event */
    const zoom = (event) => {
      const factor = Math.exp(clamp(event.deltaY, [-150, 150]) / 700);
      this.distance = clamp(this.distance * factor, this.#zoomRange);
    };

    canvas.addEventListener("pointerdown", press, { signal });
    canvas.addEventListener("pointermove", track, { signal });
    canvas.addEventListener("pointerup", release, { signal });
    canvas.addEventListener("pointercancel", release, { signal });
    canvas.addEventListener("wheel", zoom, { signal, passive: true });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  }
}

/** The middle of some points, and the diagonal of the box around them.
 * @param {{x: number, y: number, z: number}[]} points */
function extent(points) {
  const [x, y, z] = /** @type {const} */ (["x", "y", "z"]).map((axis) => {
    const low = points.reduce((least, each) => Math.min(least, each[axis]), Infinity);
    const high = points.reduce((most, each) => Math.max(most, each[axis]), -Infinity);
    return points.length ? { middle: (low + high) / 2, span: high - low } : { middle: 0, span: 0 };
  });
  return { x: x.middle, y: y.middle, z: z.middle, size: Math.hypot(x.span, z.span) };
}
