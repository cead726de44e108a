// The sign-in form of the pages that need the admin token. One sign-in serves them all.
import { failedWith } from "./admin.js";
import { explain, make } from "./dom.js";

// The token can end any room, so it lasts no longer than the tab.
const TOKEN_KEY = "roomwire.admin-token";
const WRONG_TOKEN = "That is not this server's admin token.";

/**
 * @typedef {object} GatedPage
 * @property {string} title
 * @property {string} purpose
 * @property {() => Promise<unknown>} load Makes a first request, which tries the token.
 * @property {() => unknown} enter Shows the page.
 * @property {() => void} leave Hides it, and stops its requests.
 */

/** With no argument, reads the token; an empty one forgets it. @param {string} [token] */
function remembered(token) {
  try {
    if (token !== undefined) sessionStorage.setItem(TOKEN_KEY, token);
    return sessionStorage.getItem(TOKEN_KEY) ?? "";
  } catch {
    return ""; // The browser stores nothing, so each visit signs in.
  }
}

export class Gate {
  #admin;
  #page;
  #element;
  #token = make("input", {
    id: "token",
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  #refused = make("p", { id: "refused", className: "bad", role: "alert", hidden: true });

  /** @param {import("./admin.js").Admin} admin @param {GatedPage} page */
  constructor(admin, page) {
    this.#admin = admin;
    this.#page = page;
    /** @param {string} text */
    const hint = (text) => make("p", { className: "dim" }, text);
    const icon = make("img", { src: "../icon.svg", alt: "", width: 34, height: 34 });
    const form = make(
      "form",
      { id: "sign-in", className: "panel" },
      make("h1", {}, icon, page.title),
      hint(page.purpose),
      make("label", {}, "Admin token ", this.#token),
      this.#refused,
      make("button", { type: "submit", className: "primary" }, "Sign in"),
      hint("Ask whoever runs the server, or print the token where it runs:"),
      make("pre", {}, "roomwire admin-token"),
      hint("Under Compose:"),
      make("pre", {}, "docker compose exec gateway roomwire admin-token"),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#signIn(this.#token.value.trim());
    };
    this.#element = make("main", { id: "gate", hidden: true }, form);
    document.body.prepend(this.#element);
  }

  /** Goes in with the tab's token, or asks for one. */
  start() {
    if (remembered()) this.#signIn(remembered());
    else this.#ask();
  }

  signOut(reason = "") {
    remembered("");
    this.#ask(reason);
  }

  #ask(reason = "") {
    this.#admin.token = "";
    this.#page.leave();
    this.#element.hidden = false;
    Object.assign(this.#refused, { textContent: reason, hidden: !reason });
    this.#token.focus();
    this.#token.select();
  }

  /** @param {string} token */
  async #signIn(token) {
    // A header could not carry anything else.
    if (!/^[!-~]+$/.test(token)) return this.signOut(WRONG_TOKEN);
    this.#admin.token = token;
    try {
      await this.#page.load();
    } catch (error) {
      return failedWith(error, 401) ? this.signOut(WRONG_TOKEN) : this.#ask(explain(error));
    }
    remembered(token);
    this.#token.value = "";
    this.#element.hidden = true;
    await this.#page.enter();
  }
}
