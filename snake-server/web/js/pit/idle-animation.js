/**
 * The animation on a board with no game: snakes that go round fixed tracks.
 *
 * @import {Cell, Direction, Snapshot} from "../protocol.js"
 * @import {Board} from "./board.js"
 */

import { reducedMotion } from "./board.js";

const TICK_MS = 170;
/** The animation stops at this tick, to save the battery of a phone that is left waiting. */
const LAST_TICK = 400;
/** @type {Record<Direction, Cell>} */
const OFFSETS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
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
 * @returns {() => void} A function that stops the animation.
 */
export function startIdleAnimation(board) {
  let tick = 40;
  const advance = () => {
    if (tick >= LAST_TICK) return;
    board.show(snapshotAt(tick), TICK_MS);
    tick += 1;
  };
  board.reset({ width: 24, height: 18 });
  advance();
  const timer = reducedMotion.matches ? undefined : setInterval(advance, TICK_MS);
  return () => clearInterval(timer);
}

/**
 * @param {number} tick
 * @returns {Snapshot}
 */
function snapshotAt(tick) {
  const snakes = TRACKS.map(({ length, steps }, index) => {
    const stepAt = (/** @type {number} */ ticksAgo) => steps[(tick - ticksAgo) % steps.length];
    const body = Array.from({ length }, (_, ticksAgo) => stepAt(ticksAgo)?.cell).filter(
      (cell) => !!cell,
    );
    const direction = stepAt(0)?.direction ?? "east";
    return { id: index + 1, alive: true, score: 0, health: null, heading: direction, body };
  });
  return { type: "snapshot", tick, due_in_ms: null, ends_at: tick, apples: APPLES, snakes };
}

/**
 * @param {Cell} start
 * @param {string} legs Each leg is a direction's first letter and a number of cells, such as `e8`.
 */
function track([x, y], legs) {
  const directions = /** @type {Direction[]} */ (Object.keys(OFFSETS));
  return legs.split(" ").flatMap((leg) => {
    const direction = directions.find((name) => name[0] === leg[0]) ?? "east";
    const [dx, dy] = OFFSETS[direction];
    return Array.from({ length: Number(leg.slice(1)) }, () => {
      x += dx;
      y += dy;
      return { direction, cell: /** @type {Cell} */ ([x, y]) };
    });
  });
}
