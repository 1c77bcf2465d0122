/**
 * Shows a live game's messages in a game view, with a countdown before the game starts.
 *
 * @import {Message} from "../protocol.js"
 * @import {GameView} from "./game-view.js"
 */

import { h } from "../dom.js";
import { describeResult } from "../format.js";
import { TickIntervalEstimator } from "./tick-interval.js";

/** A countdown is shown only for a wait longer than this. */
const MIN_COUNTDOWN_MS = 300;

export class LiveGame {
  #gameView;
  #tickInterval = new TickIntervalEstimator();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #countdownTimer;
  /**
   * The previous game's result, which is shown during the countdown. In a heat, the next game
   * begins too soon for the result card to be seen.
   */
  #lastResult = "";

  /** @param {GameView} gameView */
  constructor(gameView) {
    this.#gameView = gameView;
  }

  /** @param {Message} message */
  receive(message) {
    const gameView = this.#gameView;
    if (message.type === "start") {
      this.#stopCountdown();
      gameView.begin(message);
    } else if (message.type === "snapshot" && gameView.start) {
      const { pace, tick_ms } = gameView.start;
      this.#stopCountdown();
      gameView.show(message, pace === "fixed" ? tick_ms : this.#tickInterval.update(message));
      const wait = (message.due_in_ms ?? 0) - tick_ms;
      // The first tick has a countdown, and so has the one after a pause.
      if (wait > MIN_COUNTDOWN_MS) this.#countDown(performance.now() + wait);
    } else if (message.type === "end") {
      this.#stopCountdown();
      gameView.finish(message);
      this.#lastResult = `Last game: ${describeResult(message.results)}`;
    }
  }

  /** @param {number} until */
  #countDown(until) {
    const left = until - performance.now();
    const seconds = Math.ceil(left / 1000);
    if (seconds <= 0) return this.#stopCountdown();
    const lastResult = this.#gameView.snapshot?.tick === 0 && this.#lastResult;
    this.#gameView.setOverlay(
      h("p", "countdown", seconds),
      lastResult ? h("p", "card compact last-result", lastResult) : null,
    );
    this.#countdownTimer = setTimeout(() => this.#countDown(until), (left % 1000) + 5);
  }

  #stopCountdown() {
    if (this.#countdownTimer === undefined) return;
    clearTimeout(this.#countdownTimer);
    this.#countdownTimer = undefined;
    this.#gameView.setOverlay();
  }
}
