/**
 * Shows a live game's messages in a game view: its snapshots, its countdowns, and a card while it
 * is paused or once it is void.
 *
 * @import {Child} from "../dom.js"
 * @import {Message, Snapshot} from "../protocol.js"
 * @import {GameView} from "./game-view.js"
 *
 * @typedef {"none" | "running" | "paused" | "over" | "void"} GameState
 */

import { h } from "../dom.js";
import { describeResult } from "../format.js";
import { voidCard } from "./result-card.js";
import { TickIntervalEstimator } from "./tick-interval.js";

/** A countdown is shown only for a wait longer than this. */
const MIN_COUNTDOWN_MS = 300;

export class LiveGame {
  /** @type {GameState} */
  state = "none";
  #gameView;
  #describePause;
  #tickInterval = new TickIntervalEstimator();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #countdownTimer;
  /**
   * How the previous game ended, which is shown during the countdown. In a heat, the next game
   * begins too soon for the result card to be seen.
   */
  #lastResult = "";

  /**
   * @param {GameView} gameView
   * @param {() => Child} [describePause] Returns the rest of the card that says Paused.
   */
  constructor(gameView, describePause) {
    this.#gameView = gameView;
    this.#describePause = describePause;
  }

  /** @param {Message} message */
  receive(message) {
    const gameView = this.#gameView;
    if (message.type === "welcome") {
      // If the game is still running, a new connection is sent its `start` again.
      this.forget();
    } else if (message.type === "start") {
      this.#setState("running");
      gameView.begin(message);
    } else if (message.type === "snapshot") {
      this.#show(message);
    } else if (message.type === "pause" && this.state === (message.paused ? "running" : "paused")) {
      this.#setState(message.paused ? "paused" : "running");
      const card = h("div", "card compact", h("h2", {}, "Paused"), this.#describePause?.());
      gameView.setOverlay(message.paused && card);
    } else if (message.type === "void") {
      this.#setState("void");
      gameView.markVoid();
      gameView.setOverlay(voidCard(message.reason));
      this.#lastResult = `The last game does not count: ${message.reason}`;
    } else if (message.type === "end" && message.voidReason === undefined) {
      this.#setState("over");
      gameView.finish(message);
      this.#lastResult = `Last game: ${describeResult(message.results)}`;
    }
  }

  /** Stops treating the game as live. */
  forget() {
    this.#setState("none");
  }

  /** @param {GameState} state */
  #setState(state) {
    this.#stopCountdown();
    this.state = state;
    this.#gameView.element.dataset.state = state;
  }

  /** @param {Snapshot} snapshot */
  #show(snapshot) {
    const gameView = this.#gameView;
    if (!gameView.start || this.state === "void") return;
    const { pace, tick_ms } = gameView.start;
    this.#stopCountdown();
    // The classic game's ticks become shorter than `tick_ms`.
    const fixedMs = Math.min(tick_ms, snapshot.due_in_ms || tick_ms);
    gameView.show(snapshot, pace === "fixed" ? fixedMs : this.#tickInterval.update(snapshot));
    const wait = (snapshot.due_in_ms ?? 0) - tick_ms;
    // The first tick has a countdown, and so has the one after a pause.
    if (wait > MIN_COUNTDOWN_MS && this.state === "running") {
      this.#countDown(performance.now() + wait);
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
