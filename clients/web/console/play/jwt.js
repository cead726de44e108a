// The JWT that this tab plays with, if any: from the page's address, or asked of the player.
import { byId, inputById } from "../common/dom.js";

const KEY = "roomwire.jwt";

let jwt = "";

/** @param {string} [value] To keep for as long as the tab. */
function kept(value) {
  try {
    if (value !== undefined) sessionStorage.setItem(KEY, value);
    jwt = sessionStorage.getItem(KEY) ?? "";
  } catch {
    jwt = value ?? jwt; // It then lasts as long as the page.
  }
  return jwt;
}

/** One in the address is taken out of it, so that a copied link does not give the account away. */
export function currentJwt() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const given = fields.get("jwt");
  if (given === null) return kept();
  fields.delete("jwt");
  history.replaceState(null, "", `#${fields}`);
  return kept(given);
}

/** Resolves once the player has answered. @param {string} reason @returns {Promise<void>} */
export function askForJwt(reason) {
  const form = byId("sign-in");
  const field = inputById("jwt");
  kept("");
  byId("sign-in-reason").textContent = reason;
  byId("lobby").hidden = true;
  form.hidden = false;
  field.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      kept(field.value.trim());
      field.value = "";
      form.hidden = true;
      resolve();
    };
  });
}
