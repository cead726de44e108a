// Web Workers that take one job each, so that a job which is no longer wanted need never start.

/**
 * @typedef {object} Task
 * @property {unknown} job
 * @property {AbortSignal | undefined} signal
 * @property {(result: any) => void} resolve
 * @property {(error: unknown) => void} reject
 */

export class WorkerPool {
  /** @type {Task[]} */
  #waiting = [];
  /** @type {Worker[]} */
  #idle = [];
  /** @type {Map<Worker, Task>} */
  #busy = new Map();
  #spawn;
  #size;

  /**
   * @param {() => Worker} spawn Its workers answer each job with `{result}` or `{error}`.
   * @param {number} size The most workers. They start as they are needed.
   */
  constructor(spawn, size) {
    this.#spawn = spawn;
    this.#size = size;
  }

  /**
   * @param {unknown} job
   * @param {AbortSignal} [signal] If it is aborted before the job's turn, the promise rejects.
   * @returns {Promise<any>}
   */
  run(job, signal) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ job, signal, resolve, reject });
      this.#dispatch();
    });
  }

  /** Ends the workers. Unfinished jobs never settle. */
  dispose() {
    for (const worker of [...this.#idle.splice(0), ...this.#busy.keys()]) worker.terminate();
    this.#busy.clear();
    this.#waiting = [];
  }

  #dispatch() {
    while (this.#busy.size < this.#size) {
      const task = this.#waiting.shift();
      if (!task) return;
      try {
        task.signal?.throwIfAborted();
        const worker = this.#idle.pop() ?? this.#start();
        worker.postMessage(task.job);
        this.#busy.set(worker, task);
      } catch (error) {
        task.reject(error);
      }
    }
  }

  #start() {
    const worker = this.#spawn();
    worker.onmessage = ({ data }) => {
      this.#idle.push(worker);
      this.#finish(worker, data);
    };
    // Its script did not load, or it crashed. The next job gets a new one.
    worker.onerror = (event) => {
      worker.terminate();
      this.#idle = this.#idle.filter((other) => other !== worker);
      this.#finish(worker, { error: `the worker failed: ${event.message ?? "it did not load"}` });
    };
    return worker;
  }

  /**
   * @param {Worker} worker
   * @param {{result?: unknown, error?: string}} answer
   */
  #finish(worker, { result, error }) {
    const task = this.#busy.get(worker);
    this.#busy.delete(worker);
    if (error === undefined) task?.resolve(result);
    else task?.reject(new Error(error));
    this.#dispatch();
  }
}
