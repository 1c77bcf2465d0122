/**
 * The score of a series of games, and its losses by cause.
 *
 * @import {EditorInfo, RunGame} from "./api-types.js"
 *
 * @typedef {object} Series
 * @property {string} code What played it.
 * @property {string} rival
 * @property {RunGame[]} games
 * @property {"playing" | "complete" | "stopped"} state
 * @property {number | undefined} winsBefore With the same seed and rival, and the code before.
 */

import { h, onClick, render } from "../dom.js";
import { icon } from "../icons.js";
import { countWins, gameDetails, gameHeadline, groupGames } from "./game-results.js";

export class SeriesPanel {
  element = h("section", { class: "panel series", "aria-label": "Score", hidden: true });

  #info;
  /** @type {Series | undefined} */
  #series;
  /** The source of the game whose replay is open. */
  #opened = "";
  #isOfEarlierCode = false;

  /**
   * @param {EditorInfo} info
   * @param {{openGame: (game: RunGame, rival: string, number: number) => void,
   *   chooseRival: (rival: string) => void, onClosed: () => void}} actions
   */
  constructor(info, { openGame, chooseRival, onClosed }) {
    this.#info = info;
    onClick(this.element, "game", (index) => {
      const game = this.#series?.games[Number(index)];
      if (!game || !this.#series) return;
      this.#opened = game.source;
      this.show(this.#series);
      openGame(game, this.#series.rival, Number(index) + 1);
    });
    onClick(this.element, "next-rival", chooseRival);
    onClick(this.element, "close", () => {
      this.hide();
      onClosed();
    });
  }

  hide() {
    this.element.hidden = true;
  }

  /** @param {string} code What the editor holds now. */
  noteCode(code) {
    if (!this.#series || this.#isOfEarlierCode === (code !== this.#series.code)) return;
    this.#isOfEarlierCode = !this.#isOfEarlierCode;
    if (!this.element.hidden) this.show(this.#series);
  }

  /** @param {Series} series */
  show(series) {
    this.#series = series;
    const { rival, games } = series;
    const squares = Array.from({ length: this.#info.series_games }, (_, index) =>
      h("span", games[index]?.result ?? ""),
    );
    const close = { class: "close-panel", "data-close": true, "aria-label": "Close the score" };
    const wasHidden = this.element.hidden;
    this.element.hidden = false;
    render(
      this.element,
      h(
        "div",
        "panel-heading",
        h("h3", {}, `Won ${countWins(games)} of ${games.length} against ${rival}`),
        h("p", "muted", this.#verdict(series)),
        this.#isOfEarlierCode && h("span", "tag", "Earlier code"),
        series.state !== "playing" && h("button", close, icon("cross")),
      ),
      h("div", { class: "series-squares", "aria-hidden": "true" }, squares),
      h(
        "ul",
        "series-groups",
        groupGames(games, rival).map((group) =>
          h(
            "li",
            { "data-key": group.title },
            h("span", "cause", h("b", {}, group.games.length), ` ${group.title}`),
            group.games.map((game) => this.#gameButton(game, series)),
          ),
        ),
      ),
    );
    if (wasHidden) this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Series} series */
  #verdict({ rival, games, state, winsBefore }) {
    const { rivals, wins_to_beat } = this.#info;
    if (state === "stopped") return ["Stopped early."];
    const before = state === "complete" && winsBefore !== undefined && `Before: ${winsBefore}. `;
    if (state === "playing" || countWins(games) < wins_to_beat) {
      return [before, `It takes ${wins_to_beat} to beat it.`];
    }
    const next = rivals[rivals.indexOf(rival) + 1];
    return [
      before,
      h("span", "tag good", "Beaten"),
      " ",
      next &&
        h("button", { class: "button small primary", "data-next-rival": next }, `Next: ${next}`),
    ];
  }

  /**
   * @param {RunGame} game
   * @param {Series} series
   */
  #gameButton(game, { games, rival }) {
    const index = games.indexOf(game);
    const label = `Game ${index + 1}. ${gameHeadline(game, rival)}, ${gameDetails(game, rival)}`;
    const attributes = {
      class: `game-button ${game.result}`,
      "data-game": index,
      "data-key": game.source,
      "aria-current": game.source === this.#opened && "true",
      "aria-label": label,
      title: label,
    };
    return h("button", attributes, `#${index + 1}`);
  }
}
