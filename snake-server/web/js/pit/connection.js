/**
 * The WebSocket connection to the server. It sends `hello`, reconnects when it drops, and keeps its
 * `ConnectionState` up to date.
 *
 * @import {ErrorMessage, Message, VoidMessage} from "../protocol.js"
 *
 * @typedef {object} ConnectionHandler
 * @property {() => object} hello Returns the fields for each `hello` message.
 * @property {(message: Message) => void} receive
 */

import { ConnectionState } from "../connection-state.js";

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
const RETRY_WHEN_FULL_MS = 5000;
const CONNECT_TIMEOUT_MS = 5000;
/** A snapshot this late means that the connection is dead. Losing Wi-Fi does not close a socket. */
const OVERDUE_MS = 3000;

export class Connection {
  #handler;
  #state = new ConnectionState("socket");
  /** @type {WebSocket | undefined} */
  #socket;
  #retries = 0;
  /** No snapshot is due while the game is paused. */
  #isPaused = false;
  /** @type {VoidMessage | undefined} */
  #lastVoid;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {ConnectionHandler} handler */
  constructor(handler) {
    this.#handler = handler;
    this.open();
    // A page that the browser keeps for the Back button must not hold a place in a lobby.
    addEventListener("pagehide", () => this.close());
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) location.reload();
    });
  }

  /** Closes any current socket, and opens a new one. */
  open() {
    this.#closeSocket();
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = new WebSocket(`${scheme}://${location.host}/ws`);
    this.#socket = socket;
    socket.onopen = () => this.send({ type: "hello", protocol: 1, ...this.#handler.hello() });
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#onLost();
    this.#timer = setTimeout(() => this.#onLost(), CONNECT_TIMEOUT_MS);
  }

  /** Closes the connection until `open` is called, and takes its state off the banner. */
  close() {
    this.#closeSocket();
    this.#state.clear();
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

  #closeSocket() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type !== "error") clearTimeout(this.#timer);
    if (message.type === "welcome") {
      this.#retries = 0;
      this.#state.clear();
    } else if (message.type === "start") {
      this.#isPaused = false;
    } else if (message.type === "pause") {
      this.#isPaused = message.paused;
    } else if (message.type === "snapshot" && message.due_in_ms !== null && !this.#isPaused) {
      this.#timer = setTimeout(() => this.#onLost(), message.due_in_ms + OVERDUE_MS);
    } else if (message.type === "void") {
      this.#lastVoid = message;
    } else if (message.type === "end" && message.game === this.#lastVoid?.game) {
      message.voidReason = this.#lastVoid.reason;
    } else if (message.type === "error") {
      this.#onError(message);
    }
    this.#handler.receive(message);
  }

  /** @param {ErrorMessage} error */
  #onError(error) {
    if (isFatal(error)) {
      this.#closeSocket();
      this.#state.refused(error.message);
    } else if (error.code === "shutdown") {
      this.#state.stopped();
      this.#onLost();
    } else if (error.code === "full") {
      // This server is running, whatever the one before it said.
      this.#state.clear();
      this.#retry(error.message, RETRY_WHEN_FULL_MS);
    }
  }

  #onLost() {
    const delay = RETRY_MS[Math.min(this.#retries, RETRY_MS.length - 1)];
    this.#retries += 1;
    this.#retry("the server is not answering", delay);
  }

  /**
   * @param {string} reason
   * @param {number | undefined} delayMs
   */
  #retry(reason, delayMs) {
    this.#closeSocket();
    this.#state.retrying(reason);
    this.#timer = setTimeout(() => this.open(), delayMs);
  }
}

/** @param {ErrorMessage} error */
export function isFatal({ code }) {
  return FATAL_ERROR_CODES.includes(code);
}
