// Being in a room: the frame loop, and the parts that draw the room and act in it.
import { byId, explain, inputById, sentence, showLines } from "../common/dom.js";
import { Actions } from "./actions.js";
import { inviteLink, writeAddress } from "./address.js";
import { OrbitCamera } from "./camera.js";
import { Controls } from "./controls.js";
import { Figures } from "./figures/figures.js";
import { Hud } from "./hud.js";
import { Loader } from "./loading/loader.js";
import { playRequest } from "./lobby.js";
import { clearToasts, toast } from "./notices.js";
import { Overlay } from "./overlay.js";
import { fetchLook, packUrl } from "./packs.js";
import { Stage } from "./scene/stage.js";
import { Land } from "./terrain/land.js";

/**
 * @typedef {import("../../sdk/roomwire.js").Client} Client
 * @typedef {import("../../sdk/roomwire.js").Room} Room
 * @typedef {import("../../sdk/roomwire.js").JoinOptions} JoinOptions
 * @typedef {import("./packs.js").Look} Look
 * @typedef {{canvas: HTMLCanvasElement, stage: Stage, loader: Loader}} Screen
 */

/** After a pause, such as in a hidden tab, animations step no further than this. */
const STEP_MAX_S = 0.25;

/** @type {Record<string, string>} */
const DEPARTURES = {
  FINISHED: "The game is over",
  KICKED: "You were removed from the room",
  REPLACED: "You are playing in another tab",
  LOST: "The room is gone",
};

/** @type {Screen | undefined} */
let screen;
/** Whether anything of the current pack has failed to load. */
let incomplete = false;

/** @param {string} problem */
function reportProblem(problem) {
  incomplete = true;
  toast(problem, "problem");
}

/** Throws, with words for the player, if this browser cannot draw. */
export function requireWebGl() {
  if (screen) return;
  const probe = document.createElement("canvas").getContext("webgl");
  if (!probe) {
    throw new Error(
      "This browser has no WebGL, which the games are drawn with. " +
        "Turn on graphics acceleration in its settings, or use another browser.",
    );
  }
  probe.getExtension("WEBGL_lose_context")?.loseContext();
}

/** The WebGL context and the workers, which every room shares. */
function sharedScreen() {
  if (screen) return screen;
  const canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
  const loader = new Loader({ onProblem: reportProblem });
  screen = { canvas, stage: new Stage(canvas), loader };
  return screen;
}

export class Game {
  #closed = new AbortController();
  #lastFrameMs = performance.now();
  #frameRequest = 0;
  /** @type {Look} */
  #look = {};
  /** Counts the calls of `#loadPack`, of which only the latest takes effect. */
  #loads = 0;
  /** What depends on the pack's version. Null until its look has loaded.
   * @type {ReturnType<Game["assemble"]> | null} */
  parts = null;

  /** @param {Client} client @param {Room} room
   * @param {(request: JoinOptions | null) => void} go */
  constructor(client, room, go) {
    this.client = client;
    this.room = room;
    this.screen = sharedScreen();
    this.camera = new OrbitCamera(this.screen, room, this.#closed.signal);
    this.overlay = new Overlay(client, this.#closed.signal);

    room.on("schema", () => {
      toast("The game was updated");
      this.#loadPack();
    });
    // What failed to load along with the connection gets another try.
    const stop = client.on("state", (state) => {
      if (state === "connected" && incomplete) this.#loadPack();
    });
    this.#closed.signal.addEventListener("abort", stop);
    room.on("left", (departure) => this.#showResult(departure));
    byId("leave").onclick = byId("back").onclick = () => go(null);
    byId("again").onclick = () => go(playRequest(client, room.game, room.kind, this.#look));
    byId("invite").onclick = () => this.#invite();

    byId("result").hidden = byId("invitation").hidden = true;
    byId("play").hidden = false;
    byId("play").className = "loading";
    this.#loadPack();
    this.#frameRequest = requestAnimationFrame(this.#frame);
  }

  async close() {
    this.#closed.abort();
    cancelAnimationFrame(this.#frameRequest);
    this.parts?.dispose();
    clearToasts();
    byId("play").hidden = true;
    await this.room.leave();
  }

  #frame = () => {
    this.#frameRequest = requestAnimationFrame(this.#frame);
    if (!this.parts) return;
    const { land, figures, controls, hud } = this.parts;
    const nowMs = performance.now();
    const dt = Math.min((nowMs - this.#lastFrameMs) / 1000, STEP_MAX_S);
    this.#lastFrameMs = nowMs;

    controls.send(); // The camera may have turned.
    this.room.update(nowMs); // Gives every entity its pose for this moment.
    this.camera.frame(dt);
    this.screen.loader.frame();
    land.frame();
    figures.frame(dt);
    this.screen.stage.render();
    hud.frame();
    this.overlay.frame(nowMs, land.stats, figures.stats);
  };

  /** Draws the room afresh, by its current version of the pack. */
  async #loadPack() {
    const load = ++this.#loads;
    incomplete = false;
    this.parts?.dispose();
    this.parts = null;
    /** @type {Look} */
    const look = await fetchLook(this.room.schema.pack).catch((error) => {
      reportProblem(`${explain(error)}. Plain shapes stand in.`);
      return {};
    });
    if (load !== this.#loads || this.#closed.signal.aborted) return;
    this.#look = look;
    this.parts = this.assemble(look);
    byId("invite").hidden = look.rooms?.[this.room.kind]?.join === "own";
    byId("play").classList.remove("loading");
  }

  /** @private @param {Look} look */
  assemble(look) {
    const { client, room, camera } = this;
    const { stage, loader } = this.screen;
    const assets = packUrl(room.schema.pack, "assets/");
    const roomLook = look.rooms?.[room.kind] ?? {};
    const disposed = new AbortController();

    loader.keepOnly(assets);
    const land = new Land(stage, loader, room, look, assets);
    const figures = new Figures(stage, loader, room, look, assets);
    const controls = new Controls(room, camera, disposed.signal);
    const actions = new Actions(room, roomLook, camera, land, disposed.signal);
    const hud = new Hud(client, room, look, disposed.signal);
    camera.adopt(roomLook.camera ?? {});

    const dispose = () => {
      disposed.abort();
      figures.dispose();
      land.dispose();
    };
    return { land, figures, controls, actions, hud, dispose };
  }

  #invite() {
    const panel = byId("invitation");
    panel.hidden = !panel.hidden;
    if (panel.hidden) return;
    byId("invite-code").textContent = this.room.invite;
    const link = inputById("invite-link");
    link.value = inviteLink(this.room.invite);
    // Only a secure page has a clipboard. Elsewhere the link is there to be copied.
    navigator.clipboard?.writeText(link.value).then(
      () => toast("The link is copied"),
      () => link.select(),
    );
  }

  /** @param {import("../../sdk/roomwire.js").Departure} departure */
  #showResult({ reason, message, result }) {
    if (this.#closed.signal.aborted) return;
    const finished = reason === "FINISHED";
    if (finished) writeAddress(null); // There is nothing left for a reload to come back to.
    const hud = this.parts?.hud;
    byId("outcome").textContent = (finished && hud?.result(result)) || DEPARTURES[reason];
    showLines(byId("summary"), finished ? (hud?.lines() ?? []) : [sentence(message)]);
    byId("again").hidden = !playRequest(this.client, this.room.game, this.room.kind, this.#look);
    byId("play").className = "over";
    byId("result").hidden = false;
  }
}
