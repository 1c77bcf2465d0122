/**
 * What this browser remembers of a guest or an entrant, apart from code.
 *
 * @typedef {{language?: string, rival?: string, beaten?: string[]}} Values
 */

import { readJson, storedEditorPreferences } from "../storage.js";

export class Preferences {
  #item;

  /** @param {string | null} entrant */
  constructor(entrant) {
    this.#item = storedEditorPreferences(entrant);
  }

  /** @returns {Values} */
  get() {
    return readJson(this.#item, {});
  }

  /** @param {Values} changes */
  set(changes) {
    this.#item.set(JSON.stringify({ ...this.get(), ...changes }));
  }
}
