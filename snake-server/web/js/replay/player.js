/**
 * Plays a stored game on a stage, with its transport under the board.
 *
 * @import {Outcome, Start} from "../protocol.js"
 * @import {Stage} from "../pit/stage.js"
 * @import {Timeline} from "./plot.js"
 */

import { h, onClick, show } from "../dom.js";
import { icon } from "../icons.js";
import { skinOf } from "../pit/skins.js";
import { describeDeath, figure } from "../words.js";
import { scorePlot } from "./plot.js";
import { Reel } from "./reel.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** A tick of a lockstep game, whose real ticks may have taken microseconds. */
const LOCKSTEP_MS = 100;
/** Browsers refuse to rewrite the address much more often than this. */
const ADDRESS_MS = 350;

export class Player {
  #tick = 0;
  #playing = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #addressTimer;
  #stage;
  #outcome;
  #reel;
  #tickMs;
  #toggle = h("button", { class: "button primary round", "data-do": "toggle" });
  #position = h("output", "position");
  #scrubber = h("input", { type: "range", min: 0, "aria-label": "Tick" });
  #speed = h(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((speed) => h("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
  );

  /**
   * @param {Stage} stage
   * @param {Outcome} outcome
   * @param {{start: Start} & Timeline} timeline
   */
  constructor(stage, outcome, timeline) {
    this.#stage = stage;
    this.#outcome = outcome;
    this.#tickMs = timeline.start.pace === "fixed" ? timeline.start.tick_ms : LOCKSTEP_MS;
    this.#reel = new Reel(outcome.game, outcome.ticks, () => this.#present());
    this.#scrubber.max = String(outcome.ticks);
    stage.begin(timeline.start);
    stage.below.append(this.#transport(timeline));
    this.#listen();
  }

  /** Goes to a tick and stays there. @param {number} tick */
  seek(tick) {
    this.#setPlaying(false);
    this.#tick = Math.max(0, Math.min(this.#outcome.ticks, tick));
    this.#present();
    this.#setAddress(`?tick=${this.#tick}`);
  }

  play() {
    if (this.#tick === this.#outcome.ticks) this.#tick = 0;
    this.#setPlaying(true);
    this.#present();
    this.#setAddress("");
    this.#schedule();
  }

  /** At speeds above a screen's own, one step covers several ticks. */
  #pace() {
    const ms = this.#tickMs / Number(this.#speed.value);
    const stride = Math.ceil(16 / ms);
    return { stride, ms: ms * stride };
  }

  #schedule() {
    const { stride, ms } = this.#pace();
    this.#timer = setTimeout(() => {
      if (this.#stage.snapshot?.tick === this.#tick) {
        this.#tick = Math.min(this.#outcome.ticks, this.#tick + stride);
        this.#present();
      }
      if (this.#tick < this.#outcome.ticks) this.#schedule();
      else this.#setPlaying(false);
    }, ms);
  }

  #present() {
    const { ticks } = this.#outcome;
    const snapshot = this.#reel.at(this.#tick);
    this.#scrubber.value = String(this.#tick);
    if (!snapshot || snapshot === this.#stage.snapshot) return;
    const stepped = this.#playing || snapshot.tick - 1 === this.#stage.snapshot?.tick;
    this.#stage.show(snapshot, stepped ? this.#pace().ms : 0);
    if (snapshot.tick === ticks) this.#stage.finish(this.#outcome);
    show(
      this.#position,
      h("b", {}, `Tick ${figure(snapshot.tick)}`),
      " ",
      h("span", {}, `of ${figure(ticks)}`),
    );
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    clearTimeout(this.#timer);
    this.#playing = playing;
    this.#toggle.ariaLabel = playing ? "Pause" : "Play";
    show(this.#toggle, icon(playing ? "pause" : "play"));
  }

  /** Keeps the address a link to what is shown. @param {string} query */
  #setAddress(query) {
    clearTimeout(this.#addressTimer);
    const rewrite = () => history.replaceState(null, "", location.pathname + query);
    this.#addressTimer = setTimeout(rewrite, ADDRESS_MS);
  }

  /** @param {Timeline} timeline */
  #transport(timeline) {
    const { game, results, ticks } = this.#outcome;
    const deaths = results.map(({ id, name, death }) => {
      if (!death) return null;
      const label = `${name} ${describeDeath(death, results)} at tick ${figure(death.tick)}`;
      const style = `left: ${(100 * death.tick) / ticks}%; color: ${skinOf(id).colour}`;
      // The tick before a death is the last that shows the snake, and so how it came about.
      const attributes = { "data-tick": death.tick - 1, style, title: label, "aria-label": label };
      return h("button", attributes, icon("cross"));
    });
    const step = (/** @type {"back" | "forward"} */ way) =>
      h(
        "button",
        { class: "button round", "data-do": way, "aria-label": `Step ${way}` },
        icon(way),
      );
    const download = { href: `/api/games/${game}/replay`, download: true, title: "Download" };
    return h(
      "div",
      "transport",
      h(
        "div",
        "timeline",
        h("div", "deaths", deaths),
        scorePlot(timeline, results),
        h("small", "eyebrow", "Apples"),
        this.#scrubber,
      ),
      h(
        "div",
        "buttons",
        [step("back"), this.#toggle, step("forward"), this.#speed, this.#position],
        h("a", { class: "button round", ...download }, icon("download")),
      ),
    );
  }

  #listen() {
    /** @type {Record<string, (by: number) => void>} */
    const actions = {
      toggle: () => (this.#playing ? this.seek(this.#tick) : this.play()),
      back: (by) => this.seek(this.#tick - by),
      forward: (by) => this.seek(this.#tick + by),
      first: () => this.seek(0),
      last: () => this.seek(Infinity),
    };
    /** @type {Record<string, string>} */
    const keys = { " ": "toggle", ArrowLeft: "back", ArrowRight: "forward" };
    Object.assign(keys, { Home: "first", End: "last" });
    onClick(this.#stage.element, "do", (action) => actions[action]?.(1));
    onClick(this.#stage.element, "tick", (tick) => this.seek(Number(tick)));
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));
    addEventListener("keydown", (event) => {
      const action = actions[keys[event.key] ?? ""];
      const owner = event.key === " " ? "button, select" : "select";
      const taken = event.target instanceof Element && event.target.matches(owner);
      if (!action || taken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action(event.shiftKey ? 10 : 1);
    });
  }
}
