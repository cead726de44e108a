// Which account a tab plays as. A tab keeps its own through reloads, and no two open tabs share one.
// A closing tab leaves its account for the next new tab, so what a player has earned is kept.

/** @typedef {{name: string, token?: string}} Account */

const OWN = "roomwire.account";
const SPARE = "roomwire.spare-accounts";
const SPARE_MAX = 16;
const NAMES = ["Badger", "Falcon", "Heron", "Lynx", "Marten", "Otter", "Robin", "Stoat", "Wren"];

/** Storage may be forbidden or hold anything. The page then plays as a new guest.
 * @param {"localStorage" | "sessionStorage"} store @param {string} key @returns {Account[]} */
function read(store, key) {
  try {
    const accounts = JSON.parse(window[store].getItem(key) ?? "[]");
    return accounts.filter((/** @type {Account} */ each) => typeof each.name === "string");
  } catch {
    return [];
  }
}

/** @param {"localStorage" | "sessionStorage"} store @param {string} key @param {Account[]} accounts */
function write(store, key, accounts) {
  try {
    window[store].setItem(key, JSON.stringify(accounts));
  } catch {
    // The account then lasts as long as the page.
  }
}

function wasReloaded() {
  const [entry] = performance.getEntriesByType("navigation");
  return entry instanceof PerformanceNavigationTiming && entry.type === "reload";
}

export function randomName() {
  const draw = (/** @type {number} */ count) => Math.floor(Math.random() * count);
  return `${NAMES[draw(NAMES.length)]} ${10 + draw(90)}`;
}

/** Takes an account for this tab, until the page goes. @returns {Account} */
export function takeAccount() {
  const spare = () => read("localStorage", SPARE);
  const [own] = read("sessionStorage", OWN);
  // A duplicated tab inherits `own` while the first tab still plays as it.
  const free = own && (wasReloaded() || spare().some((each) => each.token === own.token));
  const account = (free ? own : spare().at(-1)) ?? { name: randomName() };

  const others = () => spare().filter((each) => each.token !== account.token);
  write("localStorage", SPARE, others());
  addEventListener("pageshow", () => write("localStorage", SPARE, others()));
  addEventListener("pagehide", () => {
    if (account.token) write("localStorage", SPARE, [...others(), account].slice(-SPARE_MAX));
  });
  return account;
}

/** @param {Account} account */
export function saveAccount(account) {
  write("sessionStorage", OWN, [account]);
}
