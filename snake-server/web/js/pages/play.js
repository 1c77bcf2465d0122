/**
 * The page for playing, as a guest in a pit or, with `?heat`, as an entrant in a fest.
 *
 * @import {Child} from "../dom.js"
 * @import {Entrant} from "../fest/api-types.js"
 * @import {ErrorMessage, Lobby, Message} from "../protocol.js"
 */

import { api, poll } from "../api.js";
import { pauseNotice } from "../components.js";
import { h, render, setTitle } from "../dom.js";
import { nextHeatSummary } from "../fest/next-heat.js";
import { describeDeath, formatSentence } from "../format.js";
import { pitName } from "../pit-names.js";
import { isFatal } from "../pit/connection.js";
import { GameView } from "../pit/game-view.js";
import { nameField, onNameSubmit } from "../pit/guest-name.js";
import { LiveGame } from "../pit/live-game.js";
import { PlayerSession } from "../pit/player-session.js";
import { resultCard } from "../pit/result-card.js";
import { steeringControls } from "../pit/steering-controls.js";
import { storedToken } from "../storage.js";

/** @param {HTMLElement} main */
export default function playPage(main) {
  const query = new URLSearchParams(location.search);
  const token = query.has("heat") ? storedToken.get() : null;
  if (query.has("heat") && token === null) return location.replace("/me");
  setTitle("Play");
  new PlayController(main, token, query.get("pit") ?? "main");
}

class PlayController {
  #gameView = new GameView();
  #liveGame = new LiveGame(this.#gameView);
  /** Describes an entrant's next heat. */
  #nextHeat = h("div", "next-heat");
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #lobbyTimer;
  #isEntrant;
  #title;
  #session;

  /**
   * @param {HTMLElement} main
   * @param {string | null} token An entrant's token.
   * @param {string} pit
   */
  constructor(main, token, pit) {
    const gameView = this.#gameView;
    this.#isEntrant = token !== null;
    this.#title = this.#isEntrant ? "Your heat" : pitName(pit);
    this.#session = new PlayerSession(
      token === null ? { pit } : { token },
      (message) => this.#receive(message),
      () =>
        this.#showCard(
          "compact reconnecting",
          h("p", {}, "The connection dropped. Getting back in…"),
        ),
    );
    gameView.mount(main);
    gameView.element.classList.add("has-player");
    gameView.belowScores.append(
      steeringControls(gameView.board.element, (to) => this.#session.turn(to)),
    );
    gameView.setTitle(this.#title);
    gameView.showIdle();
    onNameSubmit(gameView.overlay, () => this.#session.play());
    if (token === null) return;
    const pause = main.appendChild(h("div", "contents"));
    void poll(1000, async () => {
      render(pause, pauseNotice((await api("/fest")).paused));
      if (!this.#nextHeat.isConnected && gameView.start) return;
      /** @type {Entrant} */
      const entrant = await api("/me", { secret: token });
      render(this.#nextHeat, nextHeatSummary(entrant));
    });
  }

  /** @param {Message} message */
  #receive(message) {
    const gameView = this.#gameView;
    clearInterval(this.#lobbyTimer);
    this.#liveGame.receive(message);
    if (message.type === "welcome") {
      if (this.#isEntrant) {
        this.#showCard("", h("h2", {}, `Ready, ${message.name}`), this.#nextHeat);
      } else if (gameView.start) this.#showCard("compact", this.#playAgainForm());
      else gameView.setOverlay();
    } else if (message.type === "lobby") {
      this.#showLobby(message);
    } else if (message.type === "start") {
      // An entrant would mistake the game's id for its number within the heat.
      if (!this.#isEntrant) gameView.setTitle(`${this.#title} · Game ${message.game}`);
    } else if (message.type === "snapshot" && gameView.start && !gameView.overlay.hasChildNodes()) {
      const death = message.snakes[(gameView.start.you ?? 0) - 1]?.death;
      const cause =
        death && describeDeath(death, gameView.start.snakes).replace("itself", "yourself");
      if (cause) {
        this.#showCard(
          "compact",
          h("b", {}, `You ${cause}`),
          !this.#isEntrant && this.#playAgainForm(),
        );
      }
    } else if (message.type === "end") {
      const replay = h("a", { class: "button", href: `/games/${message.game}` }, "Replay");
      const next = this.#isEntrant ? this.#nextHeat : this.#playAgainForm(nameField(), replay);
      this.#showAndFocus(resultCard(message, gameView.start?.you ?? null, next));
    } else if (message.type === "error") {
      this.#showError(message);
    }
  }

  /** @param {Lobby} lobby */
  #showLobby({ players, seats, starts_in_ms }) {
    const startsAt = performance.now() + (starts_in_ms ?? 0);
    const title = h("h2");
    const updateCountdown = () => {
      const seconds = Math.ceil((startsAt - performance.now()) / 1000);
      render(title, seconds > 0 ? `Starting in ${seconds}` : "Starting…");
    };
    this.#gameView.showIdle();
    this.#gameView.setTitle(this.#title);
    this.#showCard(
      "",
      title,
      h(
        "p",
        "seats",
        players.map((name) => h("bdi", "tag good", name)),
      ),
      h("p", "muted", `${players.length} of ${seats} seats taken`),
    );
    updateCountdown();
    this.#lobbyTimer = setInterval(updateCountdown, 200);
  }

  /** @param {ErrorMessage} error */
  #showError(error) {
    const { code, message } = error;
    const explanation = h("p", {}, formatSentence(message));
    if (code === "bad_name") {
      this.#showCard("", explanation, this.#playAgainForm(nameField(), null, "Play"));
    } else if (code === "denied") {
      this.#showCard("", explanation, h("a", { class: "button primary", href: "/me" }, "Sign in"));
    } else if (isFatal(error)) {
      this.#showCard("", explanation, this.#playAgainForm(null, null, "Play here"));
    } else {
      this.#showCard("", explanation);
    }
  }

  /**
   * @param {Child} [field]
   * @param {Child} [other]
   */
  #playAgainForm(field, other, label = "Play again") {
    return h("form", {}, field, h("p", "actions", h("button", "button primary", label), other));
  }

  /**
   * @param {string} className
   * @param {...Child} content
   */
  #showCard(className, ...content) {
    this.#showAndFocus(h("div", `card ${className}`, ...content));
  }

  /**
   * Shows a card and focuses its button, so that pressing Enter plays again.
   * @param {HTMLElement} card
   */
  #showAndFocus(card) {
    this.#gameView.overlay.replaceChildren(card);
    card.querySelector("button")?.focus({ preventScroll: true });
  }
}
