// One draw call for any number of copies of a geometry, listed afresh in each frame.

import * as THREE from "../../three.js";

const FIRST_CAPACITY = 16;

export class Instances {
  #parent;
  #source;
  #material;
  #widths;
  #count = 0;
  #capacity = 0;
  /** @type {THREE.InstancedMesh} */
  #mesh;

  /**
   * @param {THREE.Object3D} parent
   * @param {THREE.BufferGeometry} source It is only read, so others may draw it too.
   * @param {THREE.Material} material
   * @param {Record<string, number>} widths The floats in each attribute that a copy has of its own.
   */
  constructor(parent, source, material, widths) {
    this.#parent = parent;
    this.#source = source;
    this.#material = material;
    this.#widths = Object.entries(widths);
    this.#mesh = this.#build(FIRST_CAPACITY);
  }

  /**
   * @param {THREE.Matrix4} matrix
   * @param {number[]} values Those of all attributes, in the order of `widths`.
   */
  add(matrix, values) {
    if (this.#count === this.#capacity) this.#grow();
    const { geometry, instanceMatrix } = this.#mesh;
    matrix.toArray(instanceMatrix.array, this.#count * 16);
    let next = 0;
    for (const [name, width] of this.#widths) {
      const { array } = geometry.attributes[name];
      for (let i = 0; i < width; i++) array[this.#count * width + i] = values[next++];
    }
    this.#count++;
  }

  /** Shows what was added since the last call, and nothing else. */
  flush() {
    const mesh = this.#mesh;
    mesh.count = this.#count;
    mesh.visible = this.#count > 0;
    mesh.instanceMatrix.needsUpdate = true;
    for (const [name] of this.#widths) mesh.geometry.attributes[name].needsUpdate = true;
    this.#count = 0;
  }

  dispose() {
    this.#parent.remove(this.#mesh);
    this.#mesh.geometry.dispose();
  }

  #grow() {
    const old = this.#mesh.geometry.attributes;
    this.dispose();
    this.#mesh = this.#build(this.#capacity * 2);
    const { attributes } = this.#mesh.geometry;
    attributes.matrices.array.set(old.matrices.array);
    for (const [name] of this.#widths) attributes[name].array.set(old[name].array);
  }

  /** @param {number} capacity */
  #build(capacity) {
    /** @param {number} width */
    const attribute = (width) =>
      new THREE.InstancedBufferAttribute(new Float32Array(capacity * width), width).setUsage(
        THREE.DynamicDrawUsage,
      );
    const geometry = new THREE.BufferGeometry();
    geometry.setIndex(this.#source.index);
    Object.assign(geometry.attributes, this.#source.attributes);
    for (const [name, width] of this.#widths) geometry.setAttribute(name, attribute(width));

    const mesh = new THREE.InstancedMesh(geometry, this.#material, capacity);
    // In r111 the matrices' buffer is freed only if the geometry holds it too.
    geometry.setAttribute("matrices", mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage));
    mesh.frustumCulled = false;
    mesh.visible = false;
    mesh.castShadow = mesh.receiveShadow = !this.#material.transparent;
    this.#parent.add(mesh);
    this.#capacity = capacity;
    return mesh;
  }
}
