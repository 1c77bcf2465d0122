/**
 * A cache of a replay's snapshots, fetched in batches around the wanted tick.
 *
 * @import {Snapshot} from "../protocol.js"
 */

import { api, poll } from "../api.js";

const BATCH_TICKS = 128;
/** The first batch after a seek is small, so that the board keeps up with the scrubber. */
const FIRST_BATCH_TICKS = 8;
/** Snapshots further than this from the wanted tick are dropped. */
const KEEP_TICKS = 2 * BATCH_TICKS;
const RETRY_MS = 1000;

export class SnapshotCache {
  /** @type {Map<number, Snapshot>} */
  #snapshots = new Map();
  #wantedTick = 0;
  #fetching = false;
  #source;
  #signal;
  #lastTick;
  #onBatch;

  /**
   * @param {string} source
   * @param {number} lastTick
   * @param {() => void} onBatch Called after each batch arrives.
   * @param {AbortSignal} signal Stops the fetching.
   */
  constructor(source, lastTick, onBatch, signal) {
    this.#source = source;
    this.#signal = signal;
    this.#lastTick = lastTick;
    this.#onBatch = onBatch;
  }

  /**
   * Returns the tick's snapshot if it is cached. Starts to fetch it and those after it, if any are
   * missing.
   * @param {number} tick
   */
  get(tick) {
    this.#wantedTick = tick;
    if (!this.#fetching) void this.#fetchMissing();
    return this.#snapshots.get(tick);
  }

  /**
   * Sends one request at a time, each for the tick that is wanted at that moment. After an error
   * that cannot pass, it sends no more.
   */
  async #fetchMissing() {
    this.#fetching = true;
    while (this.#nextBatch()) {
      const fetchOnce = () => this.#fetchBatch().then(() => false);
      if (!(await poll(RETRY_MS, fetchOnce, { signal: this.#signal }))) return;
    }
    this.#fetching = false;
  }

  async #fetchBatch() {
    const batch = this.#nextBatch();
    if (!batch) return;
    const path = `${this.#source}/snapshots?from=${batch.from}&limit=${batch.limit}`;
    /** @type {{snapshots: Snapshot[]}} */
    const { snapshots } = await api(path);
    for (const snapshot of snapshots) this.#snapshots.set(snapshot.tick, snapshot);
    for (const tick of this.#snapshots.keys()) {
      if (Math.abs(tick - this.#wantedTick) > KEEP_TICKS) this.#snapshots.delete(tick);
    }
    if (!this.#signal.aborted) this.#onBatch();
  }

  #nextBatch() {
    const prefetchUntil = Math.min(this.#lastTick, this.#wantedTick + BATCH_TICKS / 2);
    for (let from = this.#wantedTick; from <= prefetchUntil; from++) {
      if (!this.#snapshots.has(from)) {
        return { from, limit: from === this.#wantedTick ? FIRST_BATCH_TICKS : BATCH_TICKS };
      }
    }
    return null;
  }
}
