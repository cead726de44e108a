// The work that is kept off the main thread. Nothing here may use three.js or the DOM.

import { decodeChunk } from "../../../sdk/chunk.js";
import { buildChunk } from "../terrain/chunk-mesh.js";
import { buildDetail } from "../terrain/detail.js";
import { loadModel } from "./model.js";

/**
 * @typedef {{type: "chunk", data: Uint8Array, colors: number[], spacing: number}
 *   | {type: "detail"}
 *   | {type: "model", url: string}} Job
 */

/** @param {Job} job */
export async function runJob(job) {
  switch (job.type) {
    case "chunk": {
      const decoded = await decodeChunk(job.data);
      return { decoded, mesh: buildChunk(decoded, job.colors, job.spacing) };
    }
    case "detail":
      return buildDetail();
    case "model":
      return loadModel(job.url);
  }
}
