/**
 * A short reference to each language's library, for a student who has only a browser.
 *
 * @import {EditorInfo, Language, LanguageId} from "./api-types.js"
 *
 * @typedef {[code: string, meaning: string][]} Entries
 * @typedef {{moving: string, reading: Entries, drawing: Entries}} Reference
 */

import { h } from "../dom.js";
import { formatNumber } from "../format.js";

const CHOOSE =
  'Your function choose is called on every tick. It returns "north", "east", "south" or "west", or else "left", "right" or "straight".';

/**
 * The Python and JavaScript libraries differ only in these spellings.
 * @param {{isSafe: string, cell: string, heat: string, print: string}} spelling
 * @returns {Reference}
 */
function pitReference({ isSafe, cell, heat, print }) {
  return {
    moving: `${CHOOSE} A cell is ${cell}.`,
    reading: [
      ["pit.me", "Your snake."],
      ["pit.snakes", "Every snake, including yours."],
      ["snake.body", "Its cells, head first. A dead snake has none."],
      ["snake.heading", "The direction in which it last moved."],
      ["snake.id, snake.score", "Its number, and the apples that it has eaten."],
      ["snake.growth", "For how many ticks its tail will stay where it is."],
      ["pit.apples", "The cells that have an apple."],
      ["pit.width, pit.height", "The board's size."],
      ["pit.tick", "How many ticks have passed."],
      [
        `pit.${isSafe}(cell)`,
        "Whether it is free on the next tick. Another head may go there too.",
      ],
      ["pit.seed", "Seed your random numbers with it, and games repeat."],
      ["step(cell, direction)", "The next cell in that direction."],
      ["distance(a, b)", "The steps between two cells, with nothing in the way."],
      ["room(pit, cell, enough)", "Counts the cells within reach, up to enough. Import it first."],
    ],
    drawing: [
      ['pit.draw.mark(cell, "red")', "Marks a cell, or a list of cells."],
      ['pit.draw.path(cells, "blue")', "Draws a line through the cells."],
      [`pit.draw.heat(${heat})`, "Shades each cell by its number."],
      ['pit.draw.note("text")', "Writes a line beside the board."],
      [`${print}("text")`, "Printed lines are shown at their tick too."],
    ],
  };
}

/** @type {Record<LanguageId, Reference>} */
const REFERENCES = {
  python: pitReference({ isSafe: "is_safe", cell: "(x, y)", heat: "{cell: 3}", print: "print" }),
  javascript: pitReference({
    isSafe: "isSafe",
    cell: "[x, y]",
    heat: "(cell) => 3",
    print: "console.log",
  }),
  java: {
    moving:
      "Your method updateState is called on every tick. Call turnLeft() or turnRight(), or neither to go straight on. A cell is a Coordinate, with getX() and getY().",
    reading: [
      ["isPlaying()", "Whether your snake is alive. Check this first."],
      ["getSnake()", "Your snake's cells, head first."],
      ["getDirection()", "The direction in which it last moved: N, E, S or W."],
      ["getId(), getScore()", "Its number, and the apples that it has eaten."],
      ["getNumberOfSnakes()", "How many snakes there are, including yours."],
      ["getNthSnake(n)", "The cells of snake n, from 1. A dead snake has none."],
      ["getApples()", "The cells that have an apple."],
      ["getBoardSize()", "The board's width and height, as a Coordinate."],
    ],
    drawing: [
      ['draw.mark(cell, "red")', "Marks a cell, or a list of cells."],
      ['draw.path(cells, "blue")', "Draws a line through the cells."],
      ["draw.heat(cell -> 3)", "Shades each cell by its number."],
      ['draw.note("text")', "Writes a line beside the board."],
      ['System.out.println("text")', "Printed lines are shown at their tick too."],
    ],
  },
};

/**
 * @param {Language} language
 * @param {EditorInfo} info
 */
export function reference({ id, name, version }, { rules, tick_ms, unavailable }) {
  const { moving, reading, drawing } = REFERENCES[id];
  const winner = rules.winner === "score" ? "eats the most apples" : "lives the longest";
  return [
    h("h2", {}, `Your bot in ${name}`, " ", version && h("small", "muted", version)),
    unavailable === null &&
      h(
        "p",
        {},
        "Press ",
        h("b", {}, "Run"),
        " to watch it play. Then change it, and run it again.",
      ),
    h(
      "p",
      "muted",
      `The snake that ${winner} wins. A head that hits a wall or a body dies. `,
      `The board is ${rules.width} by ${rules.height}, with x = 0 in the west and y = 0 in the north. `,
      `Your bot has ${formatNumber(tick_ms)} ms for each tick.`,
    ),
    h("p", "muted", moving),
    h("h3", {}, "What it can see"),
    entryList(reading),
    h("h3", {}, "Show what it thinks"),
    entryList(drawing),
    h("p", "muted", "The colours are red, orange, yellow, green, blue, purple and white."),
  ];
}

/** @param {Entries} entries */
function entryList(entries) {
  const items = entries.map(([code, meaning]) => [
    h("dt", {}, h("code", {}, code)),
    h("dd", "muted", meaning),
  ]);
  return h("dl", {}, items);
}
