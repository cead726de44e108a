// Draws parts. All that share a shape or a model are one draw call, whatever their colours.

import * as THREE from "../../three.js";
import { Instances } from "./instances.js";
import { makeShape } from "./shapes.js";

/**
 * @typedef {Pick<import("../loading/loader.js").Loader, "model" | "onProblem">} Models
 * @typedef {{geometry: THREE.BufferGeometry | null, broken: boolean,
 *   solid?: Instances, clear?: Instances}} Source
 */

const PLACEHOLDER = { shape: "box" };
const PLACEHOLDER_COLOR = "#ff2fd0";
const STAND = new THREE.Matrix4().makeTranslation(0, 0.5, 0);
const scratch = new THREE.Matrix4();

// r111 scales a copy's normals like its corners, which is wrong unless all axes scale alike.
const UNSCALE_NORMAL = `
  mat3 axes = mat3(instanceMatrix);
  objectNormal /= vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));`;

/** @param {{vertexShader: string, fragmentShader: string}} shader */
function addTintAndGlow(shader) {
  const varyings = "varying vec2 vAlphaGlow;\n";
  shader.vertexShader =
    `attribute vec4 tint;\nattribute float glow;\n${varyings}${shader.vertexShader}`
      .replace(
        "#include <color_vertex>",
        "$&\nvColor *= tint.rgb; vAlphaGlow = vec2(tint.a, glow);",
      )
      .replace("#include <beginnormal_vertex>", `$&${UNSCALE_NORMAL}`);
  shader.fragmentShader = `${varyings}${shader.fragmentShader}`.replace(
    "#include <tonemapping_fragment>",
    `gl_FragColor = vec4(mix(gl_FragColor.rgb, vColor * 1.3, vAlphaGlow.y), vAlphaGlow.x);\n$&`,
  );
}

/** @param {boolean} transparent */
function makeMaterial(transparent) {
  const material = new THREE.MeshLambertMaterial({
    vertexColors: THREE.VertexColors,
    transparent,
    depthWrite: !transparent,
  });
  material.onBeforeCompile = addTintAndGlow;
  return material;
}

export class Painter {
  #parent;
  #models;
  #assetsUrl;
  #disposed = false;
  #materials = { solid: makeMaterial(false), clear: makeMaterial(true) };
  /** @type {Map<string, Source>} */
  #shapes = new Map();
  /** @type {Map<string, Source>} */
  #loaded = new Map();
  /** @type {Instances[]} */
  #batches = [];
  /** @type {Map<string, THREE.Color>} */
  #colors = new Map();

  /**
   * @param {THREE.Object3D} parent
   * @param {Models} models
   * @param {string} assetsUrl
   */
  constructor(parent, models, assetsUrl) {
    this.#parent = parent;
    this.#models = models;
    this.#assetsUrl = assetsUrl.replace(/\/?$/, "/");
  }

  /**
   * Starts to load a model, unless that has been done.
   * @param {string} path
   */
  load(path) {
    let source = this.#loaded.get(path);
    if (!source) {
      /** @type {Source} */
      const fresh = { geometry: null, broken: false };
      this.#models.model(this.#assetsUrl + path.split("/").map(encodeURIComponent).join("/")).then(
        (geometry) => Object.assign(fresh, { geometry }),
        (error) => {
          fresh.broken = true;
          if (!this.#disposed) this.#models.onProblem(error.message);
        },
      );
      this.#loaded.set(path, fresh);
      source = fresh;
    }
    return source;
  }

  /**
   * Draws for one frame. A model that is on its way is left out, and a broken one is a pink box.
   * @param {{shape?: string, model?: string}} part
   * @param {THREE.Matrix4} matrix
   * @param {string} color
   * @param {number} opacity
   * @param {number} glow
   */
  draw(part, matrix, color, opacity, glow) {
    const source = part.model ? this.load(part.model) : this.#shape(part.shape ?? "box");
    if (source.broken) {
      // The part's size suits the model's units, which could make the box a speck or a mountain.
      scratch.extractRotation(matrix).copyPosition(matrix).multiply(STAND);
      this.draw(PLACEHOLDER, scratch, PLACEHOLDER_COLOR, 1, 0.4);
    } else if (source.geometry) {
      const kind = opacity < 1 ? "clear" : "solid";
      source[kind] ??= this.#batch(source.geometry, this.#materials[kind]);
      const { r, g, b } = this.#color(color);
      source[kind].add(matrix, [r, g, b, opacity, glow]);
    }
  }

  /** Ends a frame. */
  flush() {
    for (const batch of this.#batches) batch.flush();
  }

  dispose() {
    this.#disposed = true;
    for (const batch of this.#batches) batch.dispose();
    for (const material of Object.values(this.#materials)) material.dispose();
  }

  /** @param {string} name */
  #shape(name) {
    const source = this.#shapes.get(name) ?? { geometry: makeShape(name), broken: false };
    this.#shapes.set(name, source);
    return source;
  }

  /**
   * @param {THREE.BufferGeometry} geometry
   * @param {THREE.Material} material
   */
  #batch(geometry, material) {
    const batch = new Instances(this.#parent, geometry, material, { tint: 4, glow: 1 });
    this.#batches.push(batch);
    return batch;
  }

  /** @param {string} text */
  #color(text) {
    let color = this.#colors.get(text);
    if (!color) {
      // A property may run through any number of colours.
      if (this.#colors.size === 1024) this.#colors.clear();
      color = new THREE.Color(text);
      this.#colors.set(text, color);
    }
    return color;
  }
}
