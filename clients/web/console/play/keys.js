// What the controls and the actions share about the keyboard.

/** Whether a key is the game's, as opposed to a field's, a button's or a browser shortcut.
 * @param {KeyboardEvent} event */
export function isForGame(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (!(event.target instanceof Element)) return true;
  if (event.target.closest("dialog, input:not([type=range], [readonly])")) return false;
  // A button that was reached with Tab keeps the keys that press it. One that was clicked does not.
  const presses = event.code === "Space" || event.code === "Enter";
  return !(presses && event.target.matches("button") && event.target === tabbedTo);
}

/** @type {EventTarget | null} */
let tabbedTo = null;
addEventListener("keyup", (event) => {
  if (event.code === "Tab") tabbedTo = event.target;
});
addEventListener("pointerdown", () => {
  tabbedTo = null;
});

/** "KeyR" as "R". @param {string} code */
export function keyName(code) {
  return code.replace(/^(Key|Digit|Arrow)/, "");
}
