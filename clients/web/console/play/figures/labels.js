// Text over entities. It is painted on a canvas, so nothing in it is ever taken for markup.

import * as THREE from "../../three.js";

const LABELS_MAX = 48; // the nearest are drawn
const LETTERS_MAX = 40;
const HEIGHT = 22; // pixels on the screen
const CANVAS_HEIGHT = 44;
const FONT = "600 27px system-ui, sans-serif";
const MARGIN = 14;

const letters = new Intl.Segmenter();

/** @param {string} text */
export function shorten(text) {
  const all = Array.from(letters.segment(text), ({ segment }) => segment);
  return all.length > LETTERS_MAX ? `${all.slice(0, LETTERS_MAX - 1).join("")}…` : text;
}

/** @param {string} text */
function paint(text) {
  const canvas = document.createElement("canvas");
  // A canvas in main memory uploads without a wait for the GPU.
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  pen.font = FONT;
  canvas.width = Math.ceil(pen.measureText(text).width) + 2 * MARGIN;
  canvas.height = CANVAS_HEIGHT;
  pen.fillStyle = "#121820a8";
  pen.roundRect(1, 1, canvas.width - 2, CANVAS_HEIGHT - 2, MARGIN);
  pen.fill();
  // Resizing has reset the font.
  Object.assign(pen, { font: FONT, fillStyle: "#ffffff", textBaseline: "middle" });
  pen.fillText(text, MARGIN, CANVAS_HEIGHT / 2 + 1);

  const map = new THREE.CanvasTexture(canvas);
  Object.assign(map, { minFilter: THREE.LinearFilter, generateMipmaps: false });
  return new THREE.SpriteMaterial({
    map,
    sizeAttenuation: false,
    depthTest: false,
    depthWrite: false,
    fog: false,
  });
}

export class Labels {
  #parent;
  /** @type {{text: string, at: THREE.Vector3, distance: number}[]} */
  #wanted = [];
  /** @type {THREE.Sprite[]} */
  #sprites = [];
  /** @type {Map<string, THREE.SpriteMaterial>} Of the texts that are on screen. */
  #materials = new Map();

  /** @param {THREE.Object3D} parent */
  constructor(parent) {
    this.#parent = parent;
  }

  /** The texts that the last frame showed. */
  get texts() {
    return [...this.#materials.keys()];
  }

  /**
   * Draws for one frame.
   * @param {THREE.Vector3} at
   * @param {string} text
   * @param {number} distance From the camera.
   */
  draw(at, text, distance) {
    this.#wanted.push({ text, at: at.clone(), distance });
  }

  /**
   * Ends a frame.
   * @param {THREE.Camera} camera
   * @param {number} screenHeight In CSS pixels.
   */
  flush(camera, screenHeight) {
    const shown = this.#wanted.sort((a, b) => a.distance - b.distance).slice(0, LABELS_MAX);
    const height = (2 * HEIGHT) / Math.max(1, screenHeight) / camera.projectionMatrix.elements[5];
    const old = this.#materials;
    this.#materials = new Map();
    this.#wanted = [];
    shown.forEach(({ text, at }, index) => {
      const material = this.#materials.get(text) ?? old.get(text) ?? paint(shorten(text));
      this.#materials.set(text, material);
      old.delete(text);
      const sprite = this.#sprites[index] ?? this.#addSprite(material);
      sprite.material = material;
      sprite.position.copy(at);
      sprite.scale.set((height * material.map.image.width) / CANVAS_HEIGHT, height, 1);
    });
    for (const sprite of this.#sprites.splice(shown.length)) this.#parent.remove(sprite);
    free(old);
  }

  dispose() {
    for (const sprite of this.#sprites.splice(0)) this.#parent.remove(sprite);
    free(this.#materials);
  }

  /** @param {THREE.SpriteMaterial} material */
  #addSprite(material) {
    const sprite = new THREE.Sprite(material);
    sprite.center.set(0.5, -0.35); // clear of a bar at the same height
    sprite.frustumCulled = false;
    sprite.renderOrder = 1;
    this.#sprites.push(sprite);
    this.#parent.add(sprite);
    return sprite;
  }
}

/** @param {Map<string, THREE.SpriteMaterial>} materials */
function free(materials) {
  for (const material of materials.values()) {
    material.map.dispose();
    material.dispose();
  }
  materials.clear();
}
