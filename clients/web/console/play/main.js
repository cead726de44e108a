// The Play page: one connection, which is in the lobby or in a room. Start reading here.
import { connect } from "../../sdk/roomwire.js";
import { explain, inputById } from "../common/dom.js";
import { randomName, saveAccount, takeAccount } from "./account.js";
import { gatewayUrl, readAddress, writeAddress } from "./address.js";
import { Game, requireWebGl } from "./game.js";
import { askForJwt, currentJwt } from "./jwt.js";
import { Lobby } from "./lobby.js";
import { notice } from "./notices.js";

/** @typedef {import("../../sdk/roomwire.js").JoinOptions} JoinOptions */

const RETRY_MS = 1000;
const NO_GUESTS =
  "Guests are turned off on this server. Paste a token from the game's own backend.";

const account = takeAccount();
const lobby = new Lobby((request) => go(request));
const nameField = inputById("name");

/** For the browser's developer tools, and for tests. */
const page = {
  /** @type {import("../../sdk/roomwire.js").Client | null} */
  client: null,
  /** @type {Game | null} */
  game: null,
};
Object.assign(window, { roomwire: page });

/** Connects as this tab's account. From then on the library mends the connection by itself. */
async function signIn() {
  for (;;) {
    try {
      const client = await connect(gatewayUrl(), { ...account, jwt: currentJwt });
      account.token = client.token || account.token;
      saveAccount(account);
      client.on("state", (state) => {
        if (client !== page.client) return;
        notice(state === "reconnecting" ? "Reconnecting…" : null);
        if (state === "closed") go(readAddress());
      });
      notice(null);
      return client;
    } catch (error) {
      const { code } = /** @type {{code?: string}} */ (error);
      if (code === "NO_GUESTS" || (code === "BAD_TOKEN" && currentJwt())) {
        notice(null);
        await askForJwt(
          code === "NO_GUESTS" ? NO_GUESTS : `Your token was refused. ${explain(error)}`,
        );
        continue;
      }
      if (code === "BAD_TOKEN")
        delete account.token; // It is from a stack whose data is gone.
      else if (code === "INVALID") nameField.value = account.name = randomName();
      else notice(`Connecting… ${explain(error)}`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** The connection, made anew if it has closed or the player has chosen another name. */
async function currentClient() {
  const name = nameField.value.replaceAll(/\p{Cc}/gu, " ").trim() || account.name;
  const old = page.client;
  const sameJwt = !new URLSearchParams(location.hash.slice(1)).has("jwt");
  if (old && old.state !== "closed" && name === account.name && sameJwt) return old;
  page.client = null;
  old?.close();
  nameField.value = account.name = name;
  page.client = await signIn();
  return page.client;
}

/** @param {JoinOptions | null} request */
async function move(request) {
  await page.game?.close();
  page.game = null;
  const client = await currentClient();
  let problem = "";
  try {
    requireWebGl();
    if (request) {
      // Chunks are decoded by the workers that build their meshes.
      const room = await client.join({ ...request, decodeChunks: false });
      lobby.hide();
      writeAddress(room);
      page.game = new Game(client, room, go);
      return;
    }
  } catch (error) {
    problem = explain(error);
  }
  writeAddress(null);
  lobby.show(client, problem);
}

let moving = Promise.resolve();

/** Goes to a room, or with null to the lobby. One move ends before the next begins.
 * @param {JoinOptions | null} request */
function go(request) {
  lobby.wait();
  moving = moving.then(() => move(request)).catch(reportError);
}

nameField.value = account.name;
addEventListener("hashchange", () => go(readAddress()));
go(readAddress());
