/**
 * Short animations for what changed between two snapshots.
 *
 * @import {Snapshot} from "../protocol.js"
 *
 * @typedef {(context: CanvasRenderingContext2D, progress: number) => void} Paint
 * @typedef {{startsAt: number, durationMs: number, paint: Paint}} Effect
 */

import { APPLE_COLOUR, fillEllipse } from "./drawing.js";
import { skinOf } from "./skins.js";

const MAX_PARTICLES = 120;

/**
 * @param {Snapshot} before
 * @param {Snapshot} after
 * @param {number} now
 * @param {number} animationMs How long a head takes to reach its cell.
 * @returns {Effect[]}
 */
export function effectsBetween(before, after, now, animationMs) {
  return after.snakes.flatMap((snake, index) => {
    const previous = before.snakes[index];
    const head = snake.body[0];
    if (previous?.alive && !snake.alive) {
      return {
        startsAt: now,
        durationMs: 900,
        paint: deathEffect(previous.body, skinOf(snake.id).colour),
      };
    }
    if (previous && head && snake.score > previous.score) {
      return { startsAt: now + animationMs / 2, durationMs: 450, paint: eatEffect(...head) };
    }
    return [];
  });
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {Paint}
 */
function eatEffect(x, y) {
  return (context, progress) => {
    const radius = 0.5 + 1.1 * easeOut(progress);
    for (let particle = 0; particle < 8; particle++) {
      const angle = (particle * Math.PI) / 4 + x;
      const dx = Math.cos(angle) * radius;
      const dy = Math.sin(angle) * radius;
      const colour = particle % 2 ? APPLE_COLOUR : "#ffe9c2";
      fillEllipse(context, colour, x + dx, y + dy, 0.17 * (1 - progress));
    }
  };
}

/**
 * @param {[number, number][]} body
 * @param {string} colour
 * @returns {Paint}
 */
function deathEffect(body, colour) {
  const stride = Math.ceil(body.length / MAX_PARTICLES);
  const particles = body
    .filter((_, index) => index % stride === 0)
    .map(([x, y]) => ({ x, y, dx: Math.random() * 2 - 1, dy: Math.random() * 2 - 1 }));
  const [headX, headY] = body[0] ?? [0, 0];
  return (context, progress) => {
    const spread = easeOut(progress);
    for (const { x, y, dx, dy } of particles) {
      fillEllipse(context, colour, x + dx * spread, y + dy * spread, 0.42 * (1 - progress));
    }
    context.strokeStyle = colour;
    context.lineWidth = 0.01 + 0.3 * (1 - spread);
    context.beginPath();
    context.arc(headX, headY, 0.5 + 2.5 * spread, 0, 2 * Math.PI);
    context.stroke();
  };
}

/** @param {number} progress */
export function easeOut(progress) {
  return 1 - (1 - progress) ** 3;
}
