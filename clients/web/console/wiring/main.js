// The wiring page: signs in, then shows the list of graphs or the editor, as the address says.
import { byId, explain, inputById } from "../common/dom.js";
import { readAddress } from "./address.js";
import { Admin, failedWith } from "./admin.js";
import { showHome } from "./home.js";
import { complain } from "./notice.js";
import { Workbench } from "./workbench.js";

// The token can end any room, so it lasts no longer than the tab.
const TOKEN_KEY = "roomwire.admin-token";
const WRONG_TOKEN = "That is not this server's admin token.";

const admin = new Admin();
/** @type {Workbench | undefined} */
let workbench;

/** @param {"gate" | "home" | "editor"} name */
function show(name) {
  for (const id of ["gate", "home", "editor"]) byId(id).hidden = id !== name;
}

/** With no argument, reads the token; an empty one forgets it. @param {string} [token] */
function remembered(token) {
  try {
    if (token !== undefined) sessionStorage.setItem(TOKEN_KEY, token);
    return sessionStorage.getItem(TOKEN_KEY) ?? "";
  } catch {
    return ""; // The browser stores nothing, so each visit signs in.
  }
}

function askForToken(reason = "") {
  admin.token = "";
  workbench?.close();
  show("gate");
  Object.assign(byId("refused"), { textContent: reason, hidden: !reason });
  inputById("token").focus();
  inputById("token").select();
}

function signOut(reason = "") {
  remembered("");
  askForToken(reason);
}

/** @param {string} token */
async function signIn(token) {
  // A header could not carry anything else.
  if (!/^[!-~]+$/.test(token)) return signOut(WRONG_TOKEN);
  admin.token = token;
  try {
    const catalogue = await admin.get("nodes");
    workbench ??= new Workbench(admin, catalogue);
  } catch (error) {
    return failedWith(error, 401) ? signOut(WRONG_TOKEN) : askForToken(explain(error));
  }
  remembered(token);
  inputById("token").value = "";
  await follow();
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

admin.onUnauthorized = () => signOut("The admin token has changed. Your edits are kept.");
byId("sign-out").onclick = () => signOut();
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  signIn(inputById("token").value.trim());
};
addEventListener("hashchange", follow);
if (remembered()) signIn(remembered());
else askForToken();
