/**
 * The editor's dialog. It shows one thing at a time, under a title.
 *
 * @import {Child} from "../dom.js"
 */

import { h, render } from "../dom.js";
import { Modal } from "../modal.js";
import { button } from "./button.js";

export class Dialog {
  #title = h("h2", { id: "editor-dialog-title" });
  #frame = h("div", "page-section");
  #body = h("div");
  #modal = new Modal({ class: "editor-dialog", "aria-labelledby": this.#title.id }, this.#frame);

  constructor() {
    const close = button("button small", () => this.close(), "Close");
    this.#frame.append(h("div", "title-row", this.#title, close), this.#body);
  }

  /**
   * @param {string} title
   * @param {...Child} content
   * @returns {HTMLElement} What holds the content, until something else is shown.
   */
  show(title, ...content) {
    const body = h("div", "page-section", ...content);
    this.#body.replaceWith(body);
    this.#body = body;
    render(this.#title, title);
    this.#modal.element.classList.remove("wide");
    // Opening it again would forget where the focus goes back to.
    if (this.isOpen()) this.#modal.element.focus();
    else this.#modal.open();
    return body;
  }

  /** Makes room for code, until something else is shown. */
  widen() {
    this.#modal.element.classList.add("wide");
  }

  /** @param {HTMLElement} body */
  isShowing(body) {
    return this.isOpen() && body === this.#body;
  }

  isOpen() {
    return this.#modal.isOpen();
  }

  close() {
    this.#modal.close();
  }
}
