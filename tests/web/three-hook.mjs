// Lets Node find three.js where the console's files, once served, expect it.

export function resolve(specifier, context, next) {
  if (!specifier.endsWith("/vendor/three/build/three.module.js")) return next(specifier, context);
  const url = "file:///usr/share/javascript/three/build/three.module.js";
  return { url, format: "module", shortCircuit: true };
}
