/**
 * The buttons that start and stop runs, and what each kind of run shows when it ends.
 *
 * @import {Position} from "../replay/api-types.js"
 * @import {ReplayOptions} from "../replay/viewer.js"
 * @import {EditorInfo, Program, Run, RunGame} from "./api-types.js"
 * @import {CodePane} from "./code-pane.js"
 * @import {ReplayPane} from "./replay-pane.js"
 * @import {RivalPicker} from "./rival-picker.js"
 * @import {Series} from "./series-panel.js"
 *
 * @typedef {{code: string, games: RunGame[]}} Attempt
 */

import { ApiError } from "../api.js";
import { h, render } from "../dom.js";
import { formatCount, formatNumber, formatSentence } from "../format.js";
import { icon } from "../icons.js";
import { button } from "./button.js";
import { ErrorPanel } from "./error-panel.js";
import { countWins, gameDetails, gameHeadline } from "./game-results.js";
import { Runner } from "./runner.js";
import { SeriesPanel } from "./series-panel.js";

/** New seeds are short, so that they are easy to read out and to type. */
const NEW_SEEDS = 9999;
const MAX_SEED_DIGITS = 19;

export class RunControls {
  #info;
  #pane;
  #rivals;
  #replays;
  #runner;
  #series;
  #errors;
  /** Identifies the latest run, so that one which it has replaced changes nothing. */
  #latest = {};
  /**
   * The latest result of each kind of run, to compare with the result of changed code.
   * @type {Map<string, Attempt>}
   */
  #attempts = new Map();

  #status = h("p", { class: "run-status", role: "status" });
  #run = button("button primary", () => this.playOne(), icon("play"), "Run");
  #stop = button("button small", () => this.#runner.stop(), "Stop");
  #seed = h("input", { inputmode: "numeric", autocomplete: "off", maxlength: MAX_SEED_DIGITS });

