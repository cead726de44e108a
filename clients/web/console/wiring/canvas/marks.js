// A type's colour and shape, which canvas.css gives to anything with `data-type`.

import { make } from "../../common/dom.js";

/** @param {string} type */
export function portMark(type) {
  const mark = make("span", { className: "port-mark", title: type });
  mark.dataset.type = type;
  return mark;
}
