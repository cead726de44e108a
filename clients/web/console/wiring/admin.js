// The admin API, as far as the editor needs it. docs/admin.md describes the routes.

/** @typedef {import("./model/types.js").GraphDocument} GraphDocument */
/** @typedef {import("./model/types.js").Problem & {file?: string, line?: number | null}} Problem */
/** @typedef {{revision: string, yaml: string, document: GraphDocument}} StoredGraph */
/** @typedef {{yaml: string, document: GraphDocument | null, problems: Problem[]}} Checked */
/** @typedef {{id: string, name: string, kind: string, players: number, state: string}} Room */
/** @typedef {import("./model/types.js").Port} Port */
/**
 * @typedef {object} Game
 * @property {string} pack
 * @property {{name: string, revision: string, used_by: {kinds: string[], prefabs: string[],
 *   graphs: string[]}, edited: boolean,
 *   inputs: Port[], outputs: Port[]}[]} graphs
 * @property {{name: string, tags: string[], inputs: Port[], outputs: Port[],
 *   properties: {name: string, type: string}[]}[]} prefabs
 * @property {{name: string, graph: string | null, objects: {name: string, prefab: string}[]}[]} kinds
 * @property {string[]} events
 */

const TIMEOUT_MS = 20000;

export class AdminError extends Error {
  /** @param {number} status 0 if nothing answered. @param {string} message
   * @param {any} [details] The answer's `error`. */
  constructor(status, message, details = {}) {
    super(message);
    this.status = status;
    this.details = details;
  }
}

/** @param {unknown} error @param {number} status @returns {error is AdminError} */
export function failedWith(error, status) {
  return error instanceof AdminError && error.status === status;
}

export class Admin {
  token = "";
  /** Called when the gateway refuses the token. */
  onUnauthorized = () => {};

  /** @param {string} route @param {Record<string, string>} [query] */
  get(route, query = {}) {
    return this.#ask("GET", route, query);
  }

  /** @param {string} route @param {Record<string, string>} query @param {unknown} body */
  post(route, query, body) {
    return this.#ask("POST", route, query, JSON.stringify(body));
  }

  /** @param {string} method @param {string} route @param {Record<string, string>} query
   * @param {string} [body] @returns {Promise<any>} */
  async #ask(method, route, query, body) {
    const url = new URL(`../../admin/v1/${route}`, location.href);
    url.search = Object.entries(query)
      .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
      .join("&");
    const response = await fetch(url, {
      method,
      body,
      headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new AdminError(0, "the gateway does not answer");
    });
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    if (response.status === 401) this.onUnauthorized();
    const message = answer?.error?.message ?? `the gateway answered with status ${response.status}`;
    throw new AdminError(response.status, message, answer?.error);
  }
}
