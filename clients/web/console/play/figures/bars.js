// Health bars: all in one draw call, facing the camera, and never too thin to read.

import * as THREE from "../../three.js";
import { Instances } from "./instances.js";

const vertexShader = `
  attribute vec2 bar; // fullness, and width in metres
  varying vec2 vPoint; // from the middle, in heights of the bar
  varying vec2 vBar; // fullness, and half the width in heights
  void main() {
    vec4 middle = modelViewMatrix * instanceMatrix[3];
    float height = max(0.14 * sqrt(bar.y), -middle.z * 0.0055 * sqrt(bar.y));
    vec2 corner = position.xy * vec2(max(bar.y, height * 4.0), height);
    vPoint = corner / height;
    vBar = vec2(bar.x, max(bar.y / height, 4.0) * 0.5);
    gl_Position = projectionMatrix * (middle + vec4(corner, 0.0, 0.0));
  }`;

const fragmentShader = `
  varying vec2 vPoint;
  varying vec2 vBar;
  void main() {
    float inner = vBar.y - 0.2;
    bool filled = abs(vPoint.y) < 0.3 && vPoint.x > -inner && vPoint.x < inner * (2.0 * vBar.x - 1.0);
    vec3 color = mix(vec3(0.93, 0.25, 0.2), vec3(0.98, 0.8, 0.2), smoothstep(0.2, 0.45, vBar.x));
    color = mix(color, vec3(0.45, 0.93, 0.4), smoothstep(0.5, 0.75, vBar.x));
    gl_FragColor = filled ? vec4(color, 1.0) : vec4(0.07, 0.09, 0.12, 0.75);
  }`;

const matrix = new THREE.Matrix4();

export class Bars {
  #material = new THREE.ShaderMaterial({
    vertexShader,
    fragmentShader,
    transparent: true,
    depthWrite: false,
  });
  #instances;

  /** @param {THREE.Object3D} parent */
  constructor(parent) {
    const square = new THREE.PlaneBufferGeometry(1, 1);
    this.#instances = new Instances(parent, square, this.#material, { bar: 2 });
  }

  /**
   * Draws for one frame.
   * @param {THREE.Vector3} at
   * @param {number} fullness From 0 to 1.
   * @param {number} width
   */
  draw(at, fullness, width) {
    this.#instances.add(matrix.setPosition(at), [fullness, width]);
  }

  /** Ends a frame. */
  flush() {
    this.#instances.flush();
  }

  dispose() {
    this.#instances.dispose();
    this.#material.dispose();
  }
}
