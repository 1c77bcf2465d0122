/** @import {Snapshot} from "../protocol.js" */

/** Estimates the time between ticks, as a moving average of the gaps between snapshots. */
export class TickIntervalEstimator {
  #lastArrival = 0;
  #meanMs = 100;

  /** @param {Snapshot} snapshot */
  update({ tick }) {
    const now = performance.now();
    const gap = Math.min(now - this.#lastArrival, 500);
    if (tick > 1) this.#meanMs += (gap - this.#meanMs) / 4;
    this.#lastArrival = now;
    return this.#meanMs;
  }
}
