/**
 * The state of the page's connection to the server, and the banner that shows it.
 *
 * Each socket and each loop of HTTP requests has a `ConnectionState`. The page shows the worst of
 * them, so one that works cannot hide one that does not.
 *
 * @typedef {"working" | "retrying" | "refused" | "stopped"} Status
 */

import { formatSentence } from "./format.js";

/** @type {Status[]} */
const WORST_FIRST = ["stopped", "refused", "retrying"];

/** @type {Set<ConnectionState>} */
const failing = new Set();

export class ConnectionState {
  /** @type {Status} */
  status = "working";
  /** What the banner says. */
  text = "";

  /** @param {"socket" | "http"} transport */
  constructor(transport) {
    this.transport = transport;
  }

  /** The connection works, or is no longer wanted. */
  clear() {
    this.#set("working", "");
  }

  /**
   * An error that may pass. The caller must try again.
   * @param {string} reason
   */
  retrying(reason) {
    // A server that has said that it is stopping is not expected to answer.
    if (this.status === "stopped") return;
    this.#set("retrying", `${formatSentence(reason)} Trying again…`);
  }

  /**
   * An error that cannot pass. The caller must not try again.
   * @param {string} reason
   */
  refused(reason) {
    this.#set("refused", formatSentence(reason));
  }

  /** The server has said that it is stopping. This lasts until it answers again. */
  stopped() {
    this.#set("stopped", "The server has stopped. This page will reconnect if it is restarted.");
  }

  /**
   * @param {Status} status
   * @param {string} text
   */
  #set(status, text) {
    if (status === this.status && text === this.text) return;
    this.status = status;
    this.text = text;
    if (status === "working") failing.delete(this);
    else failing.add(this);
    showWorstState();
  }
}

/**
 * Fills in the banner, and sets two classes for the style sheets. `out-of-date` hides every Live
 * tag, and `socket-down` greys the boards and hides their cards.
 */
function showWorstState() {
  const states = [...failing];
  const [worst] = WORST_FIRST.flatMap((wanted) => states.filter(({ status }) => status === wanted));
  const isSocketDown = states.some(({ transport }) => transport === "socket");
  document.body.classList.toggle("out-of-date", worst !== undefined);
  document.body.classList.toggle("socket-down", isSocketDown);
  const banner = document.querySelector(".error-banner");
  if (!banner) return;
  banner.toggleAttribute("hidden", worst === undefined);
  banner.setAttribute("data-status", worst?.status ?? "working");
  banner.textContent = worst?.text ?? "";
}
