/**
 * A player's session. It identifies the player, asks for games, and takes their seat back after a
 * reload or a dropped connection.
 *
 * @import {ErrorMessage, Message} from "../protocol.js"
 *
 * @typedef {{token: string} | {ready: () => object}} Login An entrant's token, or a function that
 *   returns the fields of a guest's `ready` message.
 *
 * @typedef {object} SessionHandler
 * @property {(message: Message) => void} receive
 * @property {(error: ErrorMessage) => void} onRefused The connection is closed until `play`.
 * @property {() => void} onGameLost A guest's game was gone when the connection came back.
 */

import { storedSeat } from "../storage.js";
import { Connection, isFatal } from "./connection.js";
import { guestName } from "./guest-name.js";

/**
 * When a seat is resumed, the server sends `start` or `end` at once. If neither has arrived after
 * this long, there was no game to resume.
 */
const RESUME_TIMEOUT_MS = 400;

export class PlayerSession {
  /** Whether there is a living snake to steer. */
  alive = false;
  /** The id of the player's snake in their latest game. */
  you = /** @type {number | null} */ (null);
  /** Whether the player is waiting for a game. */
  #wantsGame = true;
  /** Whether a game has started for the player, and has not ended. */
  #isInGame = false;
  /** @type {string | null} */
  #resumeKey = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resumeTimer;
  #login;
  #handler;
  #connection;

  /**
   * @param {Login} login
   * @param {SessionHandler} handler
   */
  constructor(login, handler) {
    this.#login = login;
    this.#handler = handler;
    const seat = takeStoredSeat();
    if (seat) [this.#resumeKey, this.you] = [seat.key, seat.you];
    this.#connection = new Connection({
      hello: () => ({ human: true, ...this.#identity() }),
      receive: (message) => this.#receive(message),
    });
  }

  /** Asks for a game, reconnecting first if the connection is closed. */
  play() {
    this.#wantsGame = true;
    if (!this.#connection.isOpen()) return this.#connection.open();
    if ("token" in this.#login) return this.send({ type: "ready" });
    this.#storeSeat();
    this.send({ type: "name", name: guestName() });
    this.send({ type: "ready", ...this.#login.ready() });
  }

  /**
   * Returns whether there was a snake to steer.
   * @param {string} to
   */
  turn(to) {
    if (this.alive) this.send({ type: "turn", to });
    return this.alive;
  }

  /** @param {object} message */
  send(message) {
    this.#connection.send(message);
  }

  #identity() {
    if ("token" in this.#login) return this.#login;
    return this.#resumeKey === null ? { name: guestName() } : { resume: this.#resumeKey };
  }

  #storeSeat() {
    if (this.#resumeKey === null) return;
    storedSeat.set(`${this.#resumeKey} ${this.you ?? 0} ${location.href}`);
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "error") return this.#onError(message);
    const isEntrant = "token" in this.#login;
    clearTimeout(this.#resumeTimer);
    if (message.type === "welcome") {
      const wait = isEntrant || this.#resumeKey !== null ? RESUME_TIMEOUT_MS : 0;
      if (!isEntrant) this.#resumeKey = message.resume;
      this.#resumeTimer = setTimeout(() => this.#onNothingToResume(), wait);
    } else if (message.type === "lobby") {
      this.#isInGame = false;
    } else if (message.type === "start") {
      this.you = message.you;
      this.#wantsGame = false;
      this.#isInGame = this.alive = true;
      this.#storeSeat();
    } else if (message.type === "snapshot") {
      if (this.alive && !message.snakes[(this.you ?? 0) - 1]?.alive) this.#stopSteering();
    } else if (message.type === "end") {
      this.#stopSteering();
      this.#wantsGame = this.#isInGame = false;
      if (isEntrant) this.play();
    }
    this.#handler.receive(message);
  }

  #onNothingToResume() {
    if (!this.#connection.isOpen()) return;
    const wasInGame = this.#isInGame;
    this.#isInGame = this.alive = false;
    if (this.#wantsGame || "token" in this.#login) this.play();
    else if (wasInGame) this.#handler.onGameLost();
  }

  /** With no living snake, a reload should start afresh. */
  #stopSteering() {
    this.alive = false;
    storedSeat.set(null);
  }

  /**
   * `Connection` deals with `shutdown`. `bad_message` is harmless: it is the answer to a message
   * that reaches the server just after a game starts or ends.
   * @param {ErrorMessage} error
   */
  #onError(error) {
    if (!isFatal(error) && error.code !== "full") return;
    const hasExpired = error.code === "denied" && "ready" in this.#login && this.#resumeKey;
    // The card that the handler shows replaces the banner.
    this.#connection.close();
    // A session that was refused a name may already be queued under its old one.
    if (hasExpired || error.code === "bad_name") this.#resumeKey = null;
    this.#stopSteering();
    if (hasExpired) this.#connection.open();
    else this.#handler.onRefused(error);
  }
}

/**
 * Returns the seat that this page had before a reload. A player who comes by a link has
 * left that game, and wants a new one.
 */
function takeStoredSeat() {
  const [key, you, address] = storedSeat.get()?.split(" ") ?? [];
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // eslint-disable-next-line browser-support/scripts -- On iOS 15.0 the address alone decides.
  const cameByLink = navigation?.type === "navigate";
  if (key && address === location.href && !cameByLink) return { key, you: Number(you) || null };
  storedSeat.set(null);
  return null;
}
