// The figures: a chart for each that tells most, and the present value of them all.
import { byId, make } from "../common/dom.js";
import { amount, clock } from "./format.js";
import { showItems } from "./items.js";

/** @typedef {import("./types.js").Figure} Figure */

const CHARTED = [
  "players",
  "rooms",
  "flush_time",
  "timer_lateness",
  "checkpoint_age",
  "redis_latency",
  "chunks_pending",
  "chunk_latency",
  "signals",
  "drops",
  "cpu",
  "memory",
];

/** Debian's Chart.js is a plain script, with no declarations. */
const { Chart } = /** @type {any} */ (globalThis);

/** @param {string} name */
function color(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** @param {Figure} figure */
function caption(figure) {
  return "p50" in figure ? `${figure.label}, p99` : figure.label;
}

/** What 1 on the axis stands for, so that its ticks are round in MiB. @param {Figure} figure */
function scale(figure) {
  return figure.unit === "bytes" ? 2 ** 20 : 1;
}

class Plot {
  #value = make("b");
  #chart;

  /** @param {Figure} figure */
  constructor(figure) {
    const canvas = make("canvas", { role: "img", ariaLabel: `${figure.label} over time` });
    const title = make("figcaption", {}, make("span", {}, caption(figure)), this.#value);
    byId("charts").append(make("figure", { className: "panel" }, title, make("div", {}, canvas)));
    /** @param {number} value */
    const label = (value) => amount(value * scale(figure), figure.unit);
    const ticks = { color: color("--dim"), font: { size: 10 }, maxRotation: 0, maxTicksLimit: 3 };
    const line = {
      borderColor: color("--accent"),
      backgroundColor: `${color("--accent")}22`,
      borderWidth: 1.5,
      pointRadius: 1,
      fill: true,
    };
    this.#chart = new Chart(canvas, {
      type: "line",
      data: { labels: [], datasets: [{ data: [], ...line }] },
      options: {
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false },
        plugins: {
          legend: { display: false },
          tooltip: {
            displayColors: false,
            callbacks: { label: (/** @type {{raw: number}} */ point) => label(point.raw) },
          },
        },
        scales: {
          x: { ticks, grid: { display: false } },
          y: {
            min: 0,
            suggestedMax: 1,
            ticks: {
              ...ticks,
              callback: label,
              precision: figure.unit === "count" ? 0 : undefined,
            },
            grid: { color: color("--line") },
          },
        },
      },
    });
  }

  /** @param {Figure} figure @param {string[]} times @param {(number | null)[]} values */
  show(figure, times, values) {
    this.#value.textContent = amount(figure.value, figure.unit);
    const { data } = this.#chart;
    const points = values.map((value) => value && value / scale(figure));
    if (String([data.labels, data.datasets[0].data]) === String([times, points])) return;
    data.labels = times;
    data.datasets[0].data = points;
    this.#chart.update();
  }
}

/** @type {Map<string, Plot>} */
const plots = new Map();

/** @param {import("./types.js").Digest} digest */
export function showFigures({ figures, series }) {
  const times = series.ts.map(clock);
  for (const name of CHARTED.filter((each) => each in figures)) {
    const plot = plots.get(name) ?? new Plot(figures[name]);
    plots.set(name, plot);
    plot.show(figures[name], times, series.values[name] ?? []);
  }
  const all = Object.values(figures).map((each) => [caption(each), amount(each.value, each.unit)]);
  showItems(byId("figures"), all, ([name, value]) =>
    make("div", {}, make("dt", { className: "dim" }, name), make("dd", {}, value)),
  );
}
