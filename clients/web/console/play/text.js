// Values as text, and the lines of a look with values in them, such as "Gold: $vault.gold".

const NAME = String.raw`(?:-*[\p{L}\p{M}\p{N}_\u200c\u200d])+`;
const FILTER = "nonzero|countdown|utc_countdown";
const REFERENCE = new RegExp(String.raw`\$\$|\$(${NAME}(?:\.${NAME})?)(?:\|(${FILTER}))?`, "gu");

/** @param {unknown} value @returns {string} */
export function show(value) {
  if (value == null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return `${Number(value.toFixed(2))}`;
  return typeof value === "object" ? Object.values(value).map(show).join(", ") : `${value}`;
}

/** As 0:09 or 7:59:59, or "" once no time is left. @param {number} seconds */
export function showTimeLeft(seconds) {
  if (!(seconds > 0)) return "";
  const whole = Math.ceil(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ number) => `${number}`.padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** Fills in a line. It is "" if any value is missing or empty, so a line shows when it applies.
 * @param {string} line
 * @param {(name: string) => unknown} lookUp
 * @param {{roomS: number, utcS: number}} now */
export function fill(line, lookUp, now) {
  let complete = true;
  const filled = line.replaceAll(REFERENCE, (_, name, filter) => {
    if (!name) return "$";
    const value = lookUp(name);
    let text = show(value);
    if (filter === "nonzero" && !value) text = "";
    if (filter === "countdown") text = showTimeLeft(Number(value) - now.roomS);
    if (filter === "utc_countdown") text = showTimeLeft(Number(value) - now.utcS);
    complete &&= text !== "";
    return text;
  });
  return complete ? filled : "";
}
