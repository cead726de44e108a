// A Web Worker's script: runs jobs, and hands their arrays over without copying them.

import { runJob } from "./jobs.js";

/**
 * @param {unknown} value
 * @returns {ArrayBuffer[]}
 */
function buffersIn(value) {
  if (ArrayBuffer.isView(value)) return [/** @type {ArrayBuffer} */ (value.buffer)];
  return value && typeof value === "object" ? Object.values(value).flatMap(buffersIn) : [];
}

self.onmessage = async ({ data }) => {
  try {
    const result = await runJob(data);
    self.postMessage({ result }, { transfer: [...new Set(buffersIn(result))] });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
