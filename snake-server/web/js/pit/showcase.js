/**
 * The home page's board: a running game if there is one, and otherwise decoration.
 *
 * @import {Message} from "../protocol.js"
 * @import {Running} from "../server.js"
 */

import { h, show } from "../dom.js";
import { Board } from "./board.js";
import { Rhythm, Spectator } from "./live.js";
import { parade } from "./parade.js";
import { EXHIBITION } from "../server.js";

export class Showcase {
  #board = new Board();
  #badge = h("span", "badge");
  element = h(
    "a",
    { class: "showcase", href: "/watch", "aria-label": "Watch" },
    this.#board.element,
    this.#badge,
  );

  #spectator = new Spectator((message) => this.#receive(message));
  #rhythm = new Rhythm();
  /** @type {(() => void) | undefined} */
  #stopParade = parade(this.#board);
  /** @type {number | undefined} */
  #game;

  /** Keeps to one game for as long as it runs. @param {Running[]} running */
  offer(running) {
    if (running.some(({ game }) => game === this.#game)) return;
    this.#game = (running.find(({ pit }) => pit !== EXHIBITION) ?? running[0])?.game;
    if (this.#game !== undefined) return this.#spectator.watch({ game: this.#game });
    this.#spectator.stop();
    this.#stopParade ??= parade(this.#board);
    this.element.href = "/watch";
    show(this.#badge);
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "start") {
      this.#stopParade?.();
      this.#stopParade = undefined;
      this.#board.reset(
        message.rules,
        message.snakes.map(({ name }) => name),
      );
      this.element.href = `/games/${message.game}`;
      show(this.#badge, h("span", "tag live", "Live"));
    } else if (message.type === "snapshot") {
      this.#board.show(message, this.#rhythm.beat(message));
    }
  }
}
