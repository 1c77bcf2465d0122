/**
 * A replay as a component. It fills a game's page, or a panel of the editor.
 *
 * @import {StoredGame} from "../api-types.js"
 * @import {Answer, Position, ReplayedGame} from "./api-types.js"
 *
 * @typedef {object} AuthorsCode
 * @property {(position: Position) => Promise<Answer | null>} ask
 * @property {(position: Position) => void} playOn
 *
 * @typedef {object} ReplayOptions
 * @property {boolean} [embedded] It fills a panel, leaves the URL alone, and takes keys only while
 *   the focus is inside it.
 * @property {number} [snake] The author's, whose drawings and death come first.
 * @property {number} [tick] It starts paused there.
 * @property {boolean} [why] It opens on why `snake` died.
 * @property {unknown} [drawings] The content of a `.drawings` file.
 * @property {AuthorsCode} [code]
 */

import { api } from "../api.js";
import { h } from "../dom.js";
import { replayFaults } from "../faults.js";
import { contestOrPitName } from "../pit-names.js";
import { GameView } from "../pit/game-view.js";
import { Playback } from "./playback.js";

/**
 * Shows a replay in `container`. Throws an ApiError if it cannot be loaded.
 * @param {HTMLElement} container
 * @param {string} source `/games/ID` or `/replays/KEY`.
 * @param {ReplayOptions} [options]
 * @returns {Promise<{close(): void}>}
 */
export async function openReplay(container, source, options = {}) {
  const { embedded = false, tick } = options;
  /** @type {ReplayedGame | StoredGame} */
  const game = await api(source);
  const timeline = await api(`${source}/timeline`);
  const closing = new AbortController();
  const { signal } = closing;
  const gameView = new GameView();
  gameView.element.classList.toggle("embedded", embedded);
  if (embedded) container.replaceChildren(gameView.element);
  else gameView.mount(container);
  if ("stored_ms" in game) {
    gameView.setTitle(
      game.void && h("span", "tag bad", "void"),
      ` Replay · ${contestOrPitName(game)} · Game ${game.game}`,
    );
    gameView.belowScores.append(...replayFaults(game));
  } else {
    gameView.setTitle(`Replay · Seed ${game.seed}`);
  }
  const playback = new Playback(gameView, game, timeline, { source, embedded, signal });
  if (tick === undefined) playback.play();
  else playback.seek(tick);
  return {
    close() {
      closing.abort();
      gameView.board.close();
      gameView.element.remove();
    },
  };
}
