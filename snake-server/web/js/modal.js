/** A modal dialog. Safari 15 has no <dialog> element. */

import { h } from "./dom.js";

export class Modal {
  #backdrop;
  /**
   * What had the focus before the dialog opened.
   * @type {Element | null}
   */
  #opener = null;

  /**
   * @param {import("./dom.js").Attributes} attributes
   * @param {HTMLElement} content
   */
  constructor(attributes, content) {
    const modal = { role: "dialog", "aria-modal": "true", tabindex: -1 };
    this.element = h("div", { ...attributes, ...modal }, content);
    this.#backdrop = h("div", { class: "modal", hidden: true }, this.element);
    document.body.append(this.#backdrop);
    document.addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && this.isOpen()) this.close();
    });
    // The Tab key must not reach the page behind.
    document.addEventListener("focusin", ({ target }) => {
      const isInside = target instanceof Node && this.element.contains(target);
      if (this.isOpen() && !isInside) this.element.focus();
    });
  }

  isOpen() {
    return !this.#backdrop.hidden;
  }

  open() {
    this.#opener = document.activeElement;
    this.#backdrop.hidden = false;
    this.element.focus();
  }

  close() {
    this.#backdrop.hidden = true;
    if (this.#opener instanceof HTMLElement) this.#opener.focus();
  }
}
