/** The name that a guest plays under. */

import { h } from "../dom.js";
import { storedGuestName } from "../storage.js";

const ADJECTIVES = ["Swift", "Sly", "Bold", "Lucky", "Hungry", "Sleek", "Jolly", "Mighty"];
const SPECIES = ["Adder", "Boa", "Cobra", "Krait", "Mamba", "Racer", "Taipan", "Viper"];

/** Returns the stored name. A new guest gets a random one, so that they can play without typing. */
export function guestName() {
  const pickRandom = (/** @type {string[]} */ words) =>
    words[Math.floor(Math.random() * words.length)];
  const name = storedGuestName.get()?.trim() || `${pickRandom(ADJECTIVES)} ${pickRandom(SPECIES)}`;
  storedGuestName.set(name);
  return name;
}

/** The name input. Put it in a form that `onNameSubmit` listens to. */
export function nameField() {
  const attributes = {
    name: "name",
    value: guestName(),
    maxlength: 24,
    autocomplete: "nickname",
    spellcheck: "false",
  };
  return h("label", "field", "Your name", h("input", attributes));
}

/**
 * When a form inside `parent` is submitted, stores its name field, if any, and calls `play`.
 * @param {HTMLElement} parent
 * @param {() => void} play
 */
export function onNameSubmit(parent, play) {
  parent.addEventListener("submit", (event) => {
    event.preventDefault();
    const name = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("name");
    if (name !== null) storedGuestName.set(String(name));
    play();
  });
}
