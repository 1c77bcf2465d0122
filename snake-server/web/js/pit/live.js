/**
 * Puts a live game's messages on a stage.
 *
 * @import {Child} from "../dom.js"
 * @import {Message, Outcome, Snapshot} from "../protocol.js"
 * @import {Stage} from "./stage.js"
 */

import { h } from "../dom.js";
import { count, verdict } from "../words.js";
import { Link } from "./link.js";
import { mascot } from "./portraits.js";

/** The shortest wait that is counted down. */
const COUNTDOWN_MS = 300;

/** How long a snake takes to cross a cell, judged by how snapshots have been arriving. */
export class Rhythm {
  #last = 0;
  #mean = 100;

  /** @param {Snapshot} snapshot */
  beat({ tick }) {
    const now = performance.now();
    if (tick > 1) this.#mean += (Math.min(now - this.#last, 500) - this.#mean) / 4;
    this.#last = now;
    return this.#mean;
  }
}

export class Live {
  #stage;
  #rhythm = new Rhythm();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #countdown;
  /** How the game before ended. In a heat, the next begins too soon for its card to be seen. */
  #lastVerdict = "";

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
  }

  /** @param {Message} message */
  receive(message) {
    const stage = this.#stage;
    if (message.type === "start") {
      this.#stopCountdown();
      stage.begin(message);
    } else if (message.type === "snapshot" && stage.start) {
      const { pace, tick_ms } = stage.start;
      this.#stopCountdown();
      stage.show(message, pace === "fixed" ? tick_ms : this.#rhythm.beat(message));
      const wait = (message.due_in_ms ?? 0) - tick_ms;
      // The first tick has a countdown, and so has the one after a pause.
      if (wait > COUNTDOWN_MS) this.#countDown(performance.now() + wait);
    } else if (message.type === "end") {
      this.#stopCountdown();
      stage.finish(message);
      this.#lastVerdict = `Last game: ${verdict(message.results)}`;
    }
  }

  /** @param {number} until */
  #countDown(until) {
    const left = until - performance.now();
    const seconds = Math.ceil(left / 1000);
    if (seconds <= 0) return this.#stopCountdown();
    const recap = this.#stage.snapshot?.tick === 0 && this.#lastVerdict;
    this.#stage.cover(
      h("p", "countdown", seconds),
      recap ? h("p", "card strip recap", recap) : null,
    );
    this.#countdown = setTimeout(() => this.#countDown(until), (left % 1000) + 5);
  }

  #stopCountdown() {
    if (this.#countdown === undefined) return;
    clearTimeout(this.#countdown);
    this.#countdown = undefined;
    this.#stage.cover();
  }
}

/** A connection that watches one game or pit at a time, and again after a drop. */
export class Spectator {
  /** @type {{game: number} | {pit: string} | undefined} */
  #target;
  /** @type {Link | undefined} */
  #link;
  #receive;

  /** @param {(message: Message) => void} receive */
  constructor(receive) {
    this.#receive = receive;
  }

  /** @param {{game: number} | {pit: string}} target */
  watch(target) {
    this.#target = target;
    const ask = () => this.#link?.send({ type: "watch", ...this.#target });
    if (this.#link) return ask();
    this.#link = new Link({
      hello: () => ({}),
      receive: (message) => (message.type === "welcome" ? ask() : this.#receive(message)),
    });
  }

  stop() {
    this.#link?.close();
    this.#link = undefined;
  }
}

/**
 * @param {Outcome} outcome
 * @param {number | null} you
 * @param {...Child} rest
 */
export function resultCard({ results }, you, ...rest) {
  const first = results.filter(({ rank }) => rank === 1);
  const won = results.length > 1 && first.length === 1 && first[0]?.id === you;
  return h(
    "div",
    "card result",
    h(
      "p",
      "winners",
      first.slice(0, 3).map(({ id }) => mascot(id)),
    ),
    h("h2", {}, won ? "You win!" : verdict(results)),
    results.length > 1 && h("p", "muted", `with ${count(first[0]?.score ?? 0, "apple")}`),
    ...rest,
  );
}
