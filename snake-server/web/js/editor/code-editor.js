/**
 * The code editor: a textarea with transparent text, over a coloured copy of the lines in view.
 * The textarea does the selection, undo, input methods and accessibility.
 *
 * @import {Token} from "./highlight.js"
 * @import {Syntax} from "./syntax.js"
 * @import {Edit} from "./text-edits.js"
 */

import { classes, h } from "../dom.js";
import { highlight } from "./highlight.js";
import { SYNTAX } from "./syntax.js";
import * as edits from "./text-edits.js";

/** A line with more tokens than this is not coloured, since that would slow typing down. */
const MAX_LINE_TOKENS = 400;
/** The `keyCode` of a key that an input method has taken. Safari gives no other sign of it. */
const IME_KEY_CODE = 229;
const MAX_LINES_AS_TEXT = 50;
const MIN_DIGITS = 3;
const MODIFIER_KEYS = ["Shift", "Control", "Alt", "Meta"];

export class CodeEditor {
  #syntax = SYNTAX.python;
  /** @type {number | null} */
  #errorLine = null;
  /** After Escape, the next Tab moves the focus. */
  #tabLeaves = false;
  #isApplyingEdit = false;
  #onChange;

  #input = h("textarea", {
    "aria-label": "Code",
    wrap: "off",
    // These also turn off the curly quotes and long dashes of macOS and iOS.
    spellcheck: "false",
    autocorrect: "off",
    autocapitalize: "none",
    autocomplete: "off",
  });
  #numbers = h("div");
  #lines = h("div");

  element = h(
    "div",
    { class: "code-editor", translate: "no" },
    h("div", { class: "line-numbers", "aria-hidden": "true" }, this.#numbers),
    h("div", { class: "coloured-code", "aria-hidden": "true" }, this.#lines),
    this.#input,
  );

  /**
   * @param {string} hintId The id of the element that explains the keys.
   * @param {(code: string) => void} onChange
   */
  constructor(hintId, onChange) {
    this.#onChange = onChange;
    const input = this.#input;
    input.setAttribute("aria-describedby", hintId);
    input.addEventListener("input", () => {
      if (!this.#isApplyingEdit) this.#changed();
    });
    input.addEventListener("scroll", () => this.#draw());
    input.addEventListener("keydown", (event) => this.#handleKey(event));
    input.addEventListener("blur", () => (this.#tabLeaves = false));
    input.addEventListener("paste", (event) => {
      const pasted = event.clipboardData?.getData("text/plain") ?? "";
      const edit = edits.paste(this.#selection(), this.#syntax, pasted);
      if (!edit) return;
      event.preventDefault();
      this.#apply(edit);
    });
    new ResizeObserver(() => this.#draw()).observe(input);
  }

  /**
   * Shows another file, from its top. Undo does not go back past this.
   * @param {string} code
   * @param {Syntax} syntax
   */
  open(code, syntax) {
    this.#syntax = syntax;
    this.element.style.setProperty("tab-size", String(syntax.indent));
    this.#input.value = code;
    this.#input.setSelectionRange(0, 0);
    this.#input.scrollTo(0, 0);
    this.#draw();
  }

  /**
   * Shows a version that was written elsewhere, and leaves the focus and the view where they are.
   * @param {string} code
   */
  update(code) {
    const input = this.#input;
    // A textarea changes line ends, and a starter that was built on Windows may have CRLF.
    if (code.replaceAll("\r\n", "\n") === input.value) return;
    const { selectionStart, scrollLeft, scrollTop } = input;
    input.value = code;
    input.setSelectionRange(selectionStart, selectionStart);
    input.scrollTo(scrollLeft, scrollTop);
    this.#draw();
  }

  /**
   * Replaces all of the code, as an edit that can be undone.
   * @param {string} code
   */
  replaceAll(code) {
    this.#input.focus();
    this.#apply({ ...edits.replace(0, this.#input.value.length, code), start: 0, end: 0 });
    this.#input.scrollTo(0, 0);
  }

  /** @param {number | null} line Counted from 1. It is scrolled into view. */
  markError(line) {
    if (line === this.#errorLine) return;
    this.#errorLine = line;
    if (line !== null) this.#reveal(line, 2);
    this.#draw();
  }

  /** @param {number} line */
  goToLine(line) {
    const position = edits.startOfCode(this.#input.value, line);
    this.#input.setSelectionRange(position, position);
    this.#input.focus();
    this.#input.scrollLeft = 0;
    this.#reveal(line, 2);
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (MODIFIER_KEYS.includes(event.key)) return;
    const leaves = this.#tabLeaves && event.key === "Tab";
    this.#tabLeaves = event.key === "Escape";
    const edit = leaves ? null : commandFor(event)?.(this.#selection(), this.#syntax);
    if (!edit) return;
    event.preventDefault();
    this.#apply(edit);
  }

  #selection() {
    const { value, selectionStart, selectionEnd } = this.#input;
    return { text: value, start: selectionStart, end: selectionEnd };
  }

  /** @param {Edit} edit */
  #apply({ from, to, insert, start, end }) {
    const input = this.#input;
    const { value, selectionDirection, scrollTop } = input;
    if (value.slice(from, to) !== insert) {
      input.setSelectionRange(from, to);
      this.#isApplyingEdit = true;
      insertUndoably(insert);
      this.#isApplyingEdit = false;
      // Where the browser could not make the edit, it is made without undo.
      const wanted = value.slice(0, from) + insert + value.slice(to);
      if (input.value !== wanted) input.value = wanted;
    }
    input.setSelectionRange(start, end, selectionDirection);
    input.scrollTop = scrollTop;
    if (start === end) {
      this.#reveal(input.value.slice(0, start).split("\n").length, 0);
      if (insert.startsWith("\n")) input.scrollLeft = 0;
    }
    this.#changed();
  }

  #changed() {
    this.#onChange(this.#input.value);
    this.#draw();
  }

  /**
   * Scrolls no further than is needed to show a line.
   * @param {number} line
   * @param {number} context How many lines to show on each side of it.
   */
  #reveal(line, context) {
    const input = this.#input;
    const { lineHeight, padding } = this.#metrics();
    const highest = (line - 1 - context) * lineHeight;
    const lowest = (line + context) * lineHeight + 2 * padding - input.clientHeight;
    input.scrollTop = Math.min(highest, Math.max(lowest, input.scrollTop));
  }

  #metrics() {
    const { lineHeight, paddingTop } = getComputedStyle(this.#input);
    return { lineHeight: parseFloat(lineHeight) || 1, padding: parseFloat(paddingTop) || 0 };
  }

  #draw() {
    const { value, scrollTop, scrollLeft, clientHeight } = this.#input;
    const { lineHeight, padding } = this.#metrics();
    const first = Math.max(0, Math.floor((scrollTop - padding) / lineHeight));
    const last = first + Math.ceil(clientHeight / lineHeight) + 1;
    const lines = highlight(value, this.#syntax, first, last);
    const mark = (/** @type {number} */ index) =>
      classes(first + index + 1 === this.#errorLine && "has-error");
    this.#numbers.replaceChildren(
      ...lines.map((_, index) => h("div", mark(index), first + index + 1)),
    );
    this.#lines.replaceChildren(...lines.map((line, index) => h("div", mark(index), spans(line))));
    this.element.style.setProperty("--digits", String(Math.max(MIN_DIGITS, `${last}`.length)));
    const top = `${padding + first * lineHeight - scrollTop}px`;
    this.#numbers.style.marginTop = top;
    this.#lines.style.marginTop = top;
    this.#lines.style.marginLeft = `${-scrollLeft}px`;
  }
}

/** @param {KeyboardEvent} event */
function commandFor({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  // Many keyboards type a brace with Option, or with AltGr, which Windows reports as Ctrl and Alt.
  if (key === "}" && !metaKey && (altKey || !ctrlKey)) return edits.closeBlock;
  if (altKey) return null;
  if (ctrlKey || metaKey) return key === "/" ? edits.toggleComment : null;
  if (key === "Tab") return shiftKey ? edits.dedent : edits.indent;
  if (key === "Enter") return edits.newLine;
  return key === "Backspace" ? edits.deleteIndent : null;
}

/**
 * Replaces the focused textarea's selection. `execCommand` is deprecated, but nothing else adds
 * an edit to the browser's own undo history.
 * @param {string} text
 */
function insertUndoably(text) {
  if (text === "") return document.execCommand("delete");
  // Chrome and Safari insert text line by line, which takes seconds for a whole file. They insert
  // HTML in one step, and a textarea takes it as plain text. Firefox refuses it, but is quick.
  if (text.split("\n").length > MAX_LINES_AS_TEXT) {
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    if (document.execCommand("insertHTML", false, escaped)) return true;
  }
  return document.execCommand("insertText", false, text);
}

/** @param {Token[]} line */
function spans(line) {
  if (line.length > MAX_LINE_TOKENS) return [line.map(({ text }) => text).join("")];
  return line.map(({ kind, text }) => (kind === "plain" ? text : h("span", `code-${kind}`, text)));
}
