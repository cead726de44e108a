// The console's one way to three.js, so that a change of its version or place is made here.
export * from "../vendor/three/build/three.module.js";
