/**
 * Says whether the draft is saved, and offers the choices that its author has to make.
 *
 * @import {Dialog} from "./dialog.js"
 * @import {Draft} from "./draft.js"
 * @import {Drafts} from "./drafts.js"
 */

import { h, onClick, render } from "../dom.js";
import { formatSentence } from "../format.js";
import { showChoice } from "./version-dialogs.js";

export class DraftStatus {
  /** A few words, beside the language. */
  label = h("p", "save-state");
  warnings = h("div", { class: "draft-warnings", role: "alert" });

  #drafts;
  #dialog;

  /**
   * @param {Drafts} drafts
   * @param {Dialog} dialog
   * @param {(draft: Draft) => void} open Shows a draft in the code editor.
   */
  constructor(drafts, dialog, open) {
    this.#drafts = drafts;
    this.#dialog = dialog;
    onClick(this.warnings, "compare", (id) => {
      const draft = drafts.all.find(({ language }) => language.id === id);
      if (!draft) return;
      open(draft);
      if (draft.conflict) this.#showConflict(draft);
      else this.#showGuestDraft(draft);
    });
  }

  /** @param {Draft} current */
  update(current) {
    const [text, className] = this.#describe(current);
    render(this.label, h("span", className, text));
    const { all, error } = this.#drafts;
    const isSignedOut = error?.status === 401;
    const reason =
      this.#drafts.sizeError(current) ??
      (error && !error.isTransient() && !isSignedOut ? error.message : null);
    render(
      this.warnings,
      isSignedOut &&
        warning(
          "You are signed out, so nothing is saved. This tab keeps your changes until you sign in.",
          h("button", { class: "button small", "data-sign-in": true }, "Sign in"),
        ),
      reason !== null && warning(formatSentence(reason)),
      all.map((draft) => this.#choiceToMake(draft)),
    );
  }

  /**
   * @param {Draft} draft
   * @returns {[text: string, className: string]}
   */
  #describe(draft) {
    const { entrant, error, followed } = this.#drafts;
    if (draft.isNew()) return ["Saved as you type", "muted"];
    if (followed.has(draft)) return ["Updated from another tab", "tag pending"];
    if (draft.isSaved())
      return entrant === null
        ? ["Saved in this browser", "muted"]
        : [`Saved for ${entrant}`, "muted name"];
    if (draft.conflict || this.#drafts.sizeError(draft)) return ["Not saved", "tag bad"];
    if (!error) return ["Saving…", "muted"];
    return [error.isTransient() ? "Not saved yet" : "Not saved", "tag bad"];
  }

  /** @param {Draft} draft */
  #choiceToMake(draft) {
    const { id, name } = draft.language;
    const compare = h("button", { class: "button small", "data-compare": id }, "Compare");
    if (draft.conflict) {
      const who = this.#drafts.entrant === null ? "Another tab" : "Another tab or team member";
      return warning(`${who} has saved different ${name} code. Choose which to keep.`, compare);
    }
    return (
      this.#drafts.offeredGuestDraft(draft) &&
      warning(`This browser has ${name} code that was written as a guest.`, compare)
    );
  }

  /** @param {Draft} draft */
  #showConflict(draft) {
    const theirs = draft.conflict;
    if (!theirs) return;
    showChoice(
      this.#dialog,
      `The one that you do not choose goes to Earlier versions. ${this.#drafts.howLongKept()}`,
      {
        title: "Yours, in this tab",
        code: draft.code,
        action: "Keep mine",
        choose: () => this.#drafts.resolve(draft, theirs, false),
      },
      {
        title: "Theirs, which is saved",
        code: theirs.code,
        action: "Take theirs",
        choose: () => this.#drafts.resolve(draft, theirs, true),
      },
    );
  }

  /** @param {Draft} draft */
  #showGuestDraft(draft) {
    const guestDraft = this.#drafts.offeredGuestDraft(draft);
    if (!guestDraft) return;
    showChoice(
      this.#dialog,
      `On a shared computer, the guest may have been someone else. Code of yours that you do not choose goes to Earlier versions. ${this.#drafts.howLongKept()}`,
      {
        title: "Your draft",
        code: draft.code,
        action: "Keep my draft",
        choose: () => this.#drafts.declineGuestDraft(draft, guestDraft),
      },
      {
        title: "Written as a guest",
        code: guestDraft.code,
        action: "Use this instead",
        choose: () => this.#drafts.takeGuestDraft(draft, guestDraft),
      },
    );
  }
}

/**
 * @param {string} text
 * @param {HTMLElement} [action]
 */
function warning(text, action) {
  return h("p", { class: "warning", "data-key": text }, h("span", {}, text), action);
}
