/**
 * One language's code in this tab, and how it stands to the saved draft. It does no input or
 * output: drafts.js tells it what was saved.
 *
 * @import {Language} from "./api-types.js"
 *
 * @typedef {{code: string, revision: number}} Revision Revision 0 is the starter.
 * @typedef {{code: string, base: Revision, sent: string | null}} UnsavedEdits
 */

export class Draft {
  /**
   * What someone else saved while this tab had edits. Nothing is saved until the author chooses.
   * @type {Revision | null}
   */
  conflict = null;
  /**
   * Code that was sent to be saved, with no answer yet. It may have been saved all the same.
   * @type {string | null}
   */
  #sent = null;
  /** The saved revision that `code` is based on. */
  #base;

  /**
   * @param {Language} language
   * @param {UnsavedEdits} [edits] What this tab had not saved when it was last unloaded.
   */
  constructor(language, edits) {
    this.language = language;
    this.#base = edits?.base ?? { code: language.starter, revision: 0 };
    this.code = edits?.code ?? language.starter;
    this.#sent = edits?.sent ?? null;
  }

  /** Whether nothing was ever written in this language. */
  isNew() {
    return this.#base.revision === 0 && this.isSaved();
  }

  isSaved() {
    return this.code === this.#base.code && this.#sent === null;
  }

  /** @returns {UnsavedEdits | undefined} */
  unsavedEdits() {
    return this.isSaved() ? undefined : { code: this.code, base: this.#base, sent: this.#sent };
  }

  /**
   * What to save next, if anything. An unanswered save is repeated unchanged, so that `receive`
   * can tell this tab's own code from someone else's.
   * @returns {Revision | null}
   */
  beginSave() {
    if (this.isSaved() || this.conflict) return null;
    this.#sent ??= this.code;
    return { code: this.#sent, revision: this.#base.revision };
  }

  /** The save is known not to have happened. */
  abandonSave() {
    this.#sent = null;
  }

  /**
   * Takes note of the draft that is now saved. An unedited draft follows it.
   * @param {Revision | undefined} saved Undefined if there is none.
   */
  receive(saved) {
    const latest = saved ?? { code: this.language.starter, revision: 0 };
    const isOwn = latest.code === this.#sent || latest.code === this.code;
    const isUnchanged = latest.code === this.#base.code;
    // An unanswered save may yet arrive, so it is remembered until the revision moves on.
    if (isOwn || latest.revision !== this.#base.revision) this.#sent = null;
    if (isOwn || isUnchanged) this.#accept(latest);
    else if (this.code === this.#base.code) this.takeTheirs(latest);
    else if (saved) this.conflict = latest;
    else this.#accept(latest);
  }

  /**
   * Lets this tab's code be saved over a revision that the author has seen.
   * @param {Revision} seen
   */
  keepMine(seen) {
    this.#accept(seen);
  }

  /** @param {Revision} seen */
  takeTheirs(seen) {
    this.#accept(seen);
    this.code = seen.code;
  }

  /** @param {Revision} revision */
  #accept({ code, revision }) {
    this.#base = { code, revision };
    this.conflict = null;
  }
}
