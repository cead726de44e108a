// The editor: joins the canvas and the panels to the open file, and keeps up with the game.

import { failedWith } from "../common/admin.js";
import { byId, explain, inputById, make } from "../common/dom.js";
import { addressOf, shownGraph } from "./address.js";
import { GraphView } from "./canvas/view.js";
import { combine, describeChanges } from "./changes.js";
import { EMPTY, GraphFile } from "./file.js";
import { Live } from "./live.js";
import { GraphModel } from "./model/model.js";
import { isUsed } from "./names.js";
import { complain, count, notice } from "./notice.js";
import { askAboutConflict, showKeys } from "./panels/dialogs.js";
import { paletteEntries } from "./panels/entries.js";
import { Inspector } from "./panels/inspector.js";
import { Palette } from "./panels/palette.js";
import { showProblems } from "./panels/problems.js";

/** @typedef {import("./address.js").Place} Place */
/** @typedef {import("./admin.js").Game} Game */
/** @typedef {{place: Place, file: GraphFile, game: Game}} Open */

const CHECK_AFTER_MS = 300;
const REFRESH_MS = 3000;

/** @param {string} id */
const button = (id) => /** @type {HTMLButtonElement} */ (byId(id));

/** What gives nodes their ports, as text to compare. @param {Game} game */
function outline({ pack: _, graphs, ...rest }) {
  return JSON.stringify([rest, graphs.map((g) => [g.name, g.used_by, g.inputs, g.outputs])]);
}

const isTyping = () => document.activeElement?.matches("input, textarea") ?? false;

export class Workbench {
  /** @type {Open | null} */
  #open = null;
  /** Counts calls of `open` and `close`, so that only the last takes effect. */
  #turn = 0;
  /** Counts changes of the graph, so that a check of an earlier state is ignored. */
  #edits = 0;
  #checkTimer = 0;
  #refreshTimer = 0;
  #offline = false;
  /** The apply that is under way. @type {Promise<unknown> | null} */
  #applying = null;
  /** Where each graph was last looked at. @type {Map<string, GraphView["camera"]>} */
  #cameras = new Map();
  #admin;
  #catalogue;
  #model;
  #view;
  #palette;
  #inspector;
  #live;

