// The part of the page's address after "#" says which room to be in. So a reload comes back to the
// room, and a link brings a friend.

/** @typedef {import("../../sdk/roomwire.js").JoinOptions} JoinOptions */

/** What the address asks to join, or null for the lobby. @returns {JoinOptions | null} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (/** @type {string} */ key) => fields.get(key) || undefined;
  const [invite, game, kind, room] = ["invite", "game", "kind", "room"].map(field);
  const spectator = fields.has("watch");
  if (invite) return { invite, spectator };
  return game ? { game, kind, room, spectator, mode: spectator ? "existing" : undefined } : null;
}

/** @param {import("../../sdk/roomwire.js").Room | null} room */
export function writeAddress(room) {
  const url = new URL(location.href);
  const fields = room ? { game: room.game, kind: room.kind, room: room.name } : undefined;
  url.hash = `${new URLSearchParams(fields)}${room?.me.spectator ? "&watch" : ""}`;
  // Entering a room is a step that the browser's Back button undoes.
  if (room && !location.hash) history.pushState(null, "", url);
  else history.replaceState(null, "", url);
}

/** @param {string} invite */
export function inviteLink(invite) {
  return `${location.origin}${location.pathname}#${new URLSearchParams({ invite })}`;
}

/** The gateway that served this page. */
export function gatewayUrl() {
  return new URL("../", location.href).href.replace(/^http/, "ws");
}
