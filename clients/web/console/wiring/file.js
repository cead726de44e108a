// The graph file that is open: the version its edit began from, its draft, and its trips to the
// gateway. It loads the model, and is told when the model has changed.
import { failedWith } from "../common/admin.js";
import { dropDraft, readDraft, writeDraft } from "./drafts.js";

/** @typedef {import("./model/types.js").GraphDocument} GraphDocument */
/** @typedef {import("./admin.js").StoredGraph} StoredGraph */
/** @typedef {import("./admin.js").Checked} Checked */

/** @type {GraphDocument} */
export const EMPTY = { format: 1, nodes: [], wires: [], comments: [] };

export class GraphFile {
  /** Null until the graph is first applied. @type {string | null} */
  revision = null;
  base = EMPTY;
  edited = false;
  /** True once the gateway is known to have another version than the one edited. */
  outdated = false;
  /** False while there is an edit that the browser could not store. */
  kept = true;
  /** An imported file, whose `#` comments and layout are to replace the stored one's.
   * @type {string | undefined} */
  #imported;
  /** The graph before and after the last import, by which its undo and redo are recognised.
   * @type {{before: string, after: string, previous?: string, yaml: string} | undefined} */
  #lastImport;
  #baseText = "";
  #admin;
  #model;

  /** @param {import("../common/admin.js").Admin} admin @param {import("./model/model.js").GraphModel} model
   * @param {string} game @param {string} name */
  constructor(admin, model, game, name) {
    this.#admin = admin;
    this.#model = model;
    this.game = game;
    this.name = name;
  }

  /** @returns {Promise<StoredGraph>} */
  fetch() {
    return this.#admin.get("graph", { game: this.game, name: this.name });
  }

  /** Shows the draft if there is one. @param {StoredGraph | null} stored */
  open(stored) {
    const draft = readDraft(this.game, this.name);
    this.#start(draft ? { revision: draft.revision, document: draft.base } : stored, false);
    if (draft) {
      this.#imported = draft.yaml;
      this.#model.load(draft.document);
    }
    this.noteChange();
  }

  /** Moves an unedited graph on to a newer version. The history goes, since undoing into it would
   * quietly take back someone else's work. @param {StoredGraph} stored */
  advance(stored) {
    this.#start(stored, false);
    this.noteChange();
  }

  /** Starts again from a stored version. Undo brings back what was shown.
   * @param {{revision: string | null, document: GraphDocument} | null} stored
   * @param {GraphDocument} [edit] Shown on top of it. */
  restart(stored, edit) {
    const imported = edit && this.#imported;
    this.#start(stored, true);
    this.#imported = imported;
    if (edit) this.#model.load(edit, { undoable: true });
    this.noteChange();
  }

  /** @param {{revision: string | null, document: GraphDocument} | null} stored
   * @param {boolean} undoable */
  #start(stored, undoable) {
    this.#baseText = "";
    this.#model.load(stored?.document ?? EMPTY, { undoable });
    this.#rebase(stored?.revision ?? null, this.#model.document());
  }

  /** @param {string | null} revision @param {GraphDocument} base */
  #rebase(revision, base) {
    this.revision = revision;
    this.base = base;
    this.#baseText = JSON.stringify(base);
    this.#imported = this.#lastImport = undefined;
    this.outdated = false;
  }

  noteChange() {
    if (!this.#baseText) return; // The version to compare with is being loaded.
    const { game, name, revision, base } = this;
    const document = this.#model.document();
    const text = JSON.stringify(document);
    if (text === this.#lastImport?.after) this.#imported = this.#lastImport.yaml;
    else if (text === this.#lastImport?.before) this.#imported = this.#lastImport.previous;
    this.edited = this.#imported !== undefined || text !== this.#baseText;
    if (!this.edited) dropDraft(game, name);
    this.kept =
      !this.edited || writeDraft(game, name, { revision, base, document, yaml: this.#imported });
  }

  /** @param {string} route @param {object} body */
  #post(route, body) {
    return this.#admin.post(route, { game: this.game, name: this.name }, body);
  }

  /** The graph as YAML, and its problems. @returns {Promise<Checked>} */
  check() {
    return this.#post("graph/check", { document: this.#model.document(), yaml: this.#imported });
  }

  /** Reads YAML, and changes nothing. @param {string} yaml @returns {Promise<Checked>} */
  parse(yaml) {
    return this.#post("graph/check", { yaml });
  }

  /** @param {string} yaml @param {GraphDocument} document What `parse` made of it. */
  import(yaml, document) {
    const [before, previous] = [JSON.stringify(this.#model.document()), this.#imported];
    this.#model.load(document, { undoable: true });
    this.#lastImport = { before, after: JSON.stringify(this.#model.document()), previous, yaml };
    this.noteChange();
  }

  /**
   * Publishes the graph, unless the stored one is no longer of this revision.
   * @returns {Promise<{stored: StoredGraph | null} | undefined>} What is in the way, if anything.
   */
  async apply(revision = this.revision) {
    const document = this.#model.document();
    try {
      const answer = await this.#post("graph", { revision, document, yaml: this.#imported });
      this.#rebase(answer.revision, document);
    } catch (error) {
      if (!failedWith(error, 409) || error.details.code !== "stale") throw error;
      return { stored: error.details.graph };
    }
    this.noteChange();
  }
}
