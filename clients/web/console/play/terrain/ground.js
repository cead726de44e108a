// The ground's material. Green vertex colours are textured as grass, and others as soil and stone.

import * as THREE from "../../three.js";
import { GROUNDLIGHT, glsl, SKYLIGHT, SUN, SUNLIGHT } from "../scene/air.js";
import { ORIGIN_STEP_M } from "../scene/stage.js";
import { DETAIL_SIDE } from "./detail.js";

const SHARED = `
  varying vec3 vPaint, vUp;
  varying vec2 vPlace;

  vec3 light(vec3 normal, float sunny) {
    return mix(${glsl(GROUNDLIGHT)}, ${glsl(SKYLIGHT)}, 0.5 + 0.5 * normal.y)
      + ${glsl(SUNLIGHT)} * max(dot(normal, ${glsl(SUN)}), 0.0) * sunny;
  }`;

// vPlace counts in steps of the origin, and is only ever multiplied by whole numbers. So it stays
// small however far the player goes, and the texture does not move when the origin does.
const VERTEX = `
  #include <fog_pars_vertex>
  #include <shadowmap_pars_vertex>
  ${SHARED}
  void main() {
    vec4 worldPosition = modelMatrix * vec4(position, 1.0);
    vec4 mvPosition = modelViewMatrix * vec4(position, 1.0);
    gl_Position = projectionMatrix * mvPosition;
    vPlace = worldPosition.xz / ${ORIGIN_STEP_M}.0;
    #ifdef FINE
      vPaint = color;
      vUp = normal;
    #else
      vPaint = color * light(normal, 1.0);
    #endif
    #include <shadowmap_vertex>
    #include <fog_vertex>
  }`;

const FRAGMENT = `
  #include <common>
  #include <packing>
  #include <bsdfs>
  #include <lights_pars_begin>
  #include <fog_pars_fragment>
  #include <shadowmap_pars_fragment>
  #include <shadowmask_pars_fragment>
  uniform sampler2D detail;
  ${SHARED}

  // The tile turned, and repeated length(a, b) times in a step, which hides its repetition.
  vec4 layer(float a, float b) {
    vec4 texel = 2.0 * texture2D(detail, mat2(a, b, -b, a) * vPlace) - 1.0;
    return vec4(texel.xy * mat2(a, b, -b, a) / length(vec2(a, b)), texel.zw);
  }

  void main() {
    vec4 middle = layer(11.0, 5.0);
    #ifdef FINE
      vec4 broad = layer(2.0, -1.0);
      vec4 close = layer(47.0, -26.0);
      float ragged = 0.05 * middle.z + 0.03 * close.z;
      float grassy = smoothstep(-0.03, 0.03, vPaint.g - max(vPaint.r, vPaint.b) + ragged);

      float dry = 0.75 * broad.w + 0.45 * middle.w + 0.12 * close.w;
      vec3 grass = vPaint * (vec3(1.06, 1.0, 0.96) + dry * vec3(0.36, 0.17, 0.02));
      grass *= 1.0 + (0.13 * close.z + 0.05 * middle.z) * vec3(1.2, 1.0, 0.7);
      float bloom = smoothstep(0.62, 0.72, close.z) * smoothstep(0.1, 0.4, middle.w);
      grass = mix(grass, vec3(0.93, 0.9, 0.62), 0.8 * bloom);

      vec3 soil = vPaint * (1.0 + 0.14 * middle.w + 0.1 * middle.z + 0.08 * close.z);
      soil *= 1.0 + 0.25 * smoothstep(0.4, 0.5, close.z);

      vec2 slope = mix(0.42 * middle.xy + 0.3 * close.xy, 0.1 * middle.xy + 0.22 * close.xy, grassy);
      vec3 normal = normalize(normalize(vUp) + vec3(slope.x, 0.0, slope.y));
      gl_FragColor = vec4(mix(soil, grass, grassy) * light(normal, getShadowMask()), 1.0);
    #else
      gl_FragColor = vec4(vPaint * (1.0 + middle.w * vec3(0.2, 0.11, 0.03) + 0.1 * middle.z), 1.0);
    #endif
    #include <fog_fragment>
  }`;

/**
 * @param {Uint8Array} texels
 * @param {number} side
 */
function tile(texels, side) {
  const texture = new THREE.DataTexture(texels, side, side, THREE.RGBAFormat);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.generateMipmaps = true;
  return texture;
}

export class Ground {
  material = new THREE.ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    uniforms: THREE.UniformsUtils.merge([THREE.UniformsLib.lights, THREE.UniformsLib.fog]),
    vertexColors: THREE.VertexColors,
    lights: true,
    fog: true,
  });
  #detail = { value: tile(new Uint8Array(4).fill(128), 1) };
  /** @type {boolean | undefined} */
  #fine;

  constructor() {
    this.material.uniforms.detail = this.#detail;
  }

  /** @param {Uint8Array} texels From `buildDetail`. Until then the ground is plain. */
  setDetail(texels) {
    this.#detail.value.dispose();
    this.#detail.value = tile(texels, DETAIL_SIDE);
    this.#filter();
  }

  /** @param {boolean} fine */
  setFine(fine) {
    if (fine === this.#fine) return;
    this.#fine = fine;
    this.material.defines = { FINE: fine };
    this.material.needsUpdate = true;
    this.#filter();
  }

  dispose() {
    this.#detail.value.dispose();
    this.material.dispose();
  }

  #filter() {
    const texture = this.#detail.value;
    texture.minFilter = this.#fine
      ? THREE.LinearMipmapLinearFilter
      : THREE.LinearMipmapNearestFilter;
    texture.anisotropy = this.#fine ? 8 : 1;
    texture.needsUpdate = true;
  }
}
