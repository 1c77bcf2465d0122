/**
 * The rivals from the weakest to the strongest, with those that are beaten and the next goal.
 *
 * @import {EditorInfo} from "./api-types.js"
 * @import {Preferences} from "./preferences.js"
 */

import { h, render } from "../dom.js";
import { icon } from "../icons.js";

export class RivalPicker {
  #info;
  #preferences;
  #goal = h("small", "muted");
  #options;

  /**
   * @param {EditorInfo} info
   * @param {Preferences} preferences
   */
  constructor(info, preferences) {
    this.#info = info;
    this.#preferences = preferences;
    const remembered = info.rivals.find((rival) => rival === preferences.get().rival);
    this.chosen = remembered ?? this.#nextGoal() ?? info.rivals[0] ?? "";
    this.#options = info.rivals.map((rival) => {
      const input = h("input", { type: "radio", name: "rival", value: rival });
      input.addEventListener("change", () => this.choose(rival));
      return { rival, input, text: h("span") };
    });
    this.element = h(
      "div",
      "rivals",
      h(
        "div",
        { class: "level-picker", role: "radiogroup", "aria-label": "Rival" },
        h("span", "muted", "against"),
        this.#options.map(({ input, text }) => h("label", {}, input, text)),
      ),
      this.#goal,
    );
    this.#draw();
  }

  /** @param {string} rival */
  choose(rival) {
    this.chosen = rival;
    this.#preferences.set({ rival });
    this.#draw();
  }

  /** @param {string} rival */
  markBeaten(rival) {
    this.#preferences.set({ beaten: [...new Set([...this.#beaten(), rival])] });
    this.#draw();
  }

  #beaten() {
    return this.#preferences.get().beaten ?? [];
  }

  /** The rival after the strongest one that is beaten. */
  #nextGoal() {
    const { rivals } = this.#info;
    return rivals[Math.max(-1, ...this.#beaten().map((rival) => rivals.indexOf(rival))) + 1];
  }

  #draw() {
    const { wins_to_beat, series_games, rivals } = this.#info;
    for (const { rival, input, text } of this.#options) {
      const isBeaten = this.#beaten().includes(rival);
      input.checked = rival === this.chosen;
      input.setAttribute("aria-label", isBeaten ? `${rival}, beaten` : rival);
      render(text, isBeaten && icon("check"), rival);
    }
    const goal = this.#nextGoal();
    render(
      this.#goal,
      goal
        ? [`Next goal: win ${wins_to_beat} of ${series_games} against `, h("b", {}, goal), "."]
        : [icon("crown"), ` You have beaten ${rivals[rivals.length - 1]}, the strongest rival.`],
    );
  }
}
