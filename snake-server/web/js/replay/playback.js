/**
 * Plays a replay in a game view, with playback controls under the board.
 *
 * @import {GameView} from "../pit/game-view.js"
 * @import {Outcome, Start} from "../protocol.js"
 * @import {Timeline} from "./score-chart.js"
 */

import { h, onClick, render } from "../dom.js";
import { formatNumber } from "../format.js";
import { icon } from "../icons.js";
import { deathMarks } from "./death-marks.js";
import { scoreChart } from "./score-chart.js";
import { SnapshotCache } from "./snapshot-cache.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** How long a lockstep game's tick is shown. Its real ticks may have taken microseconds. */
const LOCKSTEP_TICK_MS = 100;
/** Browsers refuse to rewrite the URL much more often than this. */
const URL_UPDATE_MS = 350;
const PANELS = ".below-scores, .drawings-panel, .file-menu";

/** The tick that the page's URL links to, if any. */
export function tickInUrl() {
  const tick = Number.parseInt(new URLSearchParams(location.search).get("tick") ?? "");
  return Number.isNaN(tick) ? undefined : tick;
}

export class Playback {
  #tick = 0;
  #playing = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #urlTimer;
  #gameView;
  #outcome;
  #embedded;
  #onShow;
  #snapshots;
  #tickMs;
  #toggle = h("button", { class: "button primary icon-only", "data-action": "toggle" });
  #position = h("output", "position");
  #scrubber = h("input", { type: "range", min: 0, "aria-label": "Tick" });
  #speed = h(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((speed) => h("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
  );

  /**
   * @param {GameView} gameView
   * @param {Outcome} outcome
   * @param {{start: Start} & Timeline} timeline
   * @param {object} options
   * @param {string} options.source
   * @param {boolean} options.embedded
   * @param {AbortSignal} options.signal Stops it.
   * @param {Element} options.menu Goes at the end of the controls.
   * @param {() => void} options.onShow Called when another snapshot has been shown.
   */
  constructor(gameView, outcome, timeline, { source, embedded, signal, menu, onShow }) {
    this.#onShow = onShow;
    this.#embedded = embedded;
    this.#gameView = gameView;
    this.#outcome = outcome;
    this.#tickMs = timeline.start.pace === "fixed" ? timeline.start.tick_ms : LOCKSTEP_TICK_MS;
    this.#snapshots = new SnapshotCache(
      source,
      outcome.ticks,
      () => this.#showCurrentTick(),
      signal,
    );
    this.#scrubber.max = String(outcome.ticks);
    // The results have each snake's fault as well as its name.
    gameView.begin({ ...timeline.start, snakes: outcome.results });
    gameView.element.classList.add("has-playback");
    gameView.belowBoard.append(this.#buildControls(timeline, menu));
    this.#listen(signal);
    signal.addEventListener("abort", () => {
      clearTimeout(this.#timer);
      clearTimeout(this.#urlTimer);
    });
  }

  /**
   * Pauses at a tick.
   * @param {number} tick
   */
  seek(tick) {
    this.#setPlaying(false);
    this.#tick = Math.max(0, Math.min(this.#outcome.ticks, tick));
    this.#showCurrentTick();
    this.#updateUrl(`?tick=${this.#tick}`);
  }

  play() {
    if (this.#tick === this.#outcome.ticks) this.#tick = 0;
    this.#setPlaying(true);
    this.#showCurrentTick();
    this.#updateUrl("");
    this.#schedule();
  }

  /** When ticks are shorter than a display frame, one step covers several ticks. */
  #stepSize() {
    const ms = this.#tickMs / Number(this.#speed.value);
    const stride = Math.ceil(16 / ms);
    return { stride, ms: ms * stride };
  }

  #schedule() {
    const { stride, ms } = this.#stepSize();
    this.#timer = setTimeout(() => {
      if (this.#gameView.snapshot?.tick === this.#tick) {
        this.#tick = Math.min(this.#outcome.ticks, this.#tick + stride);
        this.#showCurrentTick();
      }
      if (this.#tick < this.#outcome.ticks) this.#schedule();
      else this.#setPlaying(false);
    }, ms);
  }

  #showCurrentTick() {
    const { ticks } = this.#outcome;
    const snapshot = this.#snapshots.get(this.#tick);
    this.#scrubber.value = String(this.#tick);
    if (!snapshot || snapshot === this.#gameView.snapshot) return;
    const stepped = this.#playing || snapshot.tick - 1 === this.#gameView.snapshot?.tick;
    this.#gameView.show(snapshot, stepped ? this.#stepSize().ms : 0);
    if (snapshot.tick === ticks) this.#gameView.finish(this.#outcome);
    render(
      this.#position,
      h("b", {}, `Tick ${formatNumber(snapshot.tick)}`),
      " ",
      h("span", {}, `of ${formatNumber(ticks)}`),
    );
    this.#onShow();
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    clearTimeout(this.#timer);
    this.#playing = playing;
    this.#toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
    render(this.#toggle, icon(playing ? "pause" : "play"));
  }

  /**
   * Updates the URL, so that it links to what is shown.
   * @param {string} query
   */
  #updateUrl(query) {
    if (this.#embedded) return;
    clearTimeout(this.#urlTimer);
    const rewrite = () => history.replaceState(null, "", location.pathname + query);
    this.#urlTimer = setTimeout(rewrite, URL_UPDATE_MS);
  }

  /**
   * @param {Timeline} timeline
   * @param {Element} menu
   */
  #buildControls(timeline, menu) {
    const { results } = this.#outcome;
    const stepButton = (/** @type {"back" | "forward"} */ action) =>
      h(
        "button",
        { class: "button icon-only", "data-action": action, "aria-label": `Step ${action}` },
        icon(action),
      );
    return h(
      "div",
      "playback-controls",
      h(
        "div",
        "timeline",
        deathMarks(this.#outcome),
        scoreChart(timeline, results),
        h("small", "overline", "Apples"),
        this.#scrubber,
      ),
      h(
        "div",
        "buttons",
        [stepButton("back"), this.#toggle, stepButton("forward"), this.#speed, this.#position],
        menu,
      ),
    );
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    /** @type {Record<string, (ticks: number) => void>} */
    const actions = {
      toggle: () => (this.#playing ? this.seek(this.#tick) : this.play()),
      back: (ticks) => this.seek(this.#tick - ticks),
      forward: (ticks) => this.seek(this.#tick + ticks),
      first: () => this.seek(0),
      last: () => this.seek(Infinity),
    };
    /** @type {Record<string, string>} */
    const keys = {
      " ": "toggle",
      ArrowLeft: "back",
      ArrowRight: "forward",
      Home: "first",
      End: "last",
    };
    onClick(this.#gameView.element, "action", (action) => actions[action]?.(1));
    onClick(this.#gameView.element, "tick", (tick) => this.seek(Number(tick)));
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));
    // Space presses a panel's button that was reached with Tab, but not one that was clicked.
    let isTabbing = false;
    addEventListener("pointerdown", () => (isTabbing = false), { signal });
    addEventListener("keyup", ({ key }) => (isTabbing ||= key === "Tab"), { signal });
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const isInPanel = event.target instanceof HTMLButtonElement && event.target.closest(PANELS);
      if (event.key === " " && isTabbing && isInPanel) return;
      const action = actions[keys[event.key] ?? ""];
      // These elements handle the key themselves when they have the focus.
      const selector = event.key === " " ? "[data-action=toggle], select, summary" : "select";
      const handledByTarget = event.target instanceof Element && event.target.matches(selector);
      if (!action || handledByTarget || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      // Some browsers would still click a focused button when Space is released.
      if (event.key === " " && event.target instanceof HTMLButtonElement) {
        if (this.#embedded) this.#gameView.element.focus({ preventScroll: true });
        else event.target.blur();
      }
      action(event.shiftKey ? 10 : 1);
    };
    if (this.#embedded) {
      // A click on the board then gives the replay the keys.
      this.#gameView.element.tabIndex = -1;
      this.#gameView.element.addEventListener("keydown", onKey);
    } else {
      addEventListener("keydown", onKey, { signal });
    }
  }
}
