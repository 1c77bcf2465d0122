/**
 * The panel beside the code. It shows a replay under a caption, or the reference.
 *
 * @import {Child} from "../dom.js"
 * @import {ReplayOptions} from "../replay/viewer.js"
 */

import { ApiError } from "../api.js";
import { h, render } from "../dom.js";
import { formatSentence } from "../format.js";
import { openReplay } from "../replay/viewer.js";
import { button } from "./button.js";

export class ReplayPane {
  /** The page puts the reference here. */
  reference = h("div", {
    class: "panel reference",
    tabindex: 0,
    role: "region",
    "aria-label": "Reference",
  });

  #caption = h("p", { class: "replay-caption", role: "status" });
  #toggle = button("button small", () => this.#showReference(this.reference.hidden));
  #heading = h("div", { class: "panel-heading", hidden: true }, this.#caption, this.#toggle);
  #frame = h("div", "replay-frame");
  #loading = new AbortController();
  #closeReplay = () => {};

  element = h(
    "section",
    { class: "replay-pane", "aria-label": "Replay" },
    this.#heading,
    h("div", "replay-or-reference", this.#frame, this.reference),
  );

  /**
   * The replay on show stays until the new one has loaded.
   * @param {string} source
   * @param {ReplayOptions} options
   * @param {...Child} caption
   */
  async open(source, options, ...caption) {
    const container = h("div", "loading");
    this.#loading.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    this.#frame.append(container);
    let close = () => {};
    try {
      ({ close } = await openReplay(container, source, {
        ...options,
        embedded: true,
        hasEditor: false,
        signal,
      }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      render(container, h("p", { class: "empty", role: "alert" }, formatSentence(error.message)));
    }
    const remove = () => {
      close();
      container.remove();
    };
    if (signal.aborted) return remove();
    const hadFocus = this.#frame.contains(document.activeElement);
    this.#closeReplay();
    this.#closeReplay = remove;
    container.classList.remove("loading");
    this.#heading.hidden = false;
    this.setCaption(...caption);
    this.#showReference(false);
    const focusable = container.querySelector("[tabindex]");
    if (hadFocus)
      (focusable instanceof HTMLElement ? focusable : this.#toggle).focus({ preventScroll: true });
  }

  /** @param {...Child} caption */
  setCaption(...caption) {
    render(this.#caption, ...caption);
  }

  /** On a narrow screen this panel is below the code, and may be out of sight. */
  scrollIntoView() {
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} isShown */
  #showReference(isShown) {
    this.reference.hidden = !isShown;
    this.#frame.classList.toggle("covered", isShown);
    render(this.#toggle, isShown ? "Replay" : "Reference");
  }
}
