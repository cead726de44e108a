// The list of what keeps a graph from being applied. Each line leads to its node or wire.
import { make } from "../../common/dom.js";
import { count } from "../notice.js";

/** @param {HTMLElement} element @param {import("../admin.js").Problem[]} problems
 * @param {import("../model/model.js").GraphModel} model
 * @param {import("../canvas/view.js").GraphView} view */
export function showProblems(element, problems, model, view) {
  view.showProblems(problems);
  const wires = [...model.wires];
  const items = problems.map(({ message, node, wire, file, line }) => {
    const [key, ends] = (typeof wire === "number" && wires[wire]) || [];
    const target = node ?? ends?.to[0];
    const place = key?.replace("->", "→") ?? node ?? [file, line].filter(Boolean).join(", line ");
    const item = make("button", { type: "button" }, make("b", {}, place), message);
    item.onclick = () => {
      if (target && model.nodes.has(target)) view.reveal(target);
      if (key) view.select({ wires: [key] });
      view.focus();
    };
    return item;
  });
  element.hidden = !problems.length;
  element.replaceChildren(make("h3", {}, count(problems.length, "problem")), ...items);
}
