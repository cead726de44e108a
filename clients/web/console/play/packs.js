// What the gateway serves of a pack: its look.yaml as JSON, and its assets. See docs/look.md.

/**
 * @typedef {object} Action
 * @property {string} command
 * @property {string} [key] A KeyboardEvent.code.
 * @property {string} [label]
 * @property {Record<string, any>} [with]
 * @property {string} [point] The argument that is where the pointer is.
 *
 * @typedef {object} RoomLook
 * @property {string} [title]
 * @property {string} [about]
 * @property {"quick" | "own" | "none"} [join]
 * @property {{distance?: number, pitch?: number, at?: number[]}} [camera]
 * @property {string[]} [hud]
 * @property {Action[]} [actions]
 * @property {Record<string, {text?: string}>} [events]
 * @property {string} [result]
 *
 * @typedef {object} Look Less the prefabs and props, whose types are with what draws them.
 * @property {string} [title]
 * @property {string} [about]
 * @property {string} [ground]
 * @property {Record<string, string>} [teams]
 * @property {Record<string, RoomLook>} [rooms]
 */

const TRIES = 5;
const RETRY_MS = 1000;

/** @param {string} pack A pack's hash. @param {string} path */
export function packUrl(pack, path) {
  return new URL(`../packs/${pack}/${path}`, location.href).href;
}

/** The browser caches it, since a hash names one version. @param {string} pack @returns {Promise<Look>} */
export async function fetchLook(pack) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(packUrl(pack, "look.json")).catch(() => null);
    if (response?.ok) return response.json();
    // A gateway may be restarting, or may not have this version yet.
    if (tries === TRIES || response?.status === 404)
      throw new Error("the game's look did not load");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
