/**
 * Starts a run on the server, and follows it to its end. A tab has one run at a time.
 *
 * @import {Run} from "./api-types.js"
 */

import { ApiError, api, poll } from "../api.js";

const RETRY_MS = 1000;

export class Runner {
  #secret;
  #stopping = new AbortController();
  /**
   * Settles once the server has been told of the last stop.
   * @type {Promise<unknown>}
   */
  #cancelled = Promise.resolve();

  /** @param {string | undefined} secret */
  constructor(secret) {
    this.#secret = secret;
    addEventListener("pagehide", () => this.stop());
  }

  stop() {
    this.#stopping.abort();
  }

  /**
   * Stops the run in progress, and starts another. Throws an ApiError if it is refused or lost.
   * @param {object} body
   * @param {(run: Run) => void} onProgress
   * @returns {Promise<Run | null>} Null if it was stopped.
   */
  async run(body, onProgress) {
    this.stop();
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    const secret = this.#secret;
    // The server limits each visitor's runs, so it must hear of the last one's stop first.
    /** @type {Promise<Run | null>} */
    const started = this.#cancelled.then(() =>
      signal.aborted ? null : api("/editor/runs", { secret, body }),
    );
    let hasEnded = false;
    /** @type {Promise<null>} */
    const stopped = new Promise((resolve) =>
      signal.addEventListener("abort", () => {
        resolve(null);
        if (!hasEnded) this.#cancelled = this.#cancel(started);
      }),
    );
    try {
      const followed = started.then((run) => run && this.#follow(run, signal, onProgress));
      return await Promise.race([stopped, followed]);
    } finally {
      hasEnded = true;
    }
  }

  /**
   * @param {Run} run
   * @param {AbortSignal} signal
   * @param {(run: Run) => void} onProgress
   */
  async #follow(run, signal, onProgress) {
    /** @type {ApiError | undefined} */
    let refusal;
    const secret = this.#secret;
    const followToEnd = async () => {
      while (!signal.aborted && ["queued", "building", "playing"].includes(run.status)) {
        onProgress(run);
        try {
          run = await api(`/editor/runs/${run.id}?after=${run.version}`, { secret });
        } catch (error) {
          if (!(error instanceof ApiError) || error.isTransient()) throw error;
          refusal = error;
          break;
        }
      }
      return false;
    };
    // The server cancels a run that nobody asks about, so a hidden tab keeps asking.
    await poll(RETRY_MS, followToEnd, { whileHidden: true, signal });
    if (refusal) throw refusal;
    return run;
  }

  /** @param {Promise<Run | null>} started */
  async #cancel(started) {
    try {
      const run = await started;
      const options = { secret: this.#secret, body: {}, keepalive: true };
      if (run) await api(`/editor/runs/${run.id}/cancel`, options);
    } catch (error) {
      // The run never started, or the server will soon cancel it because nobody asks about it.
      if (!(error instanceof ApiError)) throw error;
    }
  }
}
