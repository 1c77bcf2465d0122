/**
 * Chooses whose drawings are shown, and shows the notes, printed lines and heat legend of one tick.
 * Its height is fixed, so that nothing moves from tick to tick.
 *
 * @import {SnakeResult} from "../protocol.js"
 * @import {Drawing, Heat, SnakeDrawings, TickDrawing} from "./api-types.js"
 *
 * @typedef {Drawing & {snake: number, author: string, printed?: string[]}} ShownDrawing
 * @typedef {SnakeDrawings & {byTick: Map<number, TickDrawing>, hasHeat: boolean}} IndexedDrawings
 */

import { h, render } from "../dom.js";
import { formatNumber, formatSentence } from "../format.js";
import { skinOf } from "../pit/skins.js";
import { HEAT_COLOURS } from "./paint-drawing.js";

/** The most text that is shown of one snake's notes, or of its printed lines, at one tick. */
const MAX_CHARACTERS = 20_000;

export class DrawingsPanel {
  #choice = h("select", { "aria-label": "Whose drawings" });
  #legend = h("p", "heat-legend");
  #text = h("div", { class: "log", role: "group", "aria-label": "Notes", tabindex: 0 });
  element = h(
    "section",
    "drawings-panel",
    h("div", "replay-heading", h("h2", "overline", "Drawings"), this.#choice, this.#legend),
    this.#text,
  );

  /** @type {IndexedDrawings[]} */
  #snakes = [];
  /**
   * A snake's id, or the `value` of another option.
   * @type {string | undefined}
   */
  #wanted;
  /** What is said while there are no drawings. */
  #absence = "Loading…";
  #results;
  #onChange;

  /**
   * @param {SnakeResult[]} results
   * @param {() => void} onChange
   * @param {() => void} onUserChoice Called before the `onChange` that a user's choice causes.
   */
  constructor(results, onChange, onUserChoice) {
    this.#results = results;
    this.#onChange = onChange;
    this.#choice.hidden = true;
    this.#choice.addEventListener("change", () => {
      onUserChoice();
      this.choose(this.#choice.value);
    });
  }

  /**
   * Adds the drawings of some snakes, in place of any that those had.
   * @param {SnakeDrawings[]} snakes
   */
  add(snakes) {
    const byId = new Map(this.#snakes.map((snake) => [snake.id, snake]));
    for (const snake of snakes) {
      const byTick = new Map(snake.ticks.map((drawing) => [drawing.tick, drawing]));
      byId.set(snake.id, { ...snake, byTick, hasHeat: snake.ticks.some(({ heat }) => heat) });
    }
    this.#snakes = [...byId.values()].sort((a, b) => a.id - b.id);
    this.#absence = "There are none to show. A bot's drawings are for its author and the host.";
    render(
      this.#choice,
      h("option", { value: "all" }, "All snakes"),
      this.#snakes.map(({ id }) => h("option", { value: id }, this.#nameOf(id))),
      h("option", { value: "none" }, "None"),
    );
    this.#choice.hidden = this.#snakes.length === 0;
    this.choose(this.#wanted);
  }

  /** @param {string} reason */
  showLoadError(reason) {
    this.#absence = `They could not be loaded. ${formatSentence(reason)}`;
    this.#onChange();
  }

  /** @returns {SnakeDrawings[]} */
  all() {
    return this.#snakes.map(({ id, dropped_before, ticks }) => ({ id, dropped_before, ticks }));
  }

  /** @param {number | string | undefined} wanted A snake's id, "all" or "none". */
  choose(wanted) {
    this.#wanted = wanted?.toString();
    this.#choice.value = this.#wanted ?? "all";
    // A rival's drawings would be mistaken for those of a snake that has none.
    if (this.#choice.value === "") this.#choice.value = "none";
    this.#onChange();
  }

  hasChoice() {
    return this.#wanted !== undefined;
  }

  /**
   * Shows a tick's text, and returns what to paint on the board.
   * @param {number} tick
   * @param {ShownDrawing | null} replacement Is shown in place of the game's own drawings.
   * @returns {ShownDrawing[]}
   */
  show(tick, replacement) {
    const { value } = this.#choice;
    const chosen = this.#snakes.filter(({ id }) => value === "all" || value === String(id));
    // Heat maps would cover each other.
    const showsHeat = chosen.filter(({ hasHeat }) => hasHeat).length === 1;
    const recorded = chosen.flatMap(({ id, byTick }) =>
      byTick.has(tick) ? [{ ...byTick.get(tick), snake: id, author: this.#nameOf(id) }] : [],
    );
    const hidesHeat = !replacement && !showsHeat && recorded.some(({ heat }) => heat);
    const shown = replacement
      ? [replacement]
      : recorded.map((drawing) => (showsHeat ? drawing : { ...drawing, heat: undefined }));
    const heat = shown.find(({ heat }) => heat)?.heat;
    render(this.#legend, heat && heatLegend(heat), hidesHeat && "Choose one for its heat map");

    const dropped = (replacement ? [] : chosen).flatMap(({ id, dropped_before: first }) => {
      if (!first || tick >= first) return [];
      const link = h(
        "button",
        { class: "link", "data-tick": first },
        `tick ${formatNumber(first)}`,
      );
      const name = h("bdi", {}, this.#nameOf(id));
      return h(
        "p",
        "muted",
        name,
        " drew more than a game can keep. Its drawings begin at ",
        link,
        ".",
      );
    });
    const lines = [...dropped, ...shown.flatMap(textOf)];
    render(
      this.#text,
      lines.length > 0
        ? lines
        : h("p", "muted", replacement ? `No notes from ${replacement.author}.` : this.#whyNoText()),
    );
    return shown;
  }

  #whyNoText() {
    if (this.#snakes.length === 0) return this.#absence;
    if (this.#choice.value !== "none") return "No notes or printed lines at this tick.";
    if (this.#wanted === "none") return "Drawings are hidden.";
    return `There are none to show from ${this.#nameOf(Number(this.#wanted))}.`;
  }

  /** @param {number} id */
  #nameOf(id) {
    return this.#results[id - 1]?.name ?? `snake ${id}`;
  }
}

/**
 * A value of a heat map, to three significant digits if it has a fraction.
 * @param {number} value
 */
export function formatHeat(value) {
  const size = Math.abs(value);
  const text =
    size >= 1e7
      ? value.toExponential(1)
      : String(size >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
  return text.replace("-", "−");
}

/** @param {Heat} heat */
function heatLegend({ min, max }) {
  const style = `background: linear-gradient(to right, ${HEAT_COLOURS.join(", ")})`;
  const scale = h("span", { class: "scale", style, role: "img", "aria-label": "up to" });
  return [h("span", {}, formatHeat(min)), scale, h("span", {}, formatHeat(max))];
}

/** @param {ShownDrawing} drawing */
function textOf({ snake, author, notes, printed }) {
  const joined = (/** @type {string[]} */ lines) => {
    const text = lines.join("\n");
    return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text;
  };
  if (!notes?.length && !printed?.length) return [];
  return h(
    "div",
    {},
    h("bdi", { class: "author", style: `color: ${skinOf(snake).colour}` }, author),
    !!notes?.length && h("p", "notes", joined(notes)),
    !!printed?.length && h("pre", "printed", joined(printed)),
  );
}
