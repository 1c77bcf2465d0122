/**
 * The snapshots of a stored game, fetched in windows around the tick that is wanted.
 *
 * @import {Snapshot} from "../protocol.js"
 */

import { ApiError, api, showTrouble } from "../api.js";

const WINDOW = 128;
/** The first window after a jump is small, so that scrubbing keeps up with the hand. */
const GLANCE = 8;
/** Snapshots further than this from the wanted tick are dropped. */
const KEEP = 2 * WINDOW;
const RETRY_MS = 1000;

export class Reel {
  /** @type {Map<number, Snapshot>} */
  #snapshots = new Map();
  #wanted = 0;
  #fetching = false;
  #game;
  #lastTick;
  #arrived;

  /**
   * @param {number} game
   * @param {number} lastTick
   * @param {() => void} arrived Called after each window.
   */
  constructor(game, lastTick, arrived) {
    this.#game = game;
    this.#lastTick = lastTick;
    this.#arrived = arrived;
  }

  /** The snapshot, if it is here. It and those after it are fetched if not. @param {number} tick */
  at(tick) {
    this.#wanted = tick;
    if (!this.#fetching) void this.#fill();
    return this.#snapshots.get(tick);
  }

  /** One request at a time, each for whatever is wanted by then. */
  async #fill() {
    this.#fetching = true;
    for (let gap = this.#gap(); gap; gap = this.#gap()) {
      try {
        const path = `/games/${this.#game}/snapshots?from=${gap.from}&limit=${gap.limit}`;
        /** @type {{snapshots: Snapshot[]}} */
        const { snapshots } = await api(path);
        for (const snapshot of snapshots) this.#snapshots.set(snapshot.tick, snapshot);
        for (const tick of this.#snapshots.keys()) {
          if (Math.abs(tick - this.#wanted) > KEEP) this.#snapshots.delete(tick);
        }
        showTrouble(null);
        this.#arrived();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        showTrouble(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.#fetching = false;
  }

  #gap() {
    const horizon = Math.min(this.#lastTick, this.#wanted + WINDOW / 2);
    for (let from = this.#wanted; from <= horizon; from++) {
      if (!this.#snapshots.has(from)) {
        return { from, limit: from === this.#wanted ? GLANCE : WINDOW };
      }
    }
    return null;
  }
}
