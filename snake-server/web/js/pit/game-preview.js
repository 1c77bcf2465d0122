/**
 * The home page's board. It shows a running game if there is one, or else the idle animation.
 *
 * @import {RunningGame} from "../api-types.js"
 * @import {Message} from "../protocol.js"
 */

import { h, render } from "../dom.js";
import { EXHIBITION } from "../pit-names.js";
import { Board } from "./board.js";
import { startIdleAnimation } from "./idle-animation.js";
import { Spectator } from "./spectator.js";
import { TickIntervalEstimator } from "./tick-interval.js";

export class GamePreview {
  #board = new Board();
  #badge = h("span", "badge");
  element = h(
    "a",
    { class: "game-preview", href: "/watch", "aria-label": "Watch" },
    this.#board.element,
    this.#badge,
  );

  #spectator = new Spectator((message) => this.#receive(message));
  #tickInterval = new TickIntervalEstimator();
  /** @type {(() => void) | undefined} */
  #stopIdleAnimation = startIdleAnimation(this.#board);
  /** @type {number | undefined} */
  #game;

  /**
   * Chooses a game to show, and stays with it for as long as it runs.
   * @param {RunningGame[]} running
   */
  chooseGame(running) {
    if (running.some(({ game }) => game === this.#game)) return;
    this.#game = (running.find(({ pit }) => pit !== EXHIBITION) ?? running[0])?.game;
    if (this.#game !== undefined) return this.#spectator.watch({ game: this.#game });
    this.#spectator.stop();
    this.#stopIdleAnimation ??= startIdleAnimation(this.#board);
    this.element.href = "/watch";
    render(this.#badge);
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "start") {
      this.#stopIdleAnimation?.();
      this.#stopIdleAnimation = undefined;
      this.#board.reset(
        message.rules,
        message.snakes.map(({ name }) => name),
      );
      this.element.href = `/games/${message.game}`;
      render(this.#badge, h("span", "tag live", "Live"));
    } else if (message.type === "snapshot") {
      this.#board.show(message, this.#tickInterval.update(message));
    } else if (message.type === "pause" && message.paused) {
      render(this.#badge, h("span", "tag pending", "Paused"));
    } else if (message.type === "pause") {
      render(this.#badge, h("span", "tag live", "Live"));
    } else {
      render(this.#badge);
    }
  }
}
