/** The name that a guest plays under. */

import { h } from "../dom.js";
import { storedGuestName } from "../storage.js";

const ADJECTIVES = ["Swift", "Sly", "Bold", "Lucky", "Hungry", "Sleek", "Jolly", "Mighty"];
const SPECIES = ["Adder", "Boa", "Cobra", "Krait", "Mamba", "Racer", "Taipan", "Viper"];

export function randomName() {
  const pickRandom = (/** @type {string[]} */ words) =>
    words[Math.floor(Math.random() * words.length)];
  return `${pickRandom(ADJECTIVES)} ${pickRandom(SPECIES)}`;
}

/** Returns the stored name. A new guest gets a random one, so that they can play without typing. */
export function guestName() {
  const name = storedGuestName.get()?.trim() || randomName();
  storedGuestName.set(name);
  return name;
}

/** The name input. It stores the name as it is typed, so that any link into a game keeps it. */
export function nameField() {
  const attributes = {
    name: "name",
    value: guestName(),
    maxlength: 24,
    autocomplete: "nickname",
    spellcheck: "false",
  };
  const input = h("input", attributes);
  input.addEventListener("input", () => storedGuestName.set(input.value));
  return h("label", "field", "Your name", input);
}
