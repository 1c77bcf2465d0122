/**
 * The WebSocket connection to the server. It sends `hello`, and reconnects when it drops.
 *
 * @import {ErrorMessage, Message} from "../protocol.js"
 *
 * @typedef {object} ConnectionHandler
 * @property {() => object} hello Returns the fields for each `hello` message.
 * @property {(message: Message) => void} receive
 * @property {() => void} [onDisconnect] Called when the connection is lost and will be retried.
 */

/** After these errors, reconnecting automatically would do harm or be useless. */
const FATAL_ERROR_CODES = [
  "bad_name",
  "bad_protocol",
  "denied",
  "replaced",
  "too_fast",
  "too_large",
];
const RETRY_MS = [100, 250, 500, 1000, 2000];
const CONNECT_TIMEOUT_MS = 5000;
/** A snapshot this late means that the connection is dead. Losing Wi-Fi does not close a socket. */
const OVERDUE_MS = 3000;
/**
 * Replaces `OVERDUE_MS` once a new socket repeats the last tick, which shows that the game is
 * paused.
 */
const PAUSED_OVERDUE_MS = 20_000;

export class Connection {
  #handler;
  /** @type {WebSocket | undefined} */
  #socket;
  #retries = 0;
  #newestTick = -1;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {ConnectionHandler} handler */
  constructor(handler) {
    this.#handler = handler;
    this.open();
    // A page restored by the Back button has lost its socket.
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) location.reload();
    });
  }

  /** Closes any current socket, and opens a new one. */
  open() {
    this.close();
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = new WebSocket(`${scheme}://${location.host}/ws`);
    this.#socket = socket;
    socket.onopen = () => this.send({ type: "hello", protocol: 1, ...this.#handler.hello() });
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#retry();
    this.#timer = setTimeout(() => this.#retry(), CONNECT_TIMEOUT_MS);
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

  /**
   * Sends a message, or drops it if there is no connection.
   * @param {object} message
   */
  send(message) {
    if (this.isOpen()) this.#socket?.send(JSON.stringify(message));
  }

  /** @param {Message} message */
  #receive(message) {
    clearTimeout(this.#timer);
    if (message.type === "welcome") this.#retries = 0;
    if (message.type === "snapshot" && message.due_in_ms !== null) {
      const timeout = message.tick === this.#newestTick ? PAUSED_OVERDUE_MS : OVERDUE_MS;
      this.#timer = setTimeout(() => this.#retry(), message.due_in_ms + timeout);
      this.#newestTick = message.tick;
    }
    if (message.type === "error" && isFatal(message)) this.close();
    this.#handler.receive(message);
  }

  #retry() {
    this.close();
    const delay = RETRY_MS[this.#retries] ?? RETRY_MS.at(-1);
    this.#retries += 1;
    this.#timer = setTimeout(() => this.open(), delay);
    this.#handler.onDisconnect?.();
  }
}

/** @param {ErrorMessage} error */
export function isFatal({ code }) {
  return FATAL_ERROR_CODES.includes(code);
}
