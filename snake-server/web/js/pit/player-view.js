/**
 * The game view of someone who plays: the board, the controls, and the cards that every kind of
 * game needs. A `PlayMode` supplies what differs between kinds.
 *
 * @import {Child} from "../dom.js"
 * @import {End, ErrorMessage, Message, Snapshot} from "../protocol.js"
 * @import {Login} from "./player-session.js"
 *
 * @typedef {object} PlayMode
 * @property {string} title
 * @property {Login} login
 * @property {(end: End) => Child} afterGame Returns what a card offers once a game has ended.
 * @property {() => Child} [afterDeath] The same, for a death in a game that goes on.
 * @property {() => Child} [describePause]
 * @property {[key: string, action: string][]} [otherKeys] More rows for the key legend.
 * @property {(message: Message) => void} [receive] Called after the view has shown the message.
 */

import { h, onSubmit } from "../dom.js";
import { describeDeath, formatSentence } from "../format.js";
import { GameView } from "./game-view.js";
import { nameField } from "./guest-name.js";
import { LiveGame } from "./live-game.js";
import { PlayerSession } from "./player-session.js";
import { resultCard } from "./result-card.js";
import { steeringControls } from "./steering-controls.js";

export class PlayerView {
  gameView = new GameView();
  #mode;

  /**
   * @param {HTMLElement} main
   * @param {PlayMode} mode
   */
  constructor(main, mode) {
    const gameView = this.gameView;
    this.#mode = mode;
    this.liveGame = new LiveGame(gameView, mode.describePause);
    this.session = new PlayerSession(mode.login, {
      receive: (message) => this.#receive(message),
      onRefused: (error) => this.#showRefusal(error),
      onGameLost: () => this.#showGameLost(),
    });
    gameView.mount(main);
    gameView.element.classList.add("has-player");
    gameView.belowScores.append(
      steeringControls(gameView.board.element, (to) => this.session.turn(to), mode.otherKeys),
    );
    this.showIdle();
    onSubmit(gameView.overlay, () => this.session.play());
  }

  /**
   * Clears the game.
   * @param {...Child} card What to show in its place, if anything.
   */
  showIdle(...card) {
    this.liveGame.forget();
    this.gameView.showIdle();
    this.gameView.setTitle(this.#mode.title);
    if (card.length > 0) this.#show(h("div", "card", ...card));
  }

  /** @param {Message} message */
  #receive(message) {
    const mode = this.#mode;
    this.liveGame.receive(message);
    if (message.type === "start" && "ready" in mode.login) {
      // An entrant would mistake the game's id for its number within the heat.
      this.gameView.setTitle(`${mode.title} · Game ${message.game}`);
    } else if (message.type === "snapshot") {
      this.#showOwnDeath(message);
    } else if (message.type === "end") {
      this.#show(resultCard(message, this.session.you, mode.afterGame(message)));
    }
    mode.receive?.(message);
  }

  /** @param {Snapshot} snapshot */
  #showOwnDeath({ snakes }) {
    const { start, overlay } = this.gameView;
    const death = snakes[(start?.you ?? 0) - 1]?.death;
    if (!start || !death || overlay.hasChildNodes()) return;
    const text = h("b", {}, `You ${describeDeath(death, start.snakes, "yourself")}`);
    this.#show(h("div", "card compact", text, this.#mode.afterDeath?.()));
  }

  #showGameLost() {
    this.showIdle(
      h("h2", {}, "That game is over"),
      h("p", "muted", "It ended while this page had no connection."),
      playForm("Play again"),
    );
  }

  /** @param {ErrorMessage} error */
  #showRefusal(error) {
    this.showIdle(h("p", {}, formatSentence(error.message)), remedyFor(error));
  }

  /**
   * Shows a card and focuses its main button, so that pressing Enter plays again.
   * @param {HTMLElement} card
   */
  #show(card) {
    this.gameView.overlay.replaceChildren(card);
    const button = card.querySelector("button.primary");
    if (button instanceof HTMLElement) button.focus({ preventScroll: true });
  }
}

/**
 * A form that asks for a game when it is submitted inside a `PlayerView`.
 * @param {string} label
 * @param {Child} [fields]
 * @param {Child} [otherButtons]
 */
export function playForm(label, fields, otherButtons) {
  const button = h("button", "button primary", label);
  return h("form", {}, fields, h("p", "actions", button, otherButtons));
}

/** @param {End} end */
export function replayLink(end) {
  return h("a", { class: "button", href: `/games/${end.game}` }, "Replay");
}

/** @param {ErrorMessage} error */
function remedyFor({ code, field }) {
  const link = (/** @type {string} */ href, /** @type {string} */ text) =>
    h("a", { class: "button primary", href }, text);
  if (code === "denied") return link("/me", "Sign in");
  if (field === "pit") return link("/play", "Play in the main pit");
  if (code === "bad_name") return playForm("Play", nameField());
  return playForm(code === "replaced" ? "Play here" : "Try again");
}
