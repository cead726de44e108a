// The browser's half of the `loading` benchmark. It is served with the console at the same depth
// as in the checkout.

import { runJob } from "../../../clients/web/console/play/loading/jobs.js";
import { Loader } from "../../../clients/web/console/play/loading/loader.js";
import { Stage } from "../../../clients/web/console/play/scene/stage.js";
import { Land } from "../../../clients/web/console/play/terrain/land.js";
import * as THREE from "../../../clients/web/console/three.js";

/** @typedef {{x: number, z: number, data: Uint8Array}} Chunk */

/** @param {any[]} chunks @param {object} terrain */
function roomWith(chunks, terrain) {
  return {
    schema: { terrain },
    terrain: { window: chunks, chunks: new Set(chunks), put() {} },
    on: () => () => {},
  };
}

/** Runs each job in a task of its own, which is the kindest way to use the main thread. */
function onMainThread() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return {
    /** @param {any} job */
    run(job) {
      last = last.then(() => new Promise((wake) => setTimeout(wake, 20))).then(() => runJob(job));
      return last;
    },
    dispose() {},
  };
}

/**
 * Loads into a new scene, while a timer that asks for a turn every millisecond records its longest
 * wait. Frames run as in the Play page, with uploads to WebGL, but nothing is rasterised.
 * @param {{workers: boolean, terrain: object, window: Chunk[], model: string | null}} trial
 */
export async function measure({ workers, terrain, window, model }) {
  const stage = new Stage(
    /** @type {HTMLCanvasElement} */ (document.querySelector("canvas")),
    "low",
  );
  stage.camera.position.set(0, 200, 0);
  stage.camera.lookAt(0, 0, 0);
  stage.renderer.renderBufferDirect = () => {};
  const gl = stage.renderer.getContext();
  const bufferData = gl.bufferData.bind(gl);
  let uploaded = 0;
  /** @type {(target: number, data: Float32Array, usage: number) => void} */
  gl.bufferData = (target, data, usage) => {
    uploaded += data.byteLength;
    bufferData(target, data, usage);
  };
  stage.render();

  const chunks = await Promise.all(
    window.map(async ({ x, z }) => {
      const response = await fetch(`/chunk_${x}_${z}`);
      return { x, z, data: new Uint8Array(await response.arrayBuffer()) };
    }),
  );
  /** @type {string[]} */
  const problems = [];
  const onProblem = (/** @type {string} */ problem) => problems.push(problem);
  const loader = new Loader({ onProblem, runner: workers ? undefined : onMainThread });

  const start = performance.now();
  let stall = 0;
  let turn = start;
  const beat = () => {
    stall = Math.max(stall, performance.now() - turn);
    turn = performance.now();
  };
  const timer = setInterval(beat, 1);

  const land = new Land(stage, loader, roomWith(chunks, terrain), {}, "/");
  let triangles = 0;
  if (model) {
    loader.model(model).then(
      (geometry) => {
        const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial());
        mesh.frustumCulled = false;
        stage.scene.add(mesh);
        triangles = geometry.index.count / 3;
      },
      (error) => onProblem(error.message),
    );
  }
  while (problems.length === 0 && (land.stats.pending > 0 || (model && triangles === 0))) {
    await new Promise(requestAnimationFrame);
    loader.frame();
    land.frame();
    stage.render();
  }
  beat();
  clearInterval(timer);
  if (problems.length > 0) throw new Error(problems.join("; "));
  return { stall, total: turn - start, chunks: land.stats.loaded, triangles, uploaded };
}
