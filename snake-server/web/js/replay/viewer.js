/**
 * A replay as a component. It fills a game's page, or a panel of the editor.
 *
 * @import {StoredGame} from "../api-types.js"
 * @import {Start} from "../protocol.js"
 * @import {AuthorsCode, ReplayedGame} from "./api-types.js"
 * @import {Timeline} from "./score-chart.js"
 *
 * @typedef {object} ReplayOptions
 * @property {boolean} [embedded] It fills a panel, leaves the URL alone, and takes keys only while
 *   the focus is inside it.
 * @property {number} [snake] The author's, whose drawings and death come first.
 * @property {number} [tick] It starts paused there.
 * @property {boolean} [why] It opens on why `snake` died.
 * @property {unknown} [drawings] The content of a `.drawings` file.
 * @property {AuthorsCode} [code]
 * @property {boolean} [hasEditor] Whether it may link to the editor, when it has no `code`.
 * @property {AbortSignal} [signal] If it is aborted while the replay loads, nothing is shown.
 */

import { ApiError, api, poll } from "../api.js";
import { h } from "../dom.js";
import { replayFaults } from "../faults.js";
import { contestOrPitName } from "../pit-names.js";
import { GameView } from "../pit/game-view.js";
import { CellLabel } from "./cell-label.js";
import { checkDrawings } from "./drawings-file.js";
import { DrawingsPanel } from "./drawings-panel.js";
import { droppedDrawings, keepDroppedDrawings } from "./dropped-drawings.js";
import { fileMenu } from "./file-menu.js";
import { onDrawingsFile, showFileError } from "./open-files.js";
import { paintHeat, paintShapes } from "./paint-drawing.js";
import { Playback } from "./playback.js";
import { PositionPanel } from "./position-panel.js";
import { fetchDrawings } from "./stored-drawings.js";
import { WhyPanel } from "./why-panel.js";

const RETRY_MS = 1000;

/**
 * Shows a replay in `container`. Throws an ApiError if it cannot be loaded.
 * @param {HTMLElement} container
 * @param {string} source `/games/ID` or `/replays/KEY`.
 * @param {ReplayOptions} [options]
 * @returns {Promise<{close(): void}>}
 */
export async function openReplay(container, source, options = {}) {
  const [game, timeline] = await Promise.all([api(source), api(`${source}/timeline`)]);
  if (options.signal?.aborted) return { close() {} };
  const viewer = new Viewer(container, source, game, timeline, options);
  return { close: () => viewer.close() };
}

class Viewer {
  #closing = new AbortController();
  #gameView = new GameView();
  #source;
  #game;
  #drawings;
  #why;
  #position;
  #cellLabel;
  #playback;

  /**
   * @param {HTMLElement} container
   * @param {string} source
   * @param {ReplayedGame | (ReplayedGame & StoredGame)} game
   * @param {{start: Start} & Timeline} timeline
   * @param {ReplayOptions} options
   */
  constructor(container, source, game, timeline, options) {
    const { embedded = false, hasEditor = true, snake, tick, code } = options;
    const { signal } = this.#closing;
    const { rules } = timeline.start;
    const gameView = this.#gameView;
    const refresh = () => this.#refresh();
    const pauseAt = (/** @type {number} */ tick) => this.#playback.seek(tick);
    this.#source = source;
    this.#game = game;
    this.#drawings = new DrawingsPanel(game.results, refresh, () => this.#position.clear());
    this.#why = new WhyPanel(game, rules, { source, snake, signal }, (...to) => this.#goTo(...to));
    this.#position = new PositionPanel(
      game,
      { source, code, hasEditor, signal },
      { pauseAt, refresh },
    );
    this.#cellLabel = new CellLabel(gameView.board.canvas, rules);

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
      gameView.setTitle(`Replay · Game ${game.game}`);
    }
    gameView.belowScores.append(this.#why.element, this.#position.element);
    const menu = fileMenu(source, game, () => this.#drawings.all(), signal);
    this.#playback = new Playback(gameView, game, timeline, {
      source,
      embedded,
      signal,
      menu,
      onShow: refresh,
    });
    // The editor's panel has room under the board, and a page has room beside it.
    if (embedded) gameView.belowBoard.append(this.#drawings.element);
    else this.#why.element.after(this.#drawings.element);

    if (snake) this.#goTo(snake);
    if (snake && options.why) void this.#why.explain(snake);
    else if (tick === undefined) this.#playback.play();
    else this.#playback.seek(tick);
    onDrawingsFile((content) => {
      this.#addFile(content);
      this.#position.clear();
      this.#drawings.choose(snake);
      void keepDroppedDrawings(source, content);
    }, signal);
    void this.#loadDrawings(options);
  }

  close() {
    this.#closing.abort();
    this.#gameView.board.close();
    this.#gameView.element.remove();
  }

  /**
   * The replay plays meanwhile, and without its drawings if they cannot be had.
   * @param {ReplayOptions} options
   */
  async #loadDrawings({ drawings }) {
    const { signal } = this.#closing;
    const fetchOnce = async () => {
      try {
        const { snakes, own } = await fetchDrawings(this.#source);
        this.#drawings.add(snakes);
        if (own && !this.#drawings.hasChoice()) this.#goTo(own);
      } catch (error) {
        if (!(error instanceof ApiError) || error.isTransient()) throw error;
        this.#drawings.showLoadError(error.message);
      }
      return false;
    };
    await poll(RETRY_MS, fetchOnce, { signal });
    const dropped = drawings ?? (await droppedDrawings(this.#source));
    try {
      if (dropped !== undefined && !signal.aborted) this.#addFile(dropped);
    } catch (error) {
      showFileError(error);
    }
  }

  /** @param {unknown} content */
  #addFile(content) {
    this.#drawings.add(checkDrawings(content, this.#game).snakes);
  }

  /**
   * Shows one snake's drawings, and offers its position.
   * @param {number} snake
   * @param {number} [tick] Pauses there.
   */
  #goTo(snake, tick) {
    this.#cellLabel.hide();
    this.#position.clear();
    this.#position.choose(snake);
    this.#drawings.choose(snake);
    if (tick !== undefined) this.#playback.seek(tick);
  }

  /** Brings the panels, and what is painted on the board, up to date with the shown snapshot. */
  #refresh() {
    const { snapshot, start, board } = this.#gameView;
    if (!snapshot || !start || this.#closing.signal.aborted) return;
    this.#position.show(snapshot);
    const answer = this.#position.answer();
    const paintMoves = answer?.paint ?? this.#why.painter(snapshot);
    const drawings = this.#drawings.show(snapshot.tick, answer?.drawing ?? null);
    this.#cellLabel.show(drawings);
    board.setLayers({
      hidesNames: paintMoves !== null,
      under(context) {
        for (const { heat } of drawings) if (heat) paintHeat(context, heat, start.rules);
      },
      over(context) {
        // The saving route must stand out from what the snake drew.
        context.globalAlpha = paintMoves && !answer ? 0.45 : 1;
        for (const drawing of drawings) paintShapes(context, drawing, drawing.snake, start.rules);
        context.globalAlpha = 1;
        paintMoves?.(context);
      },
    });
  }
}
