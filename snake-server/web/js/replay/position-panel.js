/**
 * What can be done with one snake's position at the shown tick: ask a bot about it, save it as a
 * test, or play on from it.
 *
 * @import {Child} from "../dom.js"
 * @import {SnakeResult, Snapshot} from "../protocol.js"
 * @import {Answer, AuthorsCode, Position} from "./api-types.js"
 * @import {ShownDrawing} from "./drawings-panel.js"
 *
 * @typedef {object} PositionOptions
 * @property {string} source
 * @property {AuthorsCode} [code]
 * @property {boolean} hasEditor
 * @property {AbortSignal} signal
 */

import { ApiError, api, saveFile } from "../api.js";
import { h, onClick, render } from "../dom.js";
import { formatDuration, formatSentence } from "../format.js";
import { MOVE_COLOURS, describeMove, paintArrow } from "./moves.js";

export class PositionPanel {
  #snake = h("select", { "aria-label": "Whose position" });
  #buttons = h("div", "position-buttons");
  #text = h("div", { class: "explanation", role: "status" });
  element = h(
    "section",
    "position-panel",
    h("div", "replay-heading", h("h2", "overline", "This tick, for"), this.#snake),
    this.#buttons,
    this.#text,
  );

  /** @type {Snapshot | undefined} */
  #snapshot;
  /**
   * The latest question, until the position changes.
   * @type {{position: Position, bot?: string, answer?: Answer} | null}
   */
  #question = null;
  #lastTick;
  #options;
  #viewer;

  /**
   * @param {{results: SnakeResult[], ticks: number}} outcome
   * @param {PositionOptions} options
   * @param {{pauseAt(tick: number): void, refresh(): void}} viewer
   */
  constructor({ results, ticks }, options, viewer) {
    this.#lastTick = ticks;
    this.#options = options;
    this.#viewer = viewer;
    this.#snake.append(...results.map(({ id, name }) => h("option", { value: id }, name)));
    this.#snake.addEventListener("change", viewer.refresh);
    onClick(this.#buttons, "command", (command) => void this.#run(command));
  }

  /** @param {number} snake */
  choose(snake) {
    if (this.#snake.options[snake - 1]) this.#snake.value = String(snake);
  }

  /** @param {Snapshot} snapshot */
  show(snapshot) {
    this.#snapshot = snapshot;
    const position = this.#position();
    const asked = this.#question?.position;
    if (asked?.tick !== position?.tick || asked?.snake !== position?.snake) {
      this.#question = null;
      render(this.#text);
    }
    const { code, hasEditor } = this.#options;
    // A disabled button would drop the focus, and an embedded replay would lose its keys with it.
    const attributes = {
      class: "button small",
      "aria-disabled": !position && "true",
      title: !position && "This snake has no move at this tick",
    };
    const button = (/** @type {string} */ command, /** @type {string} */ label) =>
      h("button", { ...attributes, "data-command": command }, label);
    const href = position && `/editor?${queryOf(position)}&source=${position.source}`;
    render(
      this.#buttons,
      button("advice", "What would champion do?"),
      code && button("ask", "Ask my code"),
      button("test", "Save as a test"),
      code && button("play-on", "Play on from here"),
      !code &&
        hasEditor &&
        h("a", { ...attributes, href, "data-key": "editor" }, "Try my code here"),
    );
  }

  /**
   * The drawing and the move of the bot that was asked, once it has answered.
   * @returns {{drawing: ShownDrawing, paint(context: CanvasRenderingContext2D): void} | null}
   */
  answer() {
    if (!this.#question?.answer) return null;
    const { position, bot = "", answer } = this.#question;
    const { drawing, printed, direction, facing } = answer;
    const head = this.#snapshot?.snakes[position.snake - 1]?.body[0];
    return {
      drawing: { ...drawing, printed, snake: position.snake, author: `${bot}, asked now` },
      paint: (context) =>
        head && paintArrow(context, head, direction ?? facing, MOVE_COLOURS.answer),
    };
  }

  /** Forgets the latest question, so that the board shows the game's own drawings again. */
  clear() {
    this.#question = null;
    render(this.#text);
  }

  /**
   * Null if the snake has no move at this tick.
   * @returns {Position | null}
   */
  #position() {
    const snake = Number(this.#snake.value);
    if (!this.#snapshot?.snakes[snake - 1]?.alive) return null;
    const { tick } = this.#snapshot;
    return tick < this.#lastTick ? { source: this.#options.source, tick, snake } : null;
  }

  /** @param {string} command */
  async #run(command) {
    const position = this.#position();
    if (!position) return;
    const { source, code, signal } = this.#options;
    this.#viewer.pauseAt(position.tick);
    if (command === "play-on") return code?.playOn(position);
    const bot = command === "ask" ? "your code" : "champion";
    /** @type {{position: Position, bot: string, answer?: Answer}} */
    const question = { position, bot };
    this.#question = question;
    const say = (/** @type {Child} */ text) => {
      if (this.#question !== question || signal.aborted) return;
      render(this.#text, text);
      this.#viewer.refresh();
      this.#text.scrollIntoView({ block: "nearest" });
    };
    say(h("p", "muted", command === "test" ? "Making the test…" : `Asking ${bot}…`));
    try {
      if (command === "test") return say(await saveTest(position));
      /** @type {Answer | null | undefined} */
      const answer = await (command === "ask"
        ? code?.ask(position)
        : api(`${source}/advice?${queryOf(position)}`));
      question.answer = answer ?? undefined;
      say(answer ? describeAnswer(bot, answer) : h("p", "error-text", "Your code gave no answer."));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      say(h("p", "error-text", formatSentence(error.message)));
    }
  }
}

/** @param {Position} position */
function queryOf({ tick, snake }) {
  return `tick=${tick}&snake=${snake}`;
}

/** @param {Position} position */
async function saveTest(position) {
  const { file_name, text } = await api(`${position.source}/test?${queryOf(position)}`);
  saveFile(text, file_name);
  const command = h("code", {}, `snake-server check BOT --tests ${file_name}`);
  return h("p", {}, "Downloaded. To run it: ", command);
}

/**
 * @param {string} bot
 * @param {Answer} answer
 */
function describeAnswer(bot, { direction, facing, went, thinking_ms }) {
  const move = h("b", {}, describeMove(facing, direction ?? facing));
  const isSame = (direction ?? facing) === went;
  return h(
    "p",
    {},
    `Asked now, ${bot} `,
    direction ? ["goes ", move] : ["makes no turn, and so goes ", move],
    isSame ? ", as in the game." : `. In the game, the snake went ${describeMove(facing, went)}.`,
    thinking_ms !== null && h("span", "muted", ` It took ${formatDuration(thinking_ms)}.`),
  );
}
