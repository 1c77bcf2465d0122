/**
 * A friends' pit, which waits until one of them starts it and keeps a tally of their wins.
 *
 * @import {ServerInfo} from "../api-types.js"
 * @import {Lobby, Message, TallyRow} from "../protocol.js"
 */

import { table } from "../components.js";
import { h, render } from "../dom.js";
import { nameField } from "../pit/guest-name.js";
import { PlayerView, replayLink } from "../pit/player-view.js";
import { Spectator } from "../pit/spectator.js";
import { chosenLevel, levelPicker } from "./level.js";
import { shareLink } from "./share-link.js";

export class FriendsPit {
  /** What changes with each `lobby` message. */
  #details = h("div", "contents");
  #startButton = h("button", "button highlight", "Start");
  #replay = h("span", "contents");
  #name = h("div");
  #levelPicker;
  #panel;
  #view;
  /** Shows a latecomer the game that began without them. */
  #spectator = new Spectator((message) => this.#showWatched(message));
  /** @type {number | null} */
  #watchedGame = null;
  /** @type {number | null} */
  #ownGame = null;
  #hasHouseBots;

  /**
   * @param {HTMLElement} main
   * @param {ServerInfo} server
   * @param {string} pit
   */
  constructor(main, server, pit) {
    this.#hasHouseBots = server.levels.length > 0;
    this.#levelPicker = h("div", {}, levelPicker(server));
    this.#panel = h(
      "div",
      "friends-panel",
      this.#details,
      h("p", "actions", this.#startButton, this.#replay),
      shareLink(server.join),
      this.#name,
      this.#levelPicker,
    );
    this.#view = new PlayerView(main, {
      title: pit,
      login: { ready: () => ({ pit, friends: true, level: chosenLevel(server) }) },
      afterDeath: () => h("span", "muted", "You are in the next game."),
      afterGame: (end) => {
        render(this.#replay, replayLink(end));
        return this.#panel;
      },
      receive: (message) => this.#receive(message),
    });
    for (const field of [this.#name, this.#levelPicker]) {
      field.addEventListener("change", () => this.#view.session.play());
    }
    this.#startButton.addEventListener("click", () => this.#view.session.send({ type: "start" }));
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "lobby") {
      this.#showLobby(message);
    } else if (message.type === "start") {
      this.#ownGame = message.game;
      this.#watch(null);
      this.#startButton.disabled = true;
      render(this.#details);
    } else if (message.type === "end") {
      // Otherwise the quickest friend would start the next game without those who are reading.
      this.#view.session.play();
    }
  }

  /** @param {Lobby} lobby */
  #showLobby({ players, seats, friends }) {
    const { playing = null, tally = [] } = friends ?? {};
    const isAlone = players.length === 1;
    const names = players.map((name) => h("bdi", "tag good", name));
    const alone = `Send the link to your friends, or start ${this.#hasHouseBots ? "against a bot" : "alone"}.`;
    const together = `${players.length} of ${seats} seats taken. Any of you can start.`;
    render(
      this.#details,
      tally.length > 0 && tallyTable(tally),
      h("p", "seats", names),
      h("p", "muted", isAlone ? alone : together),
    );
    this.#startButton.disabled = playing !== null;
    this.#levelPicker.hidden = !isAlone;
    // The server may still list a game for a moment after its `end`.
    this.#watch(playing === this.#ownGame ? null : playing);
    if (this.#watchedGame === null && !this.#panel.isConnected) {
      this.#name.replaceChildren(nameField());
      this.#view.showIdle(h("h2", {}, "Play with friends"), this.#panel);
    }
  }

  /** @param {number | null} game */
  #watch(game) {
    if (game === this.#watchedGame) return;
    this.#watchedGame = game;
    if (game === null) return this.#spectator.stop();
    this.#view.showIdle(latecomerText());
    this.#spectator.watch({ game });
  }

  /** @param {Message} message */
  #showWatched(message) {
    const { gameView, liveGame } = this.#view;
    liveGame.receive(message);
    if (!gameView.overlay.hasChildNodes()) {
      gameView.setOverlay(h("div", "card compact", latecomerText()));
    }
  }
}

function latecomerText() {
  return h("p", {}, h("b", {}, "Your friends are playing."), " You are in the next game.");
}

/** @param {TallyRow[]} tally */
function tallyTable(tally) {
  return table(tally, [
    ["Tally", "", ({ name }) => h("bdi", {}, name)],
    ["Wins", "number", ({ wins }) => wins],
    ["Games", "number", ({ games }) => games],
  ]);
}
