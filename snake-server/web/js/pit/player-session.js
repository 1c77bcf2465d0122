/**
 * A player's session. It identifies the player, asks for games, and takes their seat back after a
 * reload or a dropped connection.
 *
 * @import {Message} from "../protocol.js"
 */

import { storedResumeToken } from "../storage.js";
import { Connection } from "./connection.js";
import { guestName } from "./guest-name.js";

/**
 * When a seat is resumed, the server sends `start` or `end` at once. If neither has arrived after
 * this long, there was no game to resume.
 */
const RESUME_TIMEOUT_MS = 400;

export class PlayerSession {
  /** Whether there is a living snake to steer. */
  alive = false;
  /** @type {number | null} */
  #you = null;
  /** Whether the player is waiting for a game. */
  #wantsGame = true;
  #resumeToken = storedResumeToken.get();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resumeTimer;
  #login;
  #connection;

  /**
   * @param {{token: string} | {pit: string}} login An entrant, or a guest in a pit.
   * @param {(message: Message) => void} receive
   * @param {() => void} onDisconnect
   */
  constructor(login, receive, onDisconnect) {
    this.#login = login;
    this.#connection = new Connection({
      hello: () => ({ human: true, ...this.#identity() }),
      receive: (message) => {
        if (this.#handleMessage(message)) receive(message);
      },
      onDisconnect,
    });
  }

  /** Asks for a game, reconnecting first if the connection is closed. */
  play() {
    this.#wantsGame = true;
    if (!this.#connection.isOpen()) return this.#connection.open();
    if ("token" in this.#login) return this.#connection.send({ type: "ready" });
    storedResumeToken.set(this.#resumeToken);
    this.#connection.send({ type: "name", name: guestName() });
    this.#connection.send({ type: "ready", pit: this.#login.pit });
  }

  /**
   * Returns whether there was a snake to steer.
   * @param {string} to
   */
  turn(to) {
    if (this.alive) this.#connection.send({ type: "turn", to });
    return this.alive;
  }

  #identity() {
    if ("token" in this.#login) return this.#login;
    return this.#resumeToken === null ? { name: guestName() } : { resume: this.#resumeToken };
  }

  /**
   * Updates the session's state. Returns whether to pass the message on to the page.
   * @param {Message} message
   */
  #handleMessage(message) {
    const isEntrant = "token" in this.#login;
    if (message.type === "welcome") {
      const wait = isEntrant || this.#resumeToken !== null ? RESUME_TIMEOUT_MS : 0;
      if (!isEntrant) this.#resumeToken = message.resume;
      clearTimeout(this.#resumeTimer);
      this.#resumeTimer = setTimeout(() => this.#onNothingToResume(), wait);
    } else if (message.type === "start") {
      clearTimeout(this.#resumeTimer);
      this.#you = message.you;
      this.#wantsGame = false;
      this.alive = true;
    } else if (message.type === "snapshot") {
      if (this.alive && !message.snakes[(this.#you ?? 0) - 1]?.alive) this.#stopPlaying();
    } else if (message.type === "end") {
      clearTimeout(this.#resumeTimer);
      this.#stopPlaying();
      this.#wantsGame = false;
      if (isEntrant) this.play();
    } else if (message.type === "error") {
      return this.#handleError(message.code);
    }
    return true;
  }

  /**
   * Called when there was no game to resume. Asks for a game if the player was waiting for one, was
   * cut off in the middle of one, or is an entrant.
   */
  #onNothingToResume() {
    const needsGame = this.#wantsGame || this.alive || "token" in this.#login;
    this.alive = false;
    if (needsGame && this.#connection.isOpen()) this.play();
  }

  /** Forgets the stored resume token: with no living snake, a reload should start afresh. */
  #stopPlaying() {
    this.alive = false;
    storedResumeToken.set(null);
  }

  /** @param {string} code */
  #handleError(code) {
    if (code === "denied" && "pit" in this.#login && this.#resumeToken !== null) {
      this.#resumeToken = null;
      storedResumeToken.set(null);
      this.#connection.open();
      return false;
    }
    // The server answers `bad_message` to a `ready` or `turn` that reaches it just after a game
    // starts or ends. That is harmless.
    return code !== "bad_message";
  }
}
