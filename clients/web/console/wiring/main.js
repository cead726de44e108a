// The wiring page: signs in, then shows the list of graphs or the editor, as the address says.
import { Admin } from "../common/admin.js";
import { byId } from "../common/dom.js";
import { Gate } from "../common/gate.js";
import { readAddress } from "./address.js";
import { showHome } from "./home.js";
import { complain } from "./notice.js";
import { Workbench } from "./workbench.js";

const admin = new Admin();
/** @type {Workbench | undefined} */
let workbench;

/** @param {"home" | "editor" | null} name */
function show(name) {
  for (const id of ["home", "editor"]) byId(id).hidden = id !== name;
}

async function follow() {
  if (!workbench || !admin.token) return;
  const place = readAddress();
  try {
    if (place) return await workbench.open(place, () => show("editor"));
  } catch (error) {
    if (!admin.token) return;
    complain(error);
    history.replaceState(null, "", "#");
  }
  workbench.close();
  show("home");
  await showHome(admin).catch(complain);
}

const gate = new Gate(admin, {
  title: "Wiring",
  purpose: "Decide what the things in your game do to each other, while it runs.",
  async load() {
    const catalogue = await admin.get("nodes");
    workbench ??= new Workbench(admin, catalogue);
  },
  enter: follow,
  leave() {
    workbench?.close();
    show(null);
  },
});
admin.onUnauthorized = () => gate.signOut("The admin token has changed. Your edits are kept.");
byId("sign-out").onclick = () => gate.signOut();
addEventListener("hashchange", follow);
gate.start();
