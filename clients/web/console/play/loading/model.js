// Fetches an OBJ model and its MTL files.

import { Obj, parseMtl } from "./obj.js";

export const FILE_BYTES_MAX = 64 * 1024 * 1024;
export const LIBRARIES_MAX = 16;

/** @param {URL} url */
async function fetchText(url) {
  const response = await fetch(url);
  if (response.status === 404) throw new Error("there is no such file");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const tooLarge = new Error(`it is larger than ${FILE_BYTES_MAX / 2 ** 20} MiB`);
  if (Number(response.headers.get("content-length")) > FILE_BYTES_MAX) {
    await response.body?.cancel();
    throw tooLarge;
  }
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (bytes.length > FILE_BYTES_MAX) throw tooLarge;
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/**
 * A library's name is a path, never a URL. An absolute one is from the artist's machine, so the
 * file is looked for beside the model.
 * @param {string} name
 * @param {URL} model
 */
function libraryUrl(name, model) {
  const steps = name.split(/[\\/]+/);
  const absolute = steps[0] === "" || steps[0].endsWith(":");
  return new URL(
    `./${steps
      .slice(absolute ? -1 : 0)
      .map(encodeURIComponent)
      .join("/")}`,
    model,
  );
}

/**
 * @param {URL} url
 * @param {unknown} error
 */
function describe(url, error) {
  const name = decodeURIComponent(url.pathname.replace(/^.*?\/assets\/|^\//, ""));
  return `cannot load ${name}: ${/** @type {Error} */ (error).message}`;
}

/**
 * Rejects if the model is missing or broken. A fault in its materials only leaves them grey, and
 * is told in `problems`.
 * @param {string} address
 */
export async function loadModel(address) {
  const url = new URL(address);
  let obj;
  try {
    obj = new Obj(await fetchText(url));
    if (obj.libraries.size > LIBRARIES_MAX) {
      throw new Error(`it names more than ${LIBRARIES_MAX} MTL files`);
    }
  } catch (error) {
    throw new Error(describe(url, error));
  }
  /** @type {Map<string, number[]>} */
  const palette = new Map();
  const problems = [];
  for (const name of obj.materials.size > 0 ? obj.libraries : []) {
    const library = libraryUrl(name, url);
    try {
      for (const entry of parseMtl(await fetchText(library))) palette.set(...entry);
    } catch (error) {
      problems.push(describe(library, error));
    }
  }
  return { mesh: obj.mesh(palette), problems };
}
