/**
 * What a tab remembers of the editor across a reload. Classroom computers are shared, so an
 * entrant's code is never kept in the browser for longer than its tab, or past its signing out.
 *
 * @import {LanguageId, Program} from "./api-types.js"
 * @import {UnsavedEdits} from "./draft.js"
 *
 * @typedef {Program & {reason: string, replaced_ms: number}} EarlierVersion
 *
 * @typedef {object} TabMemory
 * @property {string | null} entrant Whose code this is. Null for a guest.
 * @property {Partial<Record<LanguageId, UnsavedEdits>>} unsaved
 * @property {LanguageId[]} edited The languages in which something was typed here, latest first.
 * @property {EarlierVersion[]} earlier An entrant's. A guest's outlast the tab.
 */

import { readJson, storedEntrantTab, storedGuestTab } from "../storage.js";

/**
 * @param {string | null} entrant
 * @returns {TabMemory}
 */
export function readTabMemory(entrant) {
  /** @type {TabMemory} */
  const empty = { entrant, unsaved: {}, edited: [], earlier: [] };
  const memory = readJson(entrant === null ? storedGuestTab : storedEntrantTab, empty);
  return memory.entrant === entrant ? memory : empty;
}

/** @param {TabMemory} memory */
export function writeTabMemory(memory) {
  (memory.entrant === null ? storedGuestTab : storedEntrantTab).set(JSON.stringify(memory));
}

/** Forgets the entrant's code. Returns false if the user would sooner keep unsaved edits. */
export function forgetEntrantCode() {
  const { unsaved } = readJson(storedEntrantTab, { unsaved: {} });
  const question = "The editor has changes that are not saved. Sign out, and lose them?";
  if (Object.keys(unsaved).length > 0 && !confirm(question)) return false;
  storedEntrantTab.set(null);
  return true;
}
