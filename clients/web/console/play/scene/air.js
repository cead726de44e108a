// The light, the sky and the fog. Colours are as in CSS throughout: nothing is gamma-corrected.

import * as THREE from "../../three.js";

/** Towards the sun. */
export const SUN = new THREE.Vector3(-0.62, 0.62, 0.48).normalize();
export const SUNLIGHT = new THREE.Color(0.72, 0.59, 0.36);
export const SKYLIGHT = new THREE.Color(0.71, 0.76, 0.85);
export const GROUNDLIGHT = new THREE.Color(0.6, 0.58, 0.48);
export const HAZE = new THREE.Color(0.8, 0.87, 0.9);

/** @param {{toArray: () => number[]}} value A vector or a colour. */
export function glsl(value) {
  const numbers = value.toArray().map((number) => number.toFixed(4));
  return `vec3(${numbers.join(", ")})`;
}

const SKY_COLOR = `
  vec3 skyColor(vec3 ray) {
    float up = max(ray.y, 0.0);
    float glare = max(dot(ray, ${glsl(SUN)}), 0.0);
    vec3 color = mix(${glsl(HAZE)}, vec3(0.27, 0.53, 0.88), up / (up + 0.22) * 1.15);
    return mix(color, vec3(1.0, 0.94, 0.8), 0.6 * glare * glare * glare);
  }`;

// Every material shares these, since three.js does not clone a uniform that is a typed array.
const fogUniforms = {
  fogTurn: { value: new Float32Array(9) },
  fogBox: { value: new Float32Array(4) },
};

// The fog of three.js goes by depth, and would have to close in to the nearest that the window's
// edge ever comes. This one follows the edge itself, over a band `fogNear` wide, and ends in the
// colour of the sky behind it. A thin haze, half opaque at `fogFar`, gives depth to the rest.
for (const uniforms of [
  THREE.UniformsLib.fog,
  ...Object.values(THREE.ShaderLib).map((/** @type {any} */ shader) => shader.uniforms),
]) {
  if (uniforms.fogColor) Object.assign(uniforms, fogUniforms);
}
Object.assign(THREE.ShaderChunk, {
  fog_pars_vertex: `
    #ifdef USE_FOG
      uniform mat3 fogTurn;
      varying vec3 fogRay;
    #endif`,
  fog_vertex: `
    #ifdef USE_FOG
      fogRay = fogTurn * mvPosition.xyz;
    #endif`,
  fog_pars_fragment: `
    #ifdef USE_FOG
      uniform float fogNear, fogFar;
      uniform vec4 fogBox;
      varying vec3 fogRay;
      ${SKY_COLOR}
    #endif`,
  fog_fragment: `
    #ifdef USE_FOG
      float fogRange = length(fogRay);
      vec2 fogInside = min(fogRay.xz - fogBox.xy, fogBox.zw - fogRay.xz);
      float fogEdge = smoothstep(0.0, 1.0, length(max(1.0 - fogInside / fogNear, 0.0)));
      float fogClear = (1.0 - fogEdge) / (1.0 + fogRange * fogRange / (fogFar * fogFar));
      gl_FragColor.rgb = mix(skyColor(fogRay / fogRange), gl_FragColor.rgb, fogClear);
    #endif`,
});

const turn = new THREE.Matrix3();

/**
 * @param {any} camera With its world matrix up to date.
 * @param {number[]} box The least X and Z that can be seen, then the greatest, in the scene.
 */
export function aimFog(camera, box) {
  const { x, z } = camera.position;
  turn.setFromMatrix4(camera.matrixWorld).toArray(fogUniforms.fogTurn.value);
  fogUniforms.fogBox.value.set([box[0] - x, box[1] - z, box[2] - x, box[3] - z]);
}

const SKY_VERTEX = `
  varying vec3 direction;
  void main() {
    direction = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
    gl_Position.z *= 0.999999;
  }`;

const SKY_FRAGMENT = `
  uniform float seconds;
  varying vec3 direction;
  ${SKY_COLOR}

  float hash(vec2 cell) {
    vec2 p = fract(cell * vec2(0.3183, 0.3679) + 0.17) * 23.0;
    return fract(p.x * p.y * (p.x + p.y));
  }

  float noise(vec2 p) {
    vec2 cell = floor(p), t = smoothstep(0.0, 1.0, p - cell), o = vec2(0.0, 1.0);
    return mix(mix(hash(cell), hash(cell + o.yx), t.x),
               mix(hash(cell + o.xy), hash(cell + o.yy), t.x), t.y);
  }

  float billows(vec2 p) {
    return 0.53 * noise(p) + 0.27 * noise(p * 2.1 + 7.0) + 0.13 * noise(p * 4.3 + 3.0)
      + 0.07 * noise(p * 9.1);
  }

  void main() {
    vec3 ray = normalize(direction);
    vec3 color = skyColor(ray);
    #ifdef FINE
      if (ray.y > 0.0) {
        vec2 p = 2.2 * ray.xz / (ray.y + 0.22) + vec2(0.012 * seconds, 4.0);
        float cloud = billows(p);
        float lit = clamp(0.7 + 3.0 * (cloud - billows(p + 0.2 * ${glsl(SUN)}.xz)), 0.0, 1.0);
        float cover = smoothstep(0.53, 0.7, cloud) * smoothstep(0.03, 0.2, ray.y);
        color = mix(color, mix(vec3(0.82, 0.86, 0.93), vec3(1.0, 0.99, 0.96), lit), 0.92 * cover);
        color += vec3(1.0, 0.9, 0.7) * smoothstep(0.997, 0.9995, dot(ray, ${glsl(SUN)}));
      }
      // Three ranges of far mountains, with their feet in the haze.
      if (ray.y > 0.0 && ray.y < 0.2) {
        for (float range = 0.0; range < 3.0; range++) {
          float crest = billows(normalize(ray.xz) * (3.6 - 0.6 * range) + 11.0 * range + 5.0);
          crest = (0.2 - 0.055 * range) * crest * (0.35 + crest);
          float inside = smoothstep(0.0, 0.0015, crest - ray.y);
          vec3 rock = mix(vec3(0.54, 0.66, 0.84), vec3(0.47, 0.63, 0.7), 0.5 * range);
          color = mix(color, mix(skyColor(ray), rock, 0.8 * smoothstep(0.0, crest, ray.y)), inside);
        }
      }
    #endif
    gl_FragColor = vec4(color, 1.0);
  }`;

/** A box round the camera. It is drawn after all else that is opaque, to fill only the gaps. */
export function createSky() {
  const material = new THREE.ShaderMaterial({
    vertexShader: SKY_VERTEX,
    fragmentShader: SKY_FRAGMENT,
    uniforms: { seconds: { value: 0 } },
    side: THREE.BackSide,
    depthWrite: false,
  });
  const sky = new THREE.Mesh(new THREE.BoxBufferGeometry(2, 2, 2), material);
  sky.frustumCulled = false;
  sky.renderOrder = 1000;
  return sky;
}