  /**
   * @param {EditorInfo} info
   * @param {string | undefined} token
   * @param {{pane: CodePane, rivals: RivalPicker, replays: ReplayPane}} parts
   */
  constructor(info, token, { pane, rivals, replays }) {
    this.#info = info;
    this.#pane = pane;
    this.#rivals = rivals;
    this.#replays = replays;
    this.#runner = new Runner(token);
    this.#errors = new ErrorPanel(pane);
    this.#series = new SeriesPanel(info, {
      openGame: (game, rival, number) =>
        this.#showGame(game, rival, `Game ${number}: `, { why: isLostByDeath(game) }),
      chooseRival: (rival) => {
        rivals.choose(rival);
        void this.#playSeries();
      },
      onClosed: () => this.#run.focus(),
    });
    const playSeries = button(
      "button",
      () => this.#playSeries(),
      `Play ${info.series_games} games`,
    );
    const newSeed = button("button small", () => this.#chooseSeed(), "New seed");
    const hint = "The same seed gives the same start, so you can see what a change does.";
    const seed = h("label", { class: "field", title: hint }, "Seed", this.#seed);
    this.#chooseSeed();
    this.#stop.hidden = true;
    this.bar = h(
      "div",
      "run-bar",
      h("div", "actions", this.#run, playSeries),
      h("div", "actions seed", seed, newSeed),
      h("div", "run-progress", this.#status, this.#stop),
    );
    this.results = h("div", "run-results", this.#errors.element, this.#series.element);
  }

  /** What the replay's viewer needs to offer "Ask my code" and "Play on from here". */
  authorsCode() {
    if (this.#info.unavailable !== null) return undefined;
    return {
      ask: async (/** @type {Position} */ ask) => {
        const run = await this.#start({ ask });
        // Code that crashes has an answer too, in which it makes no turn.
        return run && !run.error ? run.answer : null;
      },
      playOn: (/** @type {Position} */ position) => void this.#playOn(position),
    };
  }

  /** Marks or removes the results that a change to the code has put out of date. */
  noteCodeChange() {
    this.#errors.clearIfOutOfDate();
    this.#series.noteCode(this.#pane.program().code);
  }

  async playOne() {
    const play = this.#playRequest(1);
    if (!play) return;
    const program = this.#pane.program();
    const run = await this.#start({ play });
    const game = run?.games[0];
    if (!game) return;
    if (run.error) return this.#showFault(run, play.rival, "");
    const [before] = this.#compare(play, program, run.games);
    const comparison =
      before && ` Before: ${before.result}, ${before.score} to ${before.rival_score}.`;
    await this.#showGame(game, play.rival, "", {}, comparison);
  }

  async #playSeries() {
    const play = this.#playRequest(this.#info.series_games);
    if (!play) return;
    const { rival } = play;
    const program = this.#pane.program();
    /** @type {Series} */
    const series = {
      code: program.code,
      rival,
      games: [],
      state: "playing",
      winsBefore: undefined,
    };
    const run = await this.#start({ play }, ({ games }) => {
      series.games = games;
      this.#series.show(series);
      this.noteCodeChange();
    });
    series.games = run?.games ?? series.games;
    series.state = run?.status === "done" ? "complete" : "stopped";
    if (series.state === "complete") {
      const before = this.#compare(play, program, series.games);
      if (before.length > 0) series.winsBefore = countWins(before);
      if (countWins(series.games) >= this.#info.wins_to_beat) this.#rivals.markBeaten(rival);
    }
    if (series.games.length > 0) this.#series.show(series);
    else this.#series.hide();
    if (run?.error) await this.#showFault(run, rival, `Game ${run.games.length}: `);
  }

  /** @param {Position} position */
  async #playOn(position) {
    const rival = this.#rivals.chosen;
    const run = await this.#start({ play_on: { ...position, rival } });
    const game = run?.games[0];
    if (!game) return;
    const prefix = `From tick ${formatNumber(position.tick)}: `;
    if (run.error) await this.#showFault(run, rival, prefix);
    else await this.#showGame(game, rival, prefix, { tick: position.tick });
  }

  /**
   * Runs the code in the editor, and shows its progress and any error.
   * @param {object} request
   * @param {(run: Run) => void} [onProgress]
   * @returns {Promise<Run | null>} Null if it was refused or stopped.
   */
  async #start(request, onProgress) {
    if (this.#info.unavailable !== null) return null;
    const program = this.#pane.program();
    const latest = (this.#latest = {});
    this.#errors.clear();
    this.#stop.hidden = false;
    render(this.#status, "Starting…");
    try {
      const run = await this.#runner.run({ ...program, ...request }, (run) => {
        render(this.#status, describeProgress(run));
        onProgress?.(run);
      });
      if (latest !== this.#latest) return null;
      this.#finish((!run || run.status === "cancelled") && "Stopped.");
      if (run?.error) this.#errors.show(run.error, program);
      if (!run?.games.length) this.#noteNoGame(request);
      return run;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (latest !== this.#latest) return null;
      this.#finish(errorText(error.message));
      this.#noteNoGame(request);
      return null;
    }
  }

  /**
   * Keeps the result of an earlier game from being read as that of a run which has none to show.
   * @param {object} request
   */
  #noteNoGame(request) {
    if (!("ask" in request)) this.#replays.setCaption(h("span", "muted", "An earlier game"));
  }

  /** @param {string | HTMLElement | false} status */
  #finish(status) {
    if (document.activeElement === this.#stop) this.#run.focus();
    this.#stop.hidden = true;
    render(this.#status, status);
  }

  /** @param {number} games */
  #playRequest(games) {
    if (this.#seed.value.trim() === "") this.#chooseSeed();
    const seed = this.#seed.value.trim();
    if (/^\d+$/.test(seed)) return { rival: this.#rivals.chosen, games, seed };
    render(this.#status, errorText("a seed is a whole number, such as 42"));
    this.#seed.focus();
    return null;
  }

  #chooseSeed() {
    this.#seed.value = String(1 + Math.floor(Math.random() * NEW_SEEDS));
  }

  /**
   * Remembers a result, and returns the games that the code before played with the same seed.
   * @param {{rival: string, games: number, seed: string}} play
   * @param {Program} program
   * @param {RunGame[]} games
   */
  #compare(play, { language, code }, games) {
    const key = JSON.stringify([language, play]);
    const before = this.#attempts.get(key);
    this.#attempts.set(key, { code, games });
    if (before?.code !== code) return before?.games ?? [];
    render(this.#status, "The code and the seed are as before. For other games, press New seed.");
    return [];
  }

  /**
   * Opens the last game of a failed run, at the tick of the fault. The error has a tick only if
   * the bot left a stack trace.
   * @param {Run} run
   * @param {string} rival
   * @param {string} prefix
   */
  async #showFault({ games, error }, rival, prefix) {
    const game = games[games.length - 1];
    if (!game) return;
    const crashTick = error?.tick ?? null;
    const tick = crashTick ?? game.death?.tick ?? game.ticks;
    await this.#replays.open(
      game.source,
      { snake: game.snake, tick, code: this.authorsCode() },
      h("b", "lost", prefix, `${crashTick === null ? "Stopped" : "Crashed"} against ${rival}`),
    );
  }

  /**
   * @param {RunGame} game
   * @param {string} rival
   * @param {string} prefix
   * @param {ReplayOptions} options
   * @param {string} [comparison]
   */
  async #showGame(game, rival, prefix, options, comparison) {
    await this.#replays.open(
      game.source,
      { ...options, snake: game.snake, code: this.authorsCode() },
      h("b", game.result, prefix, gameHeadline(game, rival)),
      " ",
      h("span", "muted", gameDetails(game, rival), comparison),
    );
    this.#replays.scrollIntoView();
  }
}

/** @param {RunGame} game */
function isLostByDeath({ result, death }) {
  return result === "lost" && death !== null;
}

/** @param {string} message */
function errorText(message) {
  return h("span", "error-text", formatSentence(message));
}

/** @param {Run} run */
function describeProgress({ status, ahead }) {
  if (status === "building") return "Building…";
  if (status === "playing") return "Playing…";
  return ahead ? `Waiting behind ${formatCount(ahead, "run")}…` : "Next in the queue…";
}
