/**
 * A person's place in the arena: who they are, when they ask for a game, and how they get back in.
 *
 * @import {Message} from "../protocol.js"
 */

import { seat } from "../memory.js";
import { Link } from "./link.js";
import { myName } from "./name.js";

/** A seat that is taken back brings its `start` or `end` at once. After this long, none is coming. */
const SETTLE_MS = 400;

export class Seat {
  /** Whether there is a living snake to steer. */
  alive = false;
  /** @type {number | null} */
  #you = null;
  /** Whether the player is waiting for a game. */
  #wanting = true;
  #resume = seat.get();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #settling;
  #who;
  #link;

  /**
   * @param {{token: string} | {pit: string}} who An entrant, or a guest in a pit.
   * @param {(message: Message) => void} receive
   * @param {() => void} dropped
   */
  constructor(who, receive, dropped) {
    this.#who = who;
    this.#link = new Link({
      hello: () => ({ human: true, ...this.#identity() }),
      receive: (message) => this.#follow(message) && receive(message),
      dropped,
    });
  }

  /** Asks for a game, connecting again if it must. */
  play() {
    this.#wanting = true;
    if (!this.#link.isOpen()) return this.#link.open();
    if ("token" in this.#who) return this.#link.send({ type: "ready" });
    seat.set(this.#resume);
    this.#link.send({ type: "name", name: myName() });
    this.#link.send({ type: "ready", pit: this.#who.pit });
  }

  /** Returns whether there was a snake to steer. @param {string} to */
  turn(to) {
    if (this.alive) this.#link.send({ type: "turn", to });
    return this.alive;
  }

  #identity() {
    if ("token" in this.#who) return this.#who;
    return this.#resume === null ? { name: myName() } : { resume: this.#resume };
  }

  /** Returns whether the page should hear of it. @param {Message} message */
  #follow(message) {
    const entrant = "token" in this.#who;
    if (message.type === "welcome") {
      const wait = entrant || this.#resume !== null ? SETTLE_MS : 0;
      if (!entrant) this.#resume = message.resume;
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.#settled(), wait);
    } else if (message.type === "start") {
      clearTimeout(this.#settling);
      [this.#you, this.#wanting, this.alive] = [message.you, false, true];
    } else if (message.type === "snapshot") {
      if (this.alive && !message.snakes[(this.#you ?? 0) - 1]?.alive) this.#leave();
    } else if (message.type === "end") {
      clearTimeout(this.#settling);
      this.#leave();
      this.#wanting = false;
      if (entrant) this.play();
    } else if (message.type === "error") {
      return this.#refused(message.code);
    }
    return true;
  }

  /** There was no game to come back to. One that was cut off is made up for with another. */
  #settled() {
    const again = this.#wanting || this.alive || "token" in this.#who;
    this.alive = false;
    if (again && this.#link.isOpen()) this.play();
  }

  /** With no snake to save, a reload starts afresh. */
  #leave() {
    this.alive = false;
    seat.set(null);
  }

  /** @param {string} code */
  #refused(code) {
    if (code === "denied" && "pit" in this.#who && this.#resume !== null) {
      this.#resume = null;
      seat.set(null);
      this.#link.open();
      return false;
    }
    // A `ready` or a press can cross with a game's start or end.
    return code !== "bad_message";
  }
}
