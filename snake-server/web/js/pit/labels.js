/**
 * Name tags that follow heads, drawn in pixels so that text stays sharp.
 *
 * @import {Pose} from "./figures.js"
 */

import { INK, pointAt } from "./figures.js";
import { skinOf } from "./skins.js";

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Pose[]} poses
 * @param {object} scene
 * @param {string[]} scene.names
 * @param {number | null} scene.you
 * @param {number} scene.cell Pixels in a cell.
 * @param {boolean} scene.steering Whether the player's own snake is on the move.
 */
export function drawLabels(pen, poses, { names, you, cell, steering }) {
  const { width, height } = pen.canvas;
  const crowd = poses.length > 12 ? 0.7 : 1;
  const size = Math.round(
    Math.max(10 * devicePixelRatio, (crowd * height) / (you === null ? 36 : 46)),
  );
  pen.font = `600 ${size}px Fredoka, Rubik, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const pose of poses) {
    const { id, from } = pose;
    const mine = id === you;
    const name = mine ? "You" : names[id - 1];
    if (!name) continue;
    const [headX, headY] = pointAt(pose, from);
    const [wide, tall] = [pen.measureText(name).width + size, size * 1.5];
    const x = Math.max(wide / 2, Math.min(width - wide / 2, (headX + 0.5) * cell));
    const [centre, gap] = [(headY + 0.5) * cell, cell * 0.85 + tall / 2];
    const y = centre - gap < tall / 2 ? centre + gap : centre - gap;
    const { colour } = skinOf(id);
    // A player must be able to see what lies under a tag.
    pen.globalAlpha = steering ? 0.55 : 1;
    pen.fillStyle = mine ? colour : `${INK}b8`;
    pen.beginPath();
    pen.roundRect(x - wide / 2, y - tall / 2, wide, tall, tall / 2);
    pen.fill();
    pen.fillStyle = mine ? INK : colour;
    pen.fillText(name, x, y + size * 0.05);
  }
  pen.globalAlpha = 1;
}
