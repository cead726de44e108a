// The renderer, the camera and the light, round an origin that follows the player.

import * as THREE from "../../three.js";
import { aimFog, createSky, GROUNDLIGHT, HAZE, SKYLIGHT, SUN, SUNLIGHT } from "./air.js";
import { Pace } from "./pace.js";

/** The origin is always a multiple of this, and the ground's texture repeats within it. */
export const ORIGIN_STEP_M = 256;
const SHADOW_REACH_M = 60;
const SHADOW_TEXELS = 2048;
/** The low quality draws at most this many pixels, and the browser stretches them. */
const LOW_PIXELS = { software: 200_000, hardware: 1_000_000 };

/** @typedef {"low" | "high"} Quality */

/** Whether WebGL runs without a GPU. Anti-aliasing is chosen before the real context exists. */
function drawsInSoftware() {
  const gl = document.createElement("canvas").getContext("webgl");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const name = info ? gl?.getParameter(info.UNMASKED_RENDERER_WEBGL) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

export class Stage {
  /** Whatever is drawn, the camera included, sits at its place in the world minus this. */
  origin = { x: 0, z: 0 };
  /** What the latest `focus` was given. */
  focused = { x: 0, y: 0, z: 0 };
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(50, 1, 0.3, 3000);
  /** @type {Quality} */
  quality = "high";

  #sun = new THREE.DirectionalLight(SUNLIGHT, 1);
  #sunAxes = new THREE.Matrix4().lookAt(SUN, new THREE.Vector3(), new THREE.Vector3(0, 1, 0));
  #sky = createSky();
  #visible = [-1e4, -1e4, 1e4, 1e4];
  /** @type {Pace | null} */
  #pace = null;
  #size = "";
  #lowPixels;

  /**
   * Throws if the browser has no WebGL.
   * @param {HTMLCanvasElement} canvas Its size comes from CSS.
   * @param {string | null} [quality] "low" or "high". Otherwise the machine's speed decides.
   */
  constructor(canvas, quality = new URLSearchParams(location.search).get("quality")) {
    const software = drawsInSoftware();
    const low = quality === "low" || (software && quality !== "high");
    if (!low && quality !== "high") this.#pace = new Pace();
    this.#lowPixels = software ? LOW_PIXELS.software : LOW_PIXELS.hardware;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: !low, stencil: false });
    this.renderer.shadowMap.type = THREE.PCFShadowMap;

    const { shadow } = this.#sun;
    const reach = SHADOW_REACH_M;
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach });
    Object.assign(shadow.camera, { near: 0, far: 6 * reach });
    shadow.mapSize.set(SHADOW_TEXELS, SHADOW_TEXELS);
    shadow.bias = -0.0002;
    shadow.radius = 1.6;

    this.scene.fog = new THREE.Fog(HAZE, 1, 240);
    const ambient = new THREE.HemisphereLight(SKYLIGHT, GROUNDLIGHT, 1);
    this.scene.add(ambient, this.#sun, this.#sun.target, this.#sky);
    this.#setQuality(low ? "low" : "high");
    this.focus(0, 0, 0);
  }

  /**
   * Centres the shadows on a place in the world. It may move the origin, so call it before
   * placing anything in a frame.
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  focus(x, y, z) {
    const { origin } = this;
    Object.assign(this.focused, { x, y, z });
    if (Math.max(Math.abs(x - origin.x), Math.abs(z - origin.z)) > ORIGIN_STEP_M) {
      origin.x = Math.round(x / ORIGIN_STEP_M) * ORIGIN_STEP_M;
      origin.z = Math.round(z / ORIGIN_STEP_M) * ORIGIN_STEP_M;
    }
    // Shadows move by whole texels, or their edges would crawl. Counting those from the world's
    // origin keeps them still when ours moves.
    const texel = (2 * SHADOW_REACH_M) / SHADOW_TEXELS;
    const target = this.#sun.target.position.set(x, y, z);
    target.applyMatrix4(this.#sunAxes.transpose()).divideScalar(texel).round();
    target.multiplyScalar(texel).applyMatrix4(this.#sunAxes.transpose());
    target.x -= origin.x;
    target.z -= origin.z;
    this.#sun.position.copy(target).addScaledVector(SUN, 3 * SHADOW_REACH_M);
  }

  /**
   * Hides all that is outside a rectangle of the world in fog.
   * @param {number[]} box The least X and Z, then the greatest.
   * @param {number} band How far inside it the fog begins, in metres.
   */
  fogOutside(box, band) {
    this.#visible = box;
    this.scene.fog.near = band;
    this.scene.fog.far = Math.max(240, 6 * band);
    const far = Math.max(3000, 2 * (box[2] - box[0]));
    if (far > this.camera.far) {
      this.camera.far = 2 * far;
      this.camera.updateProjectionMatrix();
    }
  }

  render() {
    const now = performance.now();
    if (this.#pace?.tooSlow(now)) {
      this.#pace = null;
      this.#setQuality("low");
    }
    this.#fit();
    this.#sky.material.uniforms.seconds.value = now / 1000;
    this.camera.updateMatrixWorld();
    const { x, z } = this.origin;
    aimFog(
      this.camera,
      this.#visible.map((edge, at) => edge - (at % 2 ? z : x)),
    );
    this.renderer.render(this.scene, this.camera);
  }

  dispose() {
    this.#sky.geometry.dispose();
    this.#sky.material.dispose();
    this.#sun.shadow.map?.dispose();
    this.renderer.dispose();
  }

  /** @param {Quality} quality */
  #setQuality(quality) {
    const high = quality === "high";
    this.quality = quality;
    // A change in the lights that cast shadows makes three.js rebuild every lit material.
    this.renderer.shadowMap.enabled = this.#sun.castShadow = high;
    this.#sky.material.defines = { FINE: high };
    this.#sky.material.needsUpdate = true;
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.renderer.domElement;
    const size = `${width} ${height} ${devicePixelRatio} ${this.quality}`;
    if (size === this.#size || width === 0 || height === 0) return;
    this.#size = size;
    const scale =
      this.quality === "high"
        ? Math.min(devicePixelRatio, 2)
        : Math.min(1, Math.sqrt(this.#lowPixels / (width * height)));
    this.renderer.setSize(Math.ceil(width * scale), Math.ceil(height * scale), false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
  }
}
