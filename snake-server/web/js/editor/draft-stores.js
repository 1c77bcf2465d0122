/**
 * Where drafts are saved: an entrant's on the server, and a guest's in this browser. Both refuse
 * a save that is not based on the latest revision.
 *
 * @import {LanguageId, SavedDraft} from "./api-types.js"
 * @import {Revision} from "./draft.js"
 *
 * @typedef {object} DraftStore
 * @property {() => Promise<SavedDraft[]>} load
 * @property {(language: LanguageId, next: Revision) => Promise<SavedDraft | undefined>} save
 *   Returns the draft that is stored afterwards, which is someone else's if they saved first.
 */

import { ApiError, api } from "../api.js";
import { readJson, storedGuestDrafts } from "../storage.js";

const INSUFFICIENT_STORAGE = 507;

/**
 * @param {string} secret
 * @returns {DraftStore}
 */
export function serverStore(secret) {
  return {
    load: async () => (await api("/me/drafts", { secret })).drafts,
    save: async (language, next) =>
      (await api("/me/drafts", { secret, body: { language, ...next } })).draft ?? undefined,
  };
}

/** @type {DraftStore} */
export const browserStore = {
  load: async () => guestDrafts(),
  async save(language, { code, revision }) {
    const stored = guestDrafts().find((draft) => draft.language === language);
    if ((stored?.revision ?? 0) !== revision) return stored;
    const draft = { language, code, revision: revision + 1, saved_ms: Date.now() };
    const others = guestDrafts().filter((other) => other.language !== language);
    if (!storedGuestDrafts.set(JSON.stringify([...others, draft]))) {
      throw new ApiError(INSUFFICIENT_STORAGE, "this browser's storage is full or turned off");
    }
    return draft;
  },
};

/** @returns {SavedDraft[]} */
export function guestDrafts() {
  return readJson(storedGuestDrafts, []);
}

/**
 * Removes a guest's draft from this browser, unless it has changed since it was read.
 * @param {SavedDraft} draft
 */
export function removeGuestDraft({ language, code }) {
  const kept = guestDrafts().filter((draft) => draft.language !== language || draft.code !== code);
  storedGuestDrafts.set(JSON.stringify(kept));
}
