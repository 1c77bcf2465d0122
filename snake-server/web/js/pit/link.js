/**
 * The WebSocket. It says hello, and comes back by itself when the connection drops.
 *
 * @import {Message, Refusal} from "../protocol.js"
 *
 * @typedef {object} Peer
 * @property {() => object} hello The fields of each `hello`.
 * @property {(message: Message) => void} receive
 * @property {() => void} [dropped] The connection is gone, and is being tried again.
 */

/** After these, trying again by ourselves would do harm or no good. */
const FINAL = ["bad_name", "bad_protocol", "denied", "replaced", "too_fast", "too_large"];
const RETRY_MS = [100, 250, 500, 1000, 2000];
const CONNECT_MS = 5000;
/** How overdue a snapshot is when we give up on the socket: lost Wi-Fi closes nothing. */
const OVERDUE_MS = 3000;
/** The same, once a new socket has shown that the game itself is standing still. */
const PAUSED_MS = 20_000;

export class Link {
  #peer;
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  #newestTick = -1;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Peer} peer */
  constructor(peer) {
    this.#peer = peer;
    this.open();
    // A page restored by the Back button has lost its socket.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  /** Connects afresh. */
  open() {
    this.close();
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = (this.#socket = new WebSocket(`${scheme}://${location.host}/ws`));
    socket.onopen = () => this.send({ type: "hello", protocol: 1, ...this.#peer.hello() });
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#retry();
    this.#timer = setTimeout(() => this.#retry(), CONNECT_MS);
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /** Sends a message, or drops it if there is no connection. @param {object} message */
  send(message) {
    if (this.isOpen()) this.#socket?.send(JSON.stringify(message));
  }

  /** @param {Message} message */
  #receive(message) {
    clearTimeout(this.#timer);
    if (message.type === "welcome") this.#failures = 0;
    if (message.type === "snapshot" && message.due_in_ms !== null) {
      const patience = message.tick === this.#newestTick ? PAUSED_MS : OVERDUE_MS;
      this.#timer = setTimeout(() => this.#retry(), message.due_in_ms + patience);
      this.#newestTick = message.tick;
    }
    if (message.type === "error" && isFinal(message)) this.close();
    this.#peer.receive(message);
  }

  #retry() {
    this.close();
    this.#timer = setTimeout(() => this.open(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
    this.#peer.dropped?.();
  }
}

/** @param {Refusal} refusal */
export function isFinal({ code }) {
  return FINAL.includes(code);
}
