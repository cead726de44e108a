// One comment: a titled frame behind the nodes, whose text is edited in place.

import { make } from "../../common/dom.js";
import { commentBox } from "../model/geometry.js";
import { setBox, setText } from "./elements.js";

const CHARACTERS_MAX = 2000;

export class CommentView {
  #text = make("div", { className: "comment-text" });
  box = commentBox({ text: "" });

  /** @param {string} key */
  constructor(key) {
    const handle = make("div", { className: "comment-handle", title: "Drag to resize" });
    this.element = make("div", { className: "comment" }, this.#text, handle);
    this.element.dataset.comment = key;
  }

  /** @param {import("../model/types.js").Comment} comment */
  show(comment) {
    setText(this.#text, comment.text);
    this.frame(commentBox(comment));
  }

  /** @param {import("../model/types.js").Box} box */
  frame(box) {
    this.box = box;
    setBox(this.element, box);
  }

  /** @param {import("../model/types.js").Point} at */
  place([x, y]) {
    this.frame({ ...this.box, x, y });
  }

  /** Enter or leaving the field keeps the text, and Escape drops it.
   * @param {(text: string) => void} keep @param {() => void} leave Moves the focus elsewhere. */
  edit(keep, leave) {
    const before = this.#text.textContent ?? "";
    const field = make("textarea", {
      value: before,
      maxLength: CHARACTERS_MAX,
      ariaLabel: "Comment",
    });
    field.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") field.value = before;
      else if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      leave();
    });
    /** @param {string} text */
    const close = (text) => {
      field.remove();
      if (text) keep(text);
    };
    field.addEventListener("blur", () => close(field.value.trim()), { once: true });
    this.element.append(field);
    field.focus({ preventScroll: true });
    field.select();
  }
}
