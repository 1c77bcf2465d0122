/**
 * Decoration for a board with no game on it: snakes that go round fixed tracks.
 *
 * @import {Cell, Direction, Snapshot} from "../protocol.js"
 * @import {Board} from "./board.js"
 */

import { calm } from "./board.js";

const STEP_MS = 170;
/** Then they rest, to spare the battery of a phone that is left waiting. */
const LAST_STEP = 400;
/** @type {Record<Direction, Cell>} */
const MOVES = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
/** @type {Cell[]} */
const APPLES = [
  [5, 3],
  [17, 5],
  [9, 13],
];
const TRACKS = [
  { length: 15, steps: track([1, 1], "e8 s3 w2 s3 w3 n2 w3 n4") },
  { length: 19, steps: track([22, 1], "w10 s5 e3 n3 e4 s4 e3 n6") },
  { length: 17, steps: track([1, 16], "e11 n5 w5 s3 w3 n5 w3 s7") },
  { length: 13, steps: track([14, 9], "e8 s7 w3 n4 w2 s3 w3 n6") },
];

/**
 * @param {Board} board
 * @returns {() => void} Stops it.
 */
export function parade(board) {
  let tick = 40;
  const advance = () => tick < LAST_STEP && board.show(positionAt(tick++), STEP_MS);
  board.reset({ width: 24, height: 18 });
  advance();
  const timer = calm.matches ? undefined : setInterval(advance, STEP_MS);
  return () => clearInterval(timer);
}

/**
 * @param {number} tick
 * @returns {Snapshot}
 */
function positionAt(tick) {
  const snakes = TRACKS.map(({ length, steps }, index) => {
    const back = (/** @type {number} */ by) => steps[(tick - by) % steps.length];
    const body = Array.from({ length }, (_, by) => back(by)?.cell).filter((cell) => !!cell);
    const heading = back(0)?.heading ?? "east";
    return { id: index + 1, alive: true, score: 0, health: null, heading, body };
  });
  return { type: "snapshot", tick, due_in_ms: null, ends_at: tick, apples: APPLES, snakes };
}

/**
 * @param {Cell} start
 * @param {string} legs Each a compass letter and a number of cells.
 */
function track([x, y], legs) {
  const headings = /** @type {Direction[]} */ (Object.keys(MOVES));
  return legs.split(" ").flatMap((leg) => {
    const heading = headings.find((name) => name[0] === leg[0]) ?? "east";
    const [dx, dy] = MOVES[heading];
    return Array.from({ length: Number(leg.slice(1)) }, () => ({
      heading,
      cell: /** @type {Cell} */ ([(x += dx), (y += dy)]),
    }));
  });
}
