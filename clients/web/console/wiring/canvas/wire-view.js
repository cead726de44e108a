// One wire's elements, and its curve.

import { around, contains, grown, overlaps } from "../model/geometry.js";
import { makeSvg, setAttribute, setText } from "./elements.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("./node-view.js").PortView} PortView */

const PULSE_MS = 420;
const SAMPLES = 24;

/** The four points of a curve that leaves rightward and arrives from the left. One that leads
 * backward dips, so that it shows beneath the nodes in between.
 * @param {Point} from @param {Point} to @returns {Point[]} */
export function curve([x1, y1], [x2, y2]) {
  const [dx, dy] = [x2 - x1, Math.abs(y2 - y1)];
  const reach = dx >= 0 ? Math.max(dx / 2, Math.min(48, dy / 2)) : Math.min(48 - dx / 2, 200);
  const dip = dx < 0 ? Math.max(0, Math.min(-dx, 220) - dy / 2) : 0;
  return [
    [x1, y1],
    [x1 + reach, y1 + dip],
    [x2 - reach, y2 + dip],
    [x2, y2],
  ];
}

/** @param {Point[]} points */
export function pathData([start, ...rest]) {
  return `M${start}C${rest.join(" ")}`;
}

/** @param {Point[]} points @param {number} t @returns {Point} */
function along([a, b, c, d], t) {
  const s = 1 - t;
  /** @param {0 | 1} i */
  const at = (i) => s ** 3 * a[i] + 3 * s * s * t * b[i] + 3 * s * t * t * c[i] + t ** 3 * d[i];
  return [at(0), at(1)];
}

/** @param {Point} point @param {Point} a @param {Point} b */
function distanceToSegment([x, y], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const t = Math.min(1, Math.max(0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - ax - t * dx, y - ay - t * dy);
}

export class WireView {
  #line = makeSvg("path", { class: "wire-line" });
  #title = makeSvg("title");
  /** @type {SVGGElement | undefined} */
  #badge;
  /** @type {SVGPathElement | undefined} */
  #pulse;
  /** @type {Point[]} */
  points = [];
  box = around([0, 0]);
  shown = false;

  /** @param {string} key @param {PortView} from @param {PortView} to */
  constructor(key, from, to) {
    this.key = key;
    this.from = from;
    this.to = to;
    this.element = makeSvg("g", { class: "wire", "data-wire": key, hidden: "" });
    this.element.append(this.#title, this.#line);
    this.follow();
  }

  /** @param {string | null} conversion As Circuit.conversion gives it. */
  show(conversion) {
    const broken = conversion === null || Boolean(this.from.port.missing || this.to.port.missing);
    setAttribute(this.element, "data-type", this.from.type);
    this.element.classList.toggle("broken", broken);
    setText(this.#title, conversion ? `${this.key}\n${conversion}` : this.key);
    if (!conversion) {
      this.#badge?.remove();
      this.#badge = undefined;
      return;
    }
    if (!this.#badge) {
      this.#badge = this.element.appendChild(makeSvg("g", { class: "conversion" }));
      const pill = makeSvg("rect", { x: "-24", y: "-8", width: "48", height: "16", rx: "8" });
      this.#badge.append(pill, makeSvg("text", { y: "3.5" }));
      this.#placeBadge();
    }
    setAttribute(this.#badge, "data-type", this.to.type);
    setText(this.#badge.children[1], `→ ${this.to.type}`);
  }

  /** Catches up with its ports. */
  follow() {
    const [from, to] = [this.from.point, this.to.point];
    if (String([from, to]) === String([this.points[0], this.points[3]])) return;
    this.points = curve(from, to);
    this.box = grown(around(...this.points), 1);
    setAttribute(this.#line, "d", pathData(this.points));
    this.#placeBadge();
  }

  #placeBadge() {
    this.#badge?.setAttribute("transform", `translate(${along(this.points, 0.5)})`);
  }

  /** Infinite if it is clearly beyond `limit`. @param {Point} point @param {number} limit */
  distance(point, limit) {
    if (!contains(grown(this.box, limit), around(point))) return Number.POSITIVE_INFINITY;
    const samples = Array.from({ length: SAMPLES + 1 }, (_, i) => along(this.points, i / SAMPLES));
    return Math.min(...samples.slice(1).map((end, i) => distanceToSegment(point, samples[i], end)));
  }

  /** Sends a spark along it, and says whether it did: one that is out of sight or has a spark
   * already gets none. @param {import("../model/types.js").Box} sight */
  pulse(sight) {
    if (this.#pulse || !this.shown || !overlaps(sight, this.box)) return false;
    const spark = makeSvg("path", {
      class: "wire-pulse",
      pathLength: "1",
      d: pathData(this.points),
    });
    this.#pulse = this.element.appendChild(spark);
    spark.animate({ strokeDashoffset: [0.2, -1] }, PULSE_MS).onfinish = () => {
      spark.remove();
      this.#pulse = undefined;
    };
    return true;
  }
}
