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
 * @property {Partial<Record<LanguageId, string>>} lastTyped A guest's code, as this tab left it.
 * @property {EarlierVersion[]} earlier An entrant's. A guest's outlast the tab.
 */

import { readJson, storedEntrantTab, storedGuestTab, storedToken } from "../storage.js";

/**
 * @param {string | null} entrant
 * @returns {TabMemory}
 */
export function readTabMemory(entrant) {
  const empty = emptyMemory(entrant);
  const memory = readJson(entrant === null ? storedGuestTab : storedEntrantTab, empty);
  return memory.entrant === entrant ? memory : empty;
}

/** @param {TabMemory} memory */
export function writeTabMemory(memory) {
  (memory.entrant === null ? storedGuestTab : storedEntrantTab).set(JSON.stringify(memory));
}

/**
 * Whether a guest's code is what this tab last typed, and so belongs to whoever signs in here.
 * @param {Program} program
 */
export function wasTypedAsGuest({ language, code }) {
  return readTabMemory(null).lastTyped[language] === code;
}

/** @param {LanguageId} language */
export function forgetTypedAsGuest(language) {
  const memory = readTabMemory(null);
  delete memory.lastTyped[language];
  memory.edited = memory.edited.filter((other) => other !== language);
  writeTabMemory(memory);
}

/**
 * Forgets the entrant's code. Returns false if the user would sooner keep what only this tab has.
 * @param {string} action What the user is doing, such as "Sign out".
 */
export function forgetEntrantCode(action) {
  const { entrant, unsaved, earlier } = readJson(storedEntrantTab, emptyMemory(null));
  const losses = [
    Object.keys(unsaved).length > 0 && "unsaved changes",
    earlier.length > 0 && "earlier versions",
  ].filter(Boolean);
  const question = `Only this tab has the ${losses.join(" and ")} of ${entrant}'s code. ${action}, and lose them?`;
  if (losses.length > 0 && !confirm(question)) return false;
  storedEntrantTab.set(null);
  return true;
}

/**
 * Forgets any other entrant's code, now that `entrant` has signed in. If the user would sooner
 * keep it, this undoes the sign-in, reloads the page and returns false.
 * @param {string} entrant
 * @param {string | null} tokenBefore The token that the sign-in replaced, if it is known.
 */
export function confirmSignIn(entrant, tokenBefore) {
  const owner = readJson(storedEntrantTab, emptyMemory(entrant)).entrant;
  if (owner === entrant || forgetEntrantCode(`Sign in as ${entrant}`)) return true;
  storedToken.set(tokenBefore === storedToken.get() ? null : tokenBefore);
  location.reload();
  return false;
}

/**
 * @param {string | null} entrant
 * @returns {TabMemory}
 */
function emptyMemory(entrant) {
  return { entrant, unsaved: {}, edited: [], lastTyped: {}, earlier: [] };
}
