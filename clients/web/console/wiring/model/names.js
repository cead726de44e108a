// The names of nodes, by the rule that graph files have for every name.

const BYTES_MAX = 128;
const FORBIDDEN = /[^\p{L}\p{M}\p{Nd}\p{Nl}\p{Join_Control}_-]/gu;

/** Why a node cannot have this name, or "". @param {string} name */
export function nameRefusal(name) {
  if (!name || name.match(FORBIDDEN)) return 'a name is made of letters, digits, "_" and "-"';
  const fits = new TextEncoder().encode(name).length <= BYTES_MAX;
  return fits ? "" : `a name may be at most ${BYTES_MAX} bytes long`;
}

/** A valid name like the one wanted: "door_2" if "door" is taken.
 * @param {string} wanted @param {ReadonlyMap<string, unknown>} taken @returns {string} */
export function freeName(wanted, taken) {
  let name = wanted.replaceAll(FORBIDDEN, "_");
  const stem = name.replace(/_\d+$/, "");
  for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
  return nameRefusal(name) ? freeName("node", taken) : name;
}
