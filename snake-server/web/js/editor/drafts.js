/**
 * Keeps this tab's drafts saved, follows what others save, and sets aside code that is replaced.
 *
 * @import {EditorInfo, SavedDraft} from "./api-types.js"
 * @import {Revision} from "./draft.js"
 * @import {EarlierVersion} from "./tab-memory.js"
 */

import { ApiError } from "../api.js";
import { ConnectionState } from "../connection-state.js";
import { formatBytes } from "../format.js";
import { readJson, storedGuestVersions } from "../storage.js";
import { browserStore, guestDrafts, removeGuestDraft, serverStore } from "./draft-stores.js";
import { Draft } from "./draft.js";
import {
  forgetTypedAsGuest,
  readTabMemory,
  wasTypedAsGuest,
  writeTabMemory,
} from "./tab-memory.js";

/** While an entrant types, its draft goes to the server this often. */
const SAVE_INTERVAL_MS = 700;
/** How often a failed save is tried again, and a visible tab looks for a newer draft. */
const REFRESH_MS = 2000;
const MAX_EARLIER_VERSIONS = 12;

export class Drafts {
  /**
   * Why the latest attempt to save or load failed.
   * @type {ApiError | null}
   */
  error = null;
  /**
   * The drafts whose code came from another tab, and has not been edited since.
   * @type {Set<Draft>}
   */
  followed = new Set();
  onChange = () => {};

  #store;
  #memory;
  #maxBytes;
  #connection = new ConnectionState("http");
  #isSyncing = false;
  #isSyncWanted = false;
  #isSaveScheduled = false;
  /**
   * The drafts that hold code typed in this tab.
   * @type {Set<Draft>}
   */
  #typedHere = new Set();
  /**
   * The guest's code that a draft has taken, and that stays in the browser until the next save.
   * @type {Map<Draft, SavedDraft>}
   */
  #takenFromGuest = new Map();
  /**
   * The drafts for which the guest's code was declined.
   * @type {Set<Draft>}
   */
  #declinedGuest = new Set();