  /** @param {import("../common/admin.js").Admin} admin
   * @param {import("./model/types.js").Catalogue} catalogue */
  constructor(admin, catalogue) {
    this.#admin = admin;
    this.#catalogue = catalogue;
    this.#model = new GraphModel(catalogue);
    this.#view = new GraphView(byId("graph"), this.#model);
    this.#palette = new Palette(byId("palette"), byId("graph"), this.#model, this.#view);
    this.#inspector = new Inspector(byId("inspector"), this.#model, this.#view, {
      enter: (node, file) => this.#enter(node, file),
      discard: () => this.#discard().catch(complain),
    });
    this.#live = new Live(admin, this.#view, () => this.#watched());
    this.#listen();
  }

  #listen() {
    this.#model.addEventListener("change", () => this.#changed());
    this.#view.addEventListener("enter", (event) => {
      const { node, file } = /** @type {CustomEvent} */ (event).detail;
      this.#enter(node, file);
    });
    const actions = {
      undo: () => this.#model.undo(),
      redo: () => this.#model.redo(),
      arrange: () => this.#view.arrange(),
      comment: () => this.#view.addComment(),
      import: () => byId("file").click(),
      export: () => this.#export().catch(complain),
      keys: showKeys,
      apply: () => this.#apply(),
    };
    for (const [id, action] of Object.entries(actions)) {
      byId(id).onclick = () => {
        this.#view.focus();
        action();
      };
    }
    byId("file").onchange = () => this.#import().catch(complain);
    addEventListener("keydown", (event) => {
      if (!this.#open || document.querySelector("dialog[open]")) return;
      if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
        event.preventDefault();
        this.#view.focus(); // Commits a field that is being typed in.
        byId("apply").click();
      } else if (event.key === "?" && !isTyping()) showKeys();
    });
    addEventListener("beforeunload", (event) => {
      if (this.#open?.file.kept === false) event.preventDefault();
    });
  }

  /** @param {Place} place @param {() => void} appear Puts the editor on the screen. */
  async open(place, appear) {
    const turn = ++this.#turn;
    await this.#applying;
    const file = new GraphFile(this.#admin, this.#model, place.game, shownGraph(place));
    /** @type {Game} */
    const game = await this.#admin.get("graphs", { game: place.game });
    const stored = game.graphs.some(({ name }) => name === file.name) ? await file.fetch() : null;
    if (turn !== this.#turn) return;
    this.close();
    appear();
    const open = { place, file, game };
    this.#showGame(open);
    file.open(stored);
    this.#open = open;
    this.#view.select({});
    this.#showProblems([]);
    this.#changed();
    const camera = this.#cameras.get(`${file.game}/${file.name}`);
    if (camera) this.#view.camera = camera;
    else this.#view.fit();
    this.#view.focus();
    this.#live.watch(place);
    this.#watched();
    document.title = `${file.name} · ${file.game} · Wiring`;
  }

  close() {
    this.#turn++;
    if (!this.#open) return;
    this.#view.focus(); // Commits a field that is being typed in.
    const { game, name } = this.#open.file;
    this.#cameras.set(`${game}/${name}`, this.#view.camera);
    this.#open = null;
    this.#live.watch(null);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }

  /** @param {string} node @param {string} graph */
  #enter(node, graph) {
    if (!this.#open || !graph) return;
    const { place } = this.#open;
    location.hash = addressOf({ ...place, inside: [...(place.inside ?? []), { node, graph }] });
  }

  /** Shows the way back out, with links that keep the room that is watched. */
  #watched() {
    if (!this.#open) return;
    const { place } = this.#open;
    const inside = place.inside ?? [];
    const steps = [place.graph, ...inside.map((step) => step.graph)].map((name, depth) =>
      depth === inside.length
        ? make("b", { ariaCurrent: "page" }, name)
        : make("a", { href: addressOf({ ...place, inside: inside.slice(0, depth) }) }, name),
    );
    const icon = make("img", { src: "../icon.svg", alt: "", width: 24, height: 24 });
    const home = make("a", { href: "#", title: "All games and graphs" }, icon, place.game);
    byId("crumbs").replaceChildren(home, ...steps);
    this.#refresh();
  }

  /** @param {Open} open */
  #showGame({ game, file }) {
    this.#model.setGame(game, file.name);
    this.#palette.offer(paletteEntries(this.#catalogue, game, file.name, this.#model));
    this.#inspector.describe(game, file);
  }

  /** Takes in what others have deployed, and the rooms that have begun or ended. */
  async #refresh() {
    clearTimeout(this.#refreshTimer);
    const open = this.#open;
    if (!open) return;
    const wasOffline = this.#offline;
    try {
      if (!document.hidden) await this.#catchUp(open);
      this.#offline = false;
    } catch {
      this.#offline = true;
    }
    if (open !== this.#open) return;
    if (wasOffline && !this.#offline) this.#check();
    this.#showState();
    clearTimeout(this.#refreshTimer);
    this.#refreshTimer = setTimeout(() => this.#refresh(), REFRESH_MS);
  }

  /** @param {Open} open */
  async #catchUp(open) {
    const { file, place } = open;
    const revision = file.revision;
    const current = () => open === this.#open && revision === file.revision && !this.#applying;
    /** @type {Game} */
    const game = await this.#admin.get("graphs", { game: file.game });
    if (!current()) return;
    const differs = outline(game) !== outline(open.game);
    open.game = game;
    file.outdated = game.graphs.some((g) => g.name === file.name && g.revision !== revision);
    this.#inspector.describe(game, file);
    if (differs) this.#showGame(open); // It ends any drag that is under way.
    await this.#live.follow(game.graphs.find((g) => g.name === place.graph)?.used_by);
    if (!file.outdated || file.edited) return;
    const stored = await file.fetch();
    if (!current() || file.edited || isTyping() || stored.revision === revision) return;
    file.advance(stored);
    notice("Someone else applied a newer version, which you now see.");
  }

  #changed() {
    if (!this.#open) return;
    this.#open.file.noteChange();
    this.#edits++;
    clearTimeout(this.#checkTimer);
    this.#checkTimer = setTimeout(() => this.#check(), CHECK_AFTER_MS);
    // After a load, the file has yet to compare what was loaded.
    queueMicrotask(() => this.#showState());
  }

  #showState() {
    if (!this.#open) return;
    const { file } = this.#open;
    const [, text, tone] = /** @type {[boolean, string, string]} */ (
      [
        [this.#applying !== null, "Applying…", ""],
        [!file.kept, "Not applied, and this browser cannot keep a draft", "bad"],
        [this.#offline, file.edited ? "Offline: your draft is kept" : "Offline", "bad"],
        [file.edited && file.outdated, "Draft of an older version", "warn"],
        [file.edited, "Draft", "warn"],
        [file.revision === null, "New", "warn"],
        [true, "Applied", "good"],
      ].find(([holds]) => holds)
    );
    const state = Object.assign(byId("state"), { className: `badge ${tone}` });
    if (state.textContent !== text) state.textContent = text;
    button("apply").disabled = this.#applying !== null || (!file.edited && file.revision !== null);
    button("undo").disabled = !this.#model.canUndo;
    button("redo").disabled = !this.#model.canRedo;
    this.#inspector.showOverview();
  }

  async #check() {
    const [open, edits] = [this.#open, this.#edits];
    try {
      const checked = await open?.file.check();
      if (checked && open === this.#open && edits === this.#edits) {
        this.#showProblems(checked.problems);
      }
    } catch (error) {
      if (failedWith(error, 400) || failedWith(error, 413)) {
        this.#showProblems([{ message: error.message }]);
      } else this.#offline = true;
      this.#showState();
    }
  }

  /** @param {import("./admin.js").Problem[]} problems */
  #showProblems(problems) {
    showProblems(byId("problems"), problems, this.#model, this.#view);
  }

  /** @param {string | null} [revision] The stored version to replace, if not the one edited. */
  async #apply(revision) {
    const open = this.#open;
    if (!open || this.#applying) return;
    const applying = open.file.apply(revision);
    this.#applying = applying.catch(() => {});
    this.#showState();
    try {
      const conflict = await applying.finally(() => {
        this.#applying = null;
        this.#showState();
      });
      if (conflict) await this.#settle(open, conflict.stored);
      else if (isUsed(open.game, open.file.name)) notice("Applied. Running rooms take it now.");
      else notice("Applied. Nothing runs this graph yet.");
    } catch (error) {
      const problems = failedWith(error, 422) ? error.details.problems : null;
      if (problems) this.#showProblems(problems);
      const why = problems ? `Fix ${count(problems.length, "problem")} first` : explain(error);
      notice(`Not applied. ${why}. Your edit is kept.`, "bad");
    }
    this.#refresh();
  }

  /** Someone else applied first. @param {Open} open
   * @param {import("./admin.js").StoredGraph | null} stored Null if they removed the graph. */
  async #settle(open, stored) {
    const { file } = open;
    const [mine, theirs] = [this.#model.document(), stored?.document ?? EMPTY];
    const both = combine(file.base, mine, theirs);
    const choice = await askAboutConflict({
      name: file.name,
      theirs: describeChanges(file.base, theirs),
      mine: describeChanges(file.base, mine),
      clashes: both.clashes,
    });
    if (open !== this.#open) return;
    if (choice === "mine") await this.#apply(stored?.revision ?? null);
    else if (choice === "theirs") {
      file.restart(stored);
      notice("This is their version. Undo brings yours back.");
    } else if (choice === "both") {
      file.restart(stored, both.document);
      notice("This has both sets of changes. Look it over, then apply it.");
    }
  }

  async #discard() {
    const open = this.#open;
    if (!open) return;
    const { file, game } = open;
    const stored = game.graphs.some(({ name }) => name === file.name) ? await file.fetch() : null;
    if (open !== this.#open) return;
    file.restart(stored);
    this.#view.focus();
    notice("The draft is discarded. Undo brings it back.");
  }

  async #export() {
    if (!this.#open) return;
    const { file } = this.#open;
    const { yaml } = await file.check();
    const href = URL.createObjectURL(new Blob([yaml], { type: "application/yaml" }));
    make("a", { href, download: `${file.name}.yaml` }).click();
    URL.revokeObjectURL(href);
  }

  async #import() {
    const [open, chosen] = [this.#open, inputById("file").files?.[0]];
    inputById("file").value = ""; // So that the same file can be chosen again.
    if (!open || !chosen) return;
    const yaml = await chosen.text();
    const { document, problems } = await open.file.parse(yaml);
    if (open !== this.#open) return;
    if (!document) {
      const [{ line, message }] = problems;
      throw new Error(
        `nothing was imported. ${chosen.name}${line ? `, line ${line}` : ""}: ${message}`,
      );
    }
    open.file.import(yaml, document);
    this.#view.fit();
    notice(`Imported ${chosen.name} as a draft.`);
  }
}
