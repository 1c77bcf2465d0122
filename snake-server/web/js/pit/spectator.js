/** @import {Message} from "../protocol.js" */

import { Connection } from "./connection.js";

/** Watches one game or pit at a time, and asks for it again after reconnecting. */
export class Spectator {
  /** @type {{game: number} | {pit: string} | undefined} */
  #target;
  /** @type {Connection | undefined} */
  #connection;
  #receive;

  /** @param {(message: Message) => void} receive */
  constructor(receive) {
    this.#receive = receive;
  }

  /** @param {{game: number} | {pit: string}} target */
  watch(target) {
    this.#target = target;
    const sendWatch = () => this.#connection?.send({ type: "watch", ...this.#target });
    if (this.#connection) return sendWatch();
    this.#connection = new Connection({
      hello: () => ({}),
      receive: (message) => {
        if (message.type === "welcome") sendWatch();
        this.#receive(message);
      },
    });
  }

  stop() {
    this.#connection?.close();
    this.#connection = undefined;
  }
}
