import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";

register("./three-hook.mjs", import.meta.url);
const { Loader } = await import("../../clients/web/console/play/loading/loader.js");

globalThis.location = { href: "http://127.0.0.1:1/console/" };

test("a model is loaded once, and let go with its version of the pack", () => {
  const asked = [];
  const run = ({ url }) => new Promise(() => asked.push(new URL(url).pathname));
  const loader = new Loader({ runner: () => ({ run }) });
  const [older, newer] = ["/packs/1/assets/a.obj", "/packs/2/assets/a.obj"];
  for (const path of [older, newer, older]) loader.model(path);
  assert.deepEqual(asked.splice(0), [older, newer]);
  loader.keepOnly("http://127.0.0.1:1/packs/2/assets/");
  for (const path of [older, newer]) loader.model(path);
  assert.deepEqual(asked, [older]);
});
