/**
 * Short animations for what changed between two snapshots.
 *
 * @import {Snapshot} from "../protocol.js"
 * @typedef {(pen: CanvasRenderingContext2D, progress: number) => void} Paint
 * @typedef {{born: number, lasts: number, paint: Paint}} Effect
 */

import { APPLE, oval } from "./figures.js";
import { skinOf } from "./skins.js";

const MOST_PIECES = 120;

/**
 * @param {Snapshot} before
 * @param {Snapshot} after
 * @param {number} now
 * @param {number} glide How long a head takes to reach its cell.
 * @returns {Effect[]}
 */
export function effectsBetween(before, after, now, glide) {
  return after.snakes.flatMap((snake, index) => {
    const was = before.snakes[index];
    const head = snake.body[0];
    if (was?.alive && !snake.alive) {
      return { born: now, lasts: 900, paint: burst(was.body, skinOf(snake.id).colour) };
    }
    if (was && head && snake.score > was.score) {
      return { born: now + glide / 2, lasts: 450, paint: bite(...head) };
    }
    return [];
  });
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {Paint}
 */
function bite(x, y) {
  return (pen, progress) => {
    const reach = 0.5 + 1.1 * easeOut(progress);
    for (let crumb = 0; crumb < 8; crumb++) {
      const angle = (crumb * Math.PI) / 4 + x;
      const [dx, dy] = [Math.cos(angle) * reach, Math.sin(angle) * reach];
      oval(pen, crumb % 2 ? APPLE : "#ffe9c2", x + dx, y + dy, 0.17 * (1 - progress));
    }
  };
}

/**
 * @param {[number, number][]} body
 * @param {string} colour
 * @returns {Paint}
 */
function burst(body, colour) {
  const every = Math.ceil(body.length / MOST_PIECES);
  const pieces = body
    .filter((_, index) => index % every === 0)
    .map(([x, y]) => ({ x, y, dx: Math.random() * 2 - 1, dy: Math.random() * 2 - 1 }));
  const [headX, headY] = body[0] ?? [0, 0];
  return (pen, progress) => {
    const spread = easeOut(progress);
    for (const { x, y, dx, dy } of pieces) {
      oval(pen, colour, x + dx * spread, y + dy * spread, 0.42 * (1 - progress));
    }
    pen.strokeStyle = colour;
    pen.lineWidth = 0.01 + 0.3 * (1 - spread);
    pen.beginPath();
    pen.arc(headX, headY, 0.5 + 2.5 * spread, 0, 2 * Math.PI);
    pen.stroke();
  };
}

/** @param {number} progress */
export function easeOut(progress) {
  return 1 - (1 - progress) ** 3;
}
