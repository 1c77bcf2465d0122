/**
 * Playing: as a guest in a pit, or with `?heat` as a fest's entrant.
 *
 * @import {Child} from "../dom.js"
 * @import {Entrant} from "../fest/view.js"
 * @import {Lobby, Message, Refusal} from "../protocol.js"
 */

import { api, poll } from "../api.js";
import { h, setTitle, show } from "../dom.js";
import { prospects } from "../fest/entrant.js";
import { token } from "../memory.js";
import { pauseNotice } from "../parts.js";
import { controls } from "../pit/controls.js";
import { isFinal } from "../pit/link.js";
import { Live, resultCard } from "../pit/live.js";
import { keepName, nameField } from "../pit/name.js";
import { Seat } from "../pit/seat.js";
import { Stage } from "../pit/stage.js";
import { pitName } from "../server.js";
import { describeDeath, sentence } from "../words.js";

/** @param {HTMLElement} main */
export default function playPage(main) {
  const query = new URLSearchParams(location.search);
  const secret = query.has("heat") ? token.get() : null;
  if (query.has("heat") && secret === null) return location.replace("/me");
  setTitle("Play");
  new Playing(main, secret, query.get("pit") ?? "main");
}

class Playing {
  #stage = new Stage();
  #live = new Live(this.#stage);
  /** Where an entrant's next heat is told. */
  #prospects = h("div", "prospects");
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #lobbyTimer;
  #entrant;
  #venue;
  #seat;

  /**
   * @param {HTMLElement} main
   * @param {string | null} secret An entrant's token.
   * @param {string} pit
   */
  constructor(main, secret, pit) {
    const stage = this.#stage;
    this.#entrant = secret !== null;
    this.#venue = this.#entrant ? "Your heat" : pitName(pit);
    this.#seat = new Seat(
      secret === null ? { pit } : { token: secret },
      (message) => this.#receive(message),
      () => this.#cover("strip dropped", h("p", {}, "The connection dropped. Getting back in…")),
    );
    stage.mount(main);
    stage.element.classList.add("playing");
    stage.extras.append(controls(stage.board.element, (to) => this.#seat.turn(to)));
    stage.setTitle(this.#venue);
    stage.idle();
    keepName(stage.overlay, () => this.#seat.play());
    if (secret === null) return;
    const pause = main.appendChild(h("div", "contents"));
    void poll(1000, async () => {
      show(pause, pauseNotice((await api("/fest")).paused));
      if (!this.#prospects.isConnected && stage.start) return;
      /** @type {Entrant} */
      const entrant = await api("/me", { secret });
      show(this.#prospects, prospects(entrant));
    });
  }

  /** @param {Message} message */
  #receive(message) {
    const stage = this.#stage;
    clearInterval(this.#lobbyTimer);
    this.#live.receive(message);
    if (message.type === "welcome") {
      if (this.#entrant) this.#cover("", h("h2", {}, `Ready, ${message.name}`), this.#prospects);
      else if (stage.start) this.#cover("strip", this.#again());
      else stage.cover();
    } else if (message.type === "lobby") {
      this.#showLobby(message);
    } else if (message.type === "start") {
      // In a heat, a game's id would be taken for its number in that heat.
      if (!this.#entrant) stage.setTitle(`${this.#venue} · Game ${message.game}`);
    } else if (message.type === "snapshot" && stage.start && !stage.overlay.hasChildNodes()) {
      const death = message.snakes[(stage.start.you ?? 0) - 1]?.death;
      const how = death && describeDeath(death, stage.start.snakes).replace("itself", "yourself");
      if (how) this.#cover("strip", h("b", {}, `You ${how}`), !this.#entrant && this.#again());
    } else if (message.type === "end") {
      const replay = h("a", { class: "button", href: `/games/${message.game}` }, "Replay");
      const next = this.#entrant ? this.#prospects : this.#again(nameField(), replay);
      this.#present(resultCard(message, stage.start?.you ?? null, next));
    } else if (message.type === "error") {
      this.#showRefusal(message);
    }
  }

  /** @param {Lobby} lobby */
  #showLobby({ players, seats, starts_in_ms }) {
    const startsAt = performance.now() + (starts_in_ms ?? 0);
    const title = h("h2");
    const count = () => {
      const seconds = Math.ceil((startsAt - performance.now()) / 1000);
      show(title, seconds > 0 ? `Starting in ${seconds}` : "Starting…");
    };
    this.#stage.idle();
    this.#stage.setTitle(this.#venue);
    this.#cover(
      "",
      title,
      h(
        "p",
        "seats",
        players.map((name) => h("bdi", "tag good", name)),
      ),
      h("p", "muted", `${players.length} of ${seats} seats taken`),
    );
    count();
    this.#lobbyTimer = setInterval(count, 200);
  }

  /** @param {Refusal} refusal */
  #showRefusal(refusal) {
    const { code, message } = refusal;
    const why = h("p", {}, sentence(message));
    if (code === "bad_name") {
      this.#cover("", why, this.#again(nameField(), null, "Play"));
    } else if (code === "denied") {
      this.#cover("", why, h("a", { class: "button primary", href: "/me" }, "Sign in"));
    } else if (isFinal(refusal)) {
      this.#cover("", why, this.#again(null, null, "Play here"));
    } else {
      this.#cover("", why);
    }
  }

  /**
   * @param {Child} [field]
   * @param {Child} [other]
   */
  #again(field, other, label = "Play again") {
    return h("form", {}, field, h("p", "actions", h("button", "button primary", label), other));
  }

  /**
   * @param {string} kind
   * @param {...Child} content
   */
  #cover(kind, ...content) {
    this.#present(h("div", `card ${kind}`, ...content));
  }

  /** Enter then plays again. @param {HTMLElement} card */
  #present(card) {
    this.#stage.overlay.replaceChildren(card);
    card.querySelector("button")?.focus({ preventScroll: true });
  }
}
