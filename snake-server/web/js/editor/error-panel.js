/**
 * Shows why code did not build or crashed, until the code is changed.
 *
 * @import {Program, RunError} from "./api-types.js"
 * @import {CodePane} from "./code-pane.js"
 */

import { h, render } from "../dom.js";
import { formatNumber } from "../format.js";
import { button } from "./button.js";

export class ErrorPanel {
  element = h("div", { class: "code-error", role: "alert" });

  #pane;
  /**
   * What the editor held when the error was shown.
   * @type {Program | undefined}
   */
  #shownFor;

  /** @param {CodePane} pane */
  constructor(pane) {
    this.#pane = pane;
  }

  /**
   * @param {RunError} error
   * @param {Program} program What was run. The editor may hold other code by now.
   */
  show({ message, line, tick, output }, program) {
    const { editor } = this.#pane;
    this.#shownFor = this.#pane.program();
    const isCurrent = isSameProgram(program, this.#shownFor);
    const shownLine = isCurrent ? line : null;
    const log = { class: "log", tabindex: 0, role: "group", "aria-label": "Full output" };
    const panel = h(
      "div",
      "panel",
      h(
        "p",
        "panel-heading",
        shownLine !== null &&
          button("button small", () => editor.goToLine(shownLine), `Go to line ${shownLine}`),
        h("code", "error-text", message),
        tick !== null && h("small", "muted", `at tick ${formatNumber(tick)}`),
        !isCurrent && h("small", "muted", "The code has changed since this run."),
      ),
      output.trim() !== "" &&
        h("details", {}, h("summary", {}, "Full output"), h("pre", log, output)),
    );
    this.element.replaceChildren(panel);
    editor.markError(shownLine);
    panel.scrollIntoView({ block: "nearest" });
  }

  clearIfOutOfDate() {
    if (this.#shownFor && !isSameProgram(this.#shownFor, this.#pane.program())) this.clear();
  }

  clear() {
    this.#shownFor = undefined;
    render(this.element);
    this.#pane.editor.markError(null);
  }
}

/**
 * @param {Program} a
 * @param {Program} b
 */
function isSameProgram(a, b) {
  return a.language === b.language && a.code === b.code;
}
