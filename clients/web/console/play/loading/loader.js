// Builds meshes in Web Workers, and lets the main thread upload a few of them each frame.

import * as THREE from "../../three.js";
import { WorkerPool } from "./pool.js";
import { UploadQueue } from "./uploads.js";

/** @typedef {import("./jobs.js").Job} Job */
/** @typedef {Pick<WorkerPool, "run" | "dispose">} Runner */

/**
 * Wraps a worker's arrays. It reads none of them, so it takes the same time for any mesh.
 * @param {import("./mesh.js").Mesh} mesh
 */
export function toGeometry({ positions, normals, colors, indices, bounds }) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
  geometry.setAttribute("normal", new THREE.BufferAttribute(normals, 3));
  geometry.setAttribute("color", new THREE.BufferAttribute(colors, 3));
  geometry.setIndex(new THREE.BufferAttribute(indices, 1));
  geometry.boundingBox = new THREE.Box3().setFromArray([...bounds.min, ...bounds.max]);
  geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new THREE.Sphere());
  return geometry;
}

/** @returns {Runner} */
function workerPool() {
  const spawn = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  return new WorkerPool(spawn, navigator.hardwareConcurrency > 4 ? 2 : 1);
}

export class Loader {
  /** @type {Map<string, Promise<any>>} */
  #models = new Map();
  #uploads;
  #terrainWorkers;
  #modelWorkers;

  /**
   * @param {object} [options]
   * @param {number} [options.uploadsPerFrame]
   * @param {(message: string) => void} [options.onProblem] Hears of faults that reject no promise.
   * @param {() => Runner} [options.runner] Makes what runs the jobs, in place of Web Workers.
   */
  constructor({ uploadsPerFrame = 1, onProblem = console.warn, runner = workerPool } = {}) {
    this.onProblem = onProblem;
    this.#uploads = new UploadQueue(uploadsPerFrame);
    // Apart, so that the ground never waits behind a large model.
    this.#terrainWorkers = runner();
    this.#modelWorkers = runner();
  }

  /** Call it once a frame, before drawing. */
  frame() {
    this.#uploads.frame();
  }

  /**
   * @param {Job} job
   * @param {AbortSignal} [signal] Aborting it rejects the promise, and drops the job or its result.
   */
  async build(job, signal) {
    const workers = job.type === "model" ? this.#modelWorkers : this.#terrainWorkers;
    const result = await workers.run(job, signal);
    signal?.throwIfAborted();
    return result;
  }

  /**
   * Calls `upload` in a coming frame, unless `signal` is aborted by then.
   * @param {() => void} upload
   * @param {AbortSignal} [signal]
   */
  upload(upload, signal) {
    this.#uploads.add(upload, signal);
  }

  /**
   * An OBJ model as a BufferGeometry with vertex colours. Callers share it, and must not change it.
   * Rejects with the file's name and the cause.
   * @param {string | URL} url
   * @returns {Promise<any>}
   */
  model(url) {
    const { href } = new URL(url, location.href);
    let model = this.#models.get(href);
    if (!model) {
      model = this.build({ type: "model", url: href }).then(({ mesh, problems }) => {
        for (const problem of problems) this.onProblem(problem);
        return new Promise((resolve) => this.upload(() => resolve(toGeometry(mesh))));
      });
      this.#models.set(href, model);
      // A failure may be the network's, so the next caller tries again.
      model.catch(() => this.#models.delete(href));
    }
    return model;
  }

  /**
   * Lets go of the models from elsewhere, such as those of a pack's earlier versions.
   * @param {string} folder A whole URL.
   */
  keepOnly(folder) {
    for (const href of this.#models.keys()) if (!href.startsWith(folder)) this.#models.delete(href);
  }

  /** Ends the workers, and frees the models. */
  dispose() {
    this.#terrainWorkers.dispose();
    this.#modelWorkers.dispose();
    for (const model of this.#models.values()) {
      model.then(
        (geometry) => geometry.dispose(),
        () => {},
      );
    }
    this.#models.clear();
  }
}
