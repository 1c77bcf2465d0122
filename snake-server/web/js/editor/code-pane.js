/**
 * The code editor with its toolbar: the choice of language, the saved state, and starting again.
 *
 * @import {Program} from "./api-types.js"
 * @import {Dialog} from "./dialog.js"
 * @import {Draft} from "./draft.js"
 * @import {Drafts} from "./drafts.js"
 */

import { saveFile } from "../api.js";
import { h } from "../dom.js";
import { button } from "./button.js";
import { CodeEditor } from "./code-editor.js";
import { DraftStatus } from "./draft-status.js";
import { SYNTAX } from "./syntax.js";
import { showEarlierVersions } from "./version-dialogs.js";

const COMMAND_KEY = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export class CodePane {
  /** Called when the code or the language may have changed. */
  onChange = () => {};
  /** The page may add its own buttons to this. */
  actions = h("div", "actions");

  #drafts;
  #dialog;
  #status;
  #picker;
  #startAgain = button("button small", () => this.#replaceWithStarter(), "Start again");
  #earlier = button("button small", () => this.#showEarlier(), "Earlier versions");

  /**
   * @param {Drafts} drafts
   * @param {Draft} first
   * @param {Dialog} dialog
   */
  constructor(drafts, first, dialog) {
    this.#drafts = drafts;
    this.#dialog = dialog;
    this.draft = first;
    const hint = keyHint();
    this.editor = new CodeEditor(hint.id, (code) => drafts.edit(this.draft, code));
    this.#status = new DraftStatus(drafts, dialog, (draft) => this.#open(draft));
    const options = drafts.all.map(({ language }) => h("option", {}, language.name));
    this.#picker = h("select", { "aria-label": "Language" }, options);
    this.#picker.addEventListener("change", () =>
      this.#open(drafts.all[this.#picker.selectedIndex] ?? this.draft),
    );
    this.actions.append(this.#earlier, this.#startAgain);
    this.element = h(
      "section",
      { class: "code-pane", "aria-label": "Your bot" },
      h("div", "code-toolbar", this.#picker, this.#status.label, this.actions),
      this.#status.warnings,
      this.editor.element,
      hint,
    );
    drafts.onChange = () => this.#update();
    this.#open(first);
  }

  /** @returns {Program} */
  program() {
    return { language: this.draft.language.id, code: this.draft.code };
  }

  /** @param {Draft} draft */
  #open(draft) {
    this.draft = draft;
    this.#picker.selectedIndex = this.#drafts.all.indexOf(draft);
    this.editor.open(draft.code, SYNTAX[draft.language.id]);
    this.#update();
  }

  #update() {
    const { draft } = this;
    this.editor.update(draft.code);
    this.#status.update(draft);
    this.#startAgain.disabled = draft.code === draft.language.starter;
    this.#earlier.hidden = this.#drafts.earlierVersions(draft).length === 0;
    this.onChange();
  }

  #replaceWithStarter() {
    const { draft } = this;
    const replace = () => {
      this.#dialog.close();
      this.#replace(draft.language.starter, "Before starting again");
    };
    const saveCopy = () => saveFile(draft.code, draft.language.file_name);
    this.#dialog.show(
      "Start again?",
      h(
        "p",
        {},
        `The ${draft.language.name} starter replaces your code, which goes to Earlier versions. `,
        this.#drafts.howLongKept(),
      ),
      h(
        "p",
        "actions",
        button("button primary", replace, "Replace my code"),
        button("button", saveCopy, "Download it first"),
      ),
    );
  }

  #showEarlier() {
    const versions = this.#drafts.earlierVersions(this.draft);
    showEarlierVersions(
      this.#dialog,
      versions,
      this.draft.code,
      this.#drafts.howLongKept(),
      (code) => this.#replace(code, "Before restoring another version"),
    );
  }

  /**
   * @param {string} code
   * @param {string} reason
   */
  #replace(code, reason) {
    this.#drafts.setAside(this.draft, this.draft.code, reason);
    this.editor.replaceAll(code);
  }
}

function keyHint() {
  const hints = [`${COMMAND_KEY}+Enter runs`, `${COMMAND_KEY}+/ comments`, "Tab indents"];
  const text = [...hints, "Esc, then Tab, leaves the code"].join(" · ");
  return h("small", { class: "key-hint muted", id: "editor-keys" }, text);
}
