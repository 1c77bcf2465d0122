/**
 * The board with its clock, scoreboard and overlay. Live games and replays both use it.
 *
 * @import {Child} from "../dom.js"
 * @import {Outcome, Snapshot, Start} from "../protocol.js"
 */

import { classes, h, render } from "../dom.js";
import { formatClock, formatCount, formatNumber } from "../format.js";
import { Board } from "./board.js";
import { startIdleAnimation } from "./idle-animation.js";
import { renderScoreboard } from "./scoreboard.js";

const ENDING_SOON_MS = 10_000;

export class GameView {
  board = new Board();
  /** Holds the cards that are shown over the board. */
  overlay = h("div", { class: "overlay", role: "status" });
  /** The page may put its own content here, under the board. */
  belowBoard = h("div", "below-board");
  /** The page may put its own content here, under the scoreboard. */
  belowScores = h("div", "below-scores");
  /** @type {Start | undefined} */
  start;
  /** @type {Snapshot | undefined} */
  snapshot;

  #title = h("p", "overline");
  #clock = h("p", "figure clock");
  /** A small screen has no room for the scoreboard. */
  #ownScore = h("p", "figure own-apples");
  #scores = h("ol", { class: "scores", "aria-label": "Scores" });
  #stopIdleAnimation = () => {};

  /** The page may add its own content to this. */
  header = h("header", "game-header", this.#title, this.#ownScore, this.#clock);

  element = h(
    "section",
    "game-view",
    this.header,
    h("div", "board-area", this.board.element, this.overlay),
    h("div", "scoreboard", this.#scores),
    this.belowBoard,
    this.belowScores,
  );

  /**
   * Makes this view fill the page.
   * @param {HTMLElement} main
   */
  mount(main) {
    document.body.classList.add("has-game-view");
    main.replaceChildren(this.element);
  }

  /** @param {...Child} title */
  setTitle(...title) {
    render(this.#title, ...title);
  }

  /** @param {...Child} card With no arguments, the overlay is cleared. */
  setOverlay(...card) {
    this.overlay.replaceChildren();
    render(this.overlay, ...card);
  }

  /** Clears the game, and shows the idle animation. */
  showIdle() {
    if (this.element.classList.contains("idle")) return;
    this.start = this.snapshot = undefined;
    this.element.classList.add("idle");
    this.element.style.removeProperty("--aspect");
    this.#stopIdleAnimation = startIdleAnimation(this.board);
    render(this.#clock);
    render(this.#ownScore);
    render(this.#scores);
  }

  /** @param {Start} start */
  begin(start) {
    this.#stopIdleAnimation();
    this.start = start;
    this.snapshot = undefined;
    this.element.classList.remove("idle");
    this.element.style.setProperty("--aspect", String(start.rules.width / start.rules.height));
    const names = start.snakes.map(({ name }) => name);
    this.board.reset(start.rules, names, start.you);
    this.setOverlay();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} animationMs As for `Board.show`.
   */
  show(snapshot, animationMs) {
    if (!this.start) return;
    this.snapshot = snapshot;
    this.board.show(snapshot, animationMs);
    renderScoreboard(this.#scores, this.start, snapshot);
    const own = snapshot.snakes[(this.start.you ?? 0) - 1];
    render(this.#ownScore, own && [h("small", {}, "Score"), " ", h("b", {}, own.score)]);
    const ticks = snapshot.ends_at - snapshot.tick;
    // A lockstep tick lasts as long as the bots think, so the time left is shown in ticks.
    const ms = this.start.pace === "fixed" ? ticks * this.start.tick_ms : null;
    const left = ms === null ? formatNumber(ticks) : formatClock(ms);
    const endingSoon = ms !== null && ms <= ENDING_SOON_MS;
    const unit = ms === null ? "ticks left" : "left";
    render(
      this.#clock,
      h("b", classes(endingSoon && "ending-soon"), left),
      " ",
      h("small", {}, unit),
    );
  }

  /** Stops the clock of a game that has no result. */
  markVoid() {
    render(this.#clock, h("b", {}, "Void"));
  }

  /** @param {Outcome} outcome */
  finish({ results, ticks }) {
    if (!this.start || !this.snapshot) return;
    renderScoreboard(this.#scores, this.start, this.snapshot, results);
    render(this.#clock, h("b", {}, "Over"), " ", h("small", {}, formatCount(ticks, "tick")));
  }
}
