// Requests to the admin API. docs/admin.md describes the routes.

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

  /** Posts a file's bytes as they are. @param {string} route @param {Blob} file */
  upload(route, file) {
    return this.#ask("POST", route, {}, file);
  }

  /** @param {string} method @param {string} route @param {Record<string, string>} query
   * @param {string | Blob} [body] @returns {Promise<any>} */
  async #ask(method, route, query, body) {
    const url = new URL(`../../admin/v1/${route}`, location.href);
    url.search = Object.entries(query)
      .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
      .join("&");
    const type = body instanceof Blob ? "application/octet-stream" : "application/json";
    const response = await fetch(url, {
      method,
      body,
      headers: { Authorization: `Bearer ${this.token}`, "Content-Type": type },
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
