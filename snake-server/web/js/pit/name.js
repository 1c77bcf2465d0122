/** The name that a guest plays under. */

import { h } from "../dom.js";
import { playerName } from "../memory.js";

const MOODS = ["Swift", "Sly", "Bold", "Lucky", "Hungry", "Sleek", "Jolly", "Mighty"];
const KINDS = ["Adder", "Boa", "Cobra", "Krait", "Mamba", "Racer", "Taipan", "Viper"];

/** A newcomer is given one, so that nothing stands between them and a game. */
export function myName() {
  const any = (/** @type {string[]} */ words) => words[Math.floor(Math.random() * words.length)];
  const name = playerName.get()?.trim() || `${any(MOODS)} ${any(KINDS)}`;
  playerName.set(name);
  return name;
}

/** A field for the name, inside a form on which `keepName` listens. */
export function nameField() {
  const field = {
    name: "name",
    value: myName(),
    maxlength: 24,
    autocomplete: "nickname",
    spellcheck: "false",
  };
  return h("label", "field", "Your name", h("input", field));
}

/**
 * Remembers the name in any form that is submitted inside `parent`, and then does `play`.
 * @param {HTMLElement} parent
 * @param {() => void} play
 */
export function keepName(parent, play) {
  parent.addEventListener("submit", (event) => {
    event.preventDefault();
    const name = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("name");
    if (name !== null) playerName.set(String(name));
    play();
  });
}
