/**
 * Describes and paints moves: the one that a snake made, and those that it might have made.
 *
 * @import {Cell, Direction} from "../protocol.js"
 */

import { strokeOutlined } from "./paint-drawing.js";

/** @type {Record<Direction, Cell>} */
const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
const CLOCKWISE = Object.keys(STEPS);
/** These are `--danger`, `--accent` and `--text`, which the text about each move also has. */
export const MOVE_COLOURS = { fatal: "#ff7166", saving: "#b9f25a", answer: "#f5f2e4" };
/** A long route crosses itself, so it is faint after this many moves. */
const BOLD_MOVES = 30;

/**
 * For example, "north (left)".
 * @param {Direction} facing
 * @param {Direction} direction
 */
export function describeMove(facing, direction) {
  const quarterTurns = (CLOCKWISE.indexOf(direction) - CLOCKWISE.indexOf(facing) + 4) % 4;
  return `${direction} (${["straight", "right", "backwards", "left"][quarterTurns]})`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Cell} head
 * @param {Direction} direction
 * @param {string} colour
 */
export function paintArrow(context, head, direction, colour) {
  const arrow = placed("M.45 0H1.35M.95-.38L1.35 0 .95.38", head, direction);
  strokeOutlined(context, arrow, colour, 0.24);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Cell} head
 * @param {Direction} direction
 */
export function paintFatalMove(context, head, direction) {
  // The cross reaches back into the head's cell, so that it shows when the move is into a wall.
  const cross = placed("M.4-.4l.8.8M1.2-.4l-.8.8", head, direction);
  strokeOutlined(context, cross, MOVE_COLOURS.fatal, 0.24);
}

/**
 * Rings a head, which is otherwise hard to find on a small board.
 * @param {CanvasRenderingContext2D} context
 * @param {Cell} head
 */
export function paintRing(context, head) {
  const ring = new Path2D();
  ring.arc(...head, 2.2, 0, 2 * Math.PI);
  strokeOutlined(context, ring, MOVE_COLOURS.answer, 0.07);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Cell} head
 * @param {Direction[]} route
 */
export function paintRoute(context, [x, y], route) {
  const [whole, bold] = [new Path2D(`M${x} ${y}`), new Path2D(`M${x} ${y}`)];
  route.forEach((direction, index) => {
    x += STEPS[direction][0];
    y += STEPS[direction][1];
    whole.lineTo(x, y);
    if (index < BOLD_MOVES) bold.lineTo(x, y);
  });
  context.globalAlpha = 0.35;
  strokeOutlined(context, whole, MOVE_COLOURS.saving, 0.1);
  context.globalAlpha = 1;
  strokeOutlined(context, bold, MOVE_COLOURS.saving, 0.16);
}

/**
 * @param {string} shape An SVG path, for a head at the origin that faces east.
 * @param {Cell} head
 * @param {Direction} direction
 */
function placed(shape, [x, y], direction) {
  const [cos, sin] = STEPS[direction];
  const path = new Path2D();
  path.addPath(new Path2D(shape), { a: cos, b: sin, c: -sin, d: cos, e: x, f: y });
  return path;
}
