/**
 * A board with its clock, scoreboard and overlay: what live games and replays have in common.
 *
 * @import {Child} from "../dom.js"
 * @import {Outcome, Snapshot, Start} from "../protocol.js"
 */

import { classes, h, show } from "../dom.js";
import { clock, count, figure } from "../words.js";
import { Board } from "./board.js";
import { parade } from "./parade.js";
import { showScores } from "./scoreboard.js";

const HURRY_MS = 10_000;

export class Stage {
  board = new Board();
  /** Cards that cover the board. */
  overlay = h("div", { class: "overlay", role: "status" });
  /** Under the board. */
  below = h("div", "below");
  /** Under the scoreboard. */
  extras = h("div", "extras");
  /** @type {Start | undefined} */
  start;
  /** @type {Snapshot | undefined} */
  snapshot;

  #title = h("p", "eyebrow");
  #clock = h("p", "clock");
  #scores = h("ol", { class: "scores", "aria-label": "Scores" });
  #stopParade = () => {};

  element = h(
    "section",
    "stage",
    h("header", "hud", this.#title, this.#clock),
    h("div", "arena", this.board.element, this.overlay),
    h("div", "scoreboard", this.#scores),
    this.below,
    this.extras,
  );

  /** Gives it the whole page. @param {HTMLElement} main */
  mount(main) {
    document.body.classList.add("staged");
    main.replaceChildren(this.element);
  }

  /** @param {...Child} title */
  setTitle(...title) {
    show(this.#title, ...title);
  }

  /** @param {...Child} card Nothing uncovers the board. */
  cover(...card) {
    this.overlay.replaceChildren();
    show(this.overlay, ...card);
  }

  /** Shows that there is no game. */
  idle() {
    if (this.element.classList.contains("idle")) return;
    this.start = this.snapshot = undefined;
    this.element.classList.add("idle");
    this.element.style.removeProperty("--shape");
    this.#stopParade = parade(this.board);
    show(this.#clock);
    show(this.#scores);
  }

  /** @param {Start} start */
  begin(start) {
    this.#stopParade();
    [this.start, this.snapshot] = [start, undefined];
    this.element.classList.remove("idle");
    this.element.style.setProperty("--shape", String(start.rules.width / start.rules.height));
    const names = start.snakes.map(({ name }) => name);
    this.board.reset(start.rules, names, start.you);
    this.cover();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} glide As for `Board.show`.
   */
  show(snapshot, glide) {
    if (!this.start) return;
    this.snapshot = snapshot;
    this.board.show(snapshot, glide);
    showScores(this.#scores, this.start, snapshot);
    const ticks = snapshot.ends_at - snapshot.tick;
    // Lockstep ticks last as long as the bots think, so they cannot be told in seconds.
    const ms = this.start.pace === "fixed" ? ticks * this.start.tick_ms : null;
    const left = ms === null ? figure(ticks) : clock(ms);
    const hurry = ms !== null && ms <= HURRY_MS;
    const unit = ms === null ? "ticks left" : "left";
    show(this.#clock, h("b", classes(hurry && "hurry"), left), " ", h("small", {}, unit));
  }

  /** @param {Outcome} outcome */
  finish({ results, ticks }) {
    if (!this.start || !this.snapshot) return;
    showScores(this.#scores, this.start, this.snapshot, results);
    show(this.#clock, h("b", {}, "Over"), " ", h("small", {}, count(ticks, "tick")));
  }
}
