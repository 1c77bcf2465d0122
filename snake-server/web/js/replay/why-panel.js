/**
 * A button for each death, which finds and explains the snake's last chance.
 *
 * @import {Child} from "../dom.js"
 * @import {Outcome, Rules, SnakeResult, Snapshot} from "../protocol.js"
 * @import {Finding} from "./api-types.js"
 */

import { ApiError, api } from "../api.js";
import { h, onClick, render } from "../dom.js";
import { describeDeath, formatCount, formatNumber, formatSentence } from "../format.js";
import { icon } from "../icons.js";
import {
  MOVE_COLOURS,
  describeMove,
  paintArrow,
  paintFatalMove,
  paintRing,
  paintRoute,
} from "./moves.js";

export class WhyPanel {
  #buttons = h("div", "why-buttons");
  #text = h("div", { class: "explanation", role: "status" });
  element = h("section", "why-panel", this.#buttons, this.#text);

  /**
   * The snake that is being explained. Each click makes a new one, so a late answer can tell that
   * it is no longer wanted.
   * @type {{snake: number, finding?: Finding} | null}
   */
  #open = null;
  #source;
  #outcome;
  #rules;
  #author;
  #signal;
  #goTo;

  /**
   * @param {Outcome} outcome
   * @param {Rules} rules
   * @param {{source: string, snake?: number, signal: AbortSignal}} options
   * @param {(snake: number, tick?: number) => void} goTo Shows a snake, at a tick or at this one.
   */
  constructor(outcome, rules, { source, snake, signal }, goTo) {
    this.#source = source;
    this.#outcome = outcome;
    this.#rules = rules;
    this.#author = snake;
    this.#signal = signal;
    this.#goTo = goTo;
    onClick(this.element, "why", (id) => void this.explain(Number(id)));
    onClick(this.element, "close", () => this.#close());
    this.#renderButtons();
  }

  /** @param {number} snake */
  async explain(snake) {
    const result = this.#outcome.results[snake - 1];
    if (!result) return;
    if (this.#open?.snake !== snake || !this.#open.finding) this.#open = { snake };
    const open = this.#open;
    this.#renderButtons();
    if (!result.death) {
      this.#say(result, h("p", {}, "It did not die, so there is no last chance to look for."));
      return this.#goTo(snake, this.#outcome.ticks);
    }
    if (!open.finding) {
      this.#say(result, h("p", "muted", "Looking for its last chance…"));
      this.#goTo(snake, result.death.tick - 1);
    }
    const isWanted = () => this.#open === open && !this.#signal.aborted;
    try {
      /** @type {Finding} */
      const finding = open.finding ?? (await api(`${this.#source}/why?snake=${snake}`));
      if (!isWanted()) return;
      open.finding = finding;
      this.#say(result, describeFinding(finding));
      this.#goTo(snake, finding.last_chance?.tick ?? result.death.tick - 1);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const retry = h("button", { class: "link", "data-why": snake }, "Try again");
      const reason = [formatSentence(error.message), " ", error.isTransient() && retry];
      if (isWanted()) this.#say(result, h("p", "error-text", reason));
    }
  }

  /**
   * Returns what paints the last chance, if this is its snapshot.
   * @param {Snapshot} snapshot
   * @returns {((context: CanvasRenderingContext2D) => void) | null}
   */
  painter({ tick, snakes }) {
    const chance = this.#open?.finding?.last_chance;
    const head = snakes[(this.#open?.snake ?? 0) - 1]?.body[0];
    if (!head || chance?.tick !== tick) return null;
    return (context) => {
      paintRing(context, head);
      paintRoute(context, head, chance.routes[0] ?? []);
      paintFatalMove(context, head, chance.went);
      for (const [turn] of chance.routes) {
        if (turn) paintArrow(context, head, turn, MOVE_COLOURS.saving);
      }
    };
  }

  #close() {
    const snake = this.#open?.snake;
    const button = this.#buttons.querySelector(`[data-why="${snake}"]`);
    if (button instanceof HTMLElement) button.focus();
    this.#open = null;
    this.#renderButtons();
    render(this.#text);
    if (snake) this.#goTo(snake);
  }

  /** The author's snake comes first, and has a button even if it lost without dying. */
  #renderButtons() {
    const order = (/** @type {SnakeResult} */ { id, death }) =>
      id === this.#author ? -1 : (death?.tick ?? 0);
    const { results } = this.#outcome;
    const buttons = results
      .filter(({ id, death, rank }) => death || (id === this.#author && rank > 1))
      .sort((a, b) => order(a) - order(b))
      .map(({ id, name, rank }) =>
        h(
          "button",
          {
            class: id === this.#author && rank > 1 ? "button small highlight" : "button small",
            "data-why": id,
            "data-key": id,
            "aria-expanded": String(id === this.#open?.snake),
          },
          h("span", "name", "Why did ", h("bdi", {}, name), rank > 1 ? " lose?" : " die?"),
        ),
      );
    render(this.#buttons, buttons);
    this.element.hidden = buttons.length === 0;
  }

  /**
   * @param {SnakeResult} result
   * @param {Child} found
   */
  #say(result, found) {
    const { name, death, fault, late, rank, score } = result;
    const { results } = this.#outcome;
    const topScore = Math.max(...results.map(({ score }) => score));
    const lostOnApples = this.#rules.winner === "score" && rank > 1 && score < topScore;
    const fate = death
      ? [` ${describeDeath(death, results)} at `, tickLink(death.tick - 1, death.tick), "."]
      : " survived.";
    render(
      this.#text,
      h("button", { "data-close": true, "aria-label": "Close the explanation" }, icon("cross")),
      h(
        "p",
        {},
        h("b", {}, h("bdi", {}, name)),
        fate,
        lostOnApples && ` It ate ${formatCount(score, "apple")}, and the winner ${topScore}.`,
        fault && ` Its player ${fault.replace(/\.?$/, ".")}`,
        late > 0 && ` It answered late on ${formatCount(late, "tick")}.`,
      ),
      found,
    );
    this.#text.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Finding} finding */
function describeFinding({ goal, searched_from, undecided, assumptions, last_chance: chance }) {
  const from = `from tick ${formatNumber(searched_from)} on`;
  const until = `alive until tick ${formatNumber(goal)}`;
  const found = [];
  if (chance) {
    const { tick, facing, went, routes } = chance;
    const turns = routes
      .flatMap(([turn]) => turn ?? [])
      .flatMap((turn, index) => [
        index > 0 && " or ",
        h("b", "saving-move", icon("arrow"), describeMove(facing, turn)),
      ]);
    found.push(
      h(
        "p",
        {},
        undecided ? "It still had a chance at " : "Its last chance was at ",
        tickLink(tick, tick),
        ", where it went ",
        h("b", "fatal-move", icon("cross"), describeMove(facing, went)),
        ". Going ",
        turns,
        ` would have kept it ${until}. The line is one route.`,
      ),
    );
  } else if (undecided) {
    found.push(h("p", {}, `No saving turn was found ${from}.`));
  } else {
    found.push(h("p", {}, `No turn ${from} keeps it ${until}.`));
  }
  if (undecided) {
    const [first, last] = undecided.map((tick) => formatNumber(tick));
    const ticks = first === last ? `tick ${first}` : `ticks ${first} to ${last}`;
    found.push(h("p", "undecided", `The search ran out before it knew about ${ticks}.`));
  }
  const summary = h("summary", {}, "This assumes that rivals move as they did");
  return [...found, h("details", "muted", summary, assumptions)];
}

/**
 * @param {number} target The tick that it goes to.
 * @param {number} named The tick that it names.
 */
function tickLink(target, named) {
  return h("button", { class: "link", "data-tick": target }, `tick ${formatNumber(named)}`);
}