  /**
   * @param {EditorInfo} info
   * @param {string | undefined} token
   * @param {SavedDraft[]} saved
   */
  constructor({ entrant, languages, max_code_bytes }, token, saved) {
    this.entrant = entrant;
    this.#store = token && entrant !== null ? serverStore(token) : browserStore;
    this.#memory = readTabMemory(entrant);
    this.#maxBytes = max_code_bytes;
    this.all = languages.map((language) => new Draft(language, this.#memory.unsaved[language.id]));
    for (const draft of this.all) {
      draft.receive(saved.find(({ language }) => language === draft.language.id));
      if (this.#memory.edited.includes(draft.language.id)) this.#typedHere.add(draft);
      const guestDraft = this.offeredGuestDraft(draft);
      if (!guestDraft) continue;
      const needsNoChoice =
        guestDraft.code === draft.code || (draft.isNew() && wasTypedAsGuest(guestDraft));
      if (needsNoChoice) this.takeGuestDraft(draft, guestDraft);
    }

    setInterval(() => {
      if (!document.hidden || this.#hasUnsaved()) void this.sync();
    }, REFRESH_MS);
    document.addEventListener("visibilitychange", () => this.sync());
    addEventListener("focus", () => this.sync());
    if (entrant === null) addEventListener("storage", () => this.sync());
    addEventListener("beforeunload", (event) => {
      if (!this.#hasUnsaved()) return;
      void this.sync();
      event.preventDefault();
      // Chrome before 119 asks only if this is set.
      event.returnValue = true;
    });
    void this.sync();
  }

  /**
   * The draft that was just taken from a guest, or else the last one chosen, edited or saved.
   * @param {string | undefined} chosen
   * @param {SavedDraft[]} saved
   */
  firstToOpen(chosen, saved) {
    const newestFirst = [...saved].sort((a, b) => b.saved_ms - a.saved_ms);
    const ids = [chosen, ...this.#memory.edited, ...newestFirst.map(({ language }) => language)];
    const found = ids.flatMap((id) => this.all.filter(({ language }) => language.id === id));
    return [...this.#takenFromGuest.keys(), ...found, ...this.all][0];
  }

  /**
   * @param {Draft} draft
   * @param {string} code
   */
  edit(draft, code) {
    draft.code = code;
    this.#typedHere.add(draft);
    this.followed.delete(draft);
    const { id } = draft.language;
    this.#memory.edited = [id, ...this.#memory.edited.filter((other) => other !== id)];
    if (this.entrant === null) this.#memory.lastTyped[id] = code;
    this.#changed();
    if (this.entrant === null) return void this.sync();
    if (this.#isSaveScheduled) return;
    this.#isSaveScheduled = true;
    setTimeout(() => {
      this.#isSaveScheduled = false;
      void this.sync();
    }, SAVE_INTERVAL_MS);
  }

  /**
   * Says why the server would refuse a draft's code, if it would.
   * @param {Draft} draft
   */
  sizeError({ code }) {
    if (new TextEncoder().encode(code).length <= this.#maxBytes) return null;
    return `the code is over the limit of ${formatBytes(this.#maxBytes)}`;
  }

  /**
   * Ends a conflict. The version that is not chosen becomes an earlier version.
   * @param {Draft} draft
   * @param {Revision} theirs The revision that the author was shown.
   * @param {boolean} takesTheirs
   */
  resolve(draft, theirs, takesTheirs) {
    this.setAside(draft, takesTheirs ? draft.code : theirs.code, "Not chosen in a conflict");
    if (takesTheirs) draft.takeTheirs(theirs);
    else draft.keepMine(theirs);
    this.#changed();
    void this.sync();
  }

  /**
   * Code in the same language that a guest left in this browser, which an entrant may take.
   * @param {Draft} draft
   */
  offeredGuestDraft(draft) {
    const isDecided = this.#takenFromGuest.has(draft) || this.#declinedGuest.has(draft);
    if (this.entrant === null || isDecided) return undefined;
    const { id, starter } = draft.language;
    return guestDrafts().find(({ language, code }) => language === id && code !== starter);
  }

  /**
   * Makes a guest's code the entrant's draft. It leaves the browser once the server has it.
   * @param {Draft} draft
   * @param {SavedDraft} guestDraft
   */
  takeGuestDraft(draft, guestDraft) {
    if (draft.code !== guestDraft.code)
      this.setAside(draft, draft.code, "Replaced by a guest's code");
    this.#takenFromGuest.set(draft, guestDraft);
    this.edit(draft, guestDraft.code);
    forgetTypedAsGuest(guestDraft.language);
  }

  /**
   * Declines a guest's code. If it was written in this tab it is the entrant's own, and is not
   * left for the next user of the browser.
   * @param {Draft} draft
   * @param {SavedDraft} guestDraft
   */
  declineGuestDraft(draft, guestDraft) {
    this.#declinedGuest.add(draft);
    if (wasTypedAsGuest(guestDraft)) {
      this.setAside(draft, guestDraft.code, "Written as a guest");
      removeGuestDraft(guestDraft);
    }
    forgetTypedAsGuest(guestDraft.language);
    this.#changed();
  }

  /**
   * @param {Draft} draft
   * @returns {EarlierVersion[]} Newest first.
   */
  earlierVersions({ language }) {
    return this.#earlier().filter((version) => version.language === language.id);
  }

  /** Says how long earlier versions last. */
  howLongKept() {
    return this.entrant === null
      ? "This browser keeps the latest few."
      : "This tab keeps the latest few, until you close it or sign out.";
  }

  /**
   * Keeps code that is about to be replaced as an earlier version.
   * @param {Draft} draft
   * @param {string} code
   * @param {string} reason
   */
  setAside({ language }, code, reason) {
    if (code === language.starter || code.trim() === "") return;
    const version = { language: language.id, code, reason, replaced_ms: Date.now() };
    const others = this.#earlier().filter((other) => other.code !== code);
    const versions = [version, ...others].slice(0, MAX_EARLIER_VERSIONS);
    if (this.entrant === null) storedGuestVersions.set(JSON.stringify(versions));
    else this.#memory.earlier = versions;
    writeTabMemory(this.#memory);
  }

  /** Saves or loads. One request runs at a time, so an answer is never older than the last. */
  async sync() {
    this.#isSyncWanted = true;
    if (this.#isSyncing || this.error?.status === 401) return;
    this.#isSyncing = true;
    while (this.#isSyncWanted) {
      this.#isSyncWanted = false;
      try {
        await this.#saveOrLoad();
        this.error = null;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.error = error;
      }
    }
    this.#isSyncing = false;
    if (this.error?.isTransient()) this.#connection.retrying(this.error.message);
    else this.#connection.clear();
    this.#changed();
  }

  async #saveOrLoad() {
    let hasSaved = false;
    for (const draft of this.all) {
      const next = this.entrant !== null && this.sizeError(draft) ? null : draft.beginSave();
      if (!next) continue;
      hasSaved = true;
      this.#remember();
      try {
        this.#receive(draft, await this.#store.save(draft.language.id, next));
      } catch (error) {
        if (error instanceof ApiError && !error.isTransient()) draft.abandonSave();
        throw error;
      }
    }
    if (hasSaved) return;
    const saved = await this.#store.load();
    for (const draft of this.all) {
      const latest = saved.find(({ language }) => language === draft.language.id);
      this.#receive(draft, latest);
    }
  }

  /**
   * @param {Draft} draft
   * @param {SavedDraft | undefined} saved
   */
  #receive(draft, saved) {
    const before = draft.code;
    draft.receive(saved);
    const taken = this.#takenFromGuest.get(draft);
    if (taken && draft.isSaved()) {
      removeGuestDraft(taken);
      this.#takenFromGuest.delete(draft);
    }
    if (draft.code === before) return;
    this.followed.add(draft);
    // A guest's draft is gone if an entrant has taken it, and must then not stay in the browser.
    if (this.#typedHere.delete(draft) && (saved || this.entrant !== null)) {
      this.setAside(draft, before, "Replaced from another tab");
    }
    // The code editor must show the new code before another key is pressed.
    this.onChange();
  }

  /** @returns {EarlierVersion[]} */
  #earlier() {
    return this.entrant === null ? readJson(storedGuestVersions, []) : this.#memory.earlier;
  }

  #hasUnsaved() {
    return this.all.some((draft) => !draft.isSaved());
  }

  #changed() {
    this.#remember();
    this.onChange();
  }

  #remember() {
    for (const draft of this.all) this.#memory.unsaved[draft.language.id] = draft.unsavedEdits();
    writeTabMemory(this.#memory);
  }
}
