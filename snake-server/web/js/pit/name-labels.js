/**
 * The name labels that follow the snakes' heads. They are drawn in pixel coordinates, so that the
 * text stays sharp.
 *
 * @import {Pose} from "./drawing.js"
 */

import { DARK_COLOUR, pointAt } from "./drawing.js";
import { skinOf } from "./skins.js";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pose[]} poses
 * @param {object} options
 * @param {string[]} options.names
 * @param {number | null} options.you
 * @param {number} options.cellPixels The width of a cell, in pixels.
 * @param {boolean} options.steering Whether the player's own snake is moving.
 */
export function drawNameLabels(context, poses, { names, you, cellPixels, steering }) {
  const { width, height } = context.canvas;
  const fontScale = poses.length > 12 ? 0.7 : 1;
  const fontSize = Math.round(
    Math.max(10 * devicePixelRatio, (fontScale * height) / (you === null ? 36 : 46)),
  );
  context.font = `600 ${fontSize}px Fredoka, Rubik, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (const pose of poses) {
    const { id, from } = pose;
    const isOwn = id === you;
    const name = isOwn ? "You" : names[id - 1];
    if (!name) continue;
    const [headX, headY] = pointAt(pose, from);
    const labelWidth = context.measureText(name).width + fontSize;
    const labelHeight = fontSize * 1.5;
    const x = Math.max(
      labelWidth / 2,
      Math.min(width - labelWidth / 2, (headX + 0.5) * cellPixels),
    );
    const centre = (headY + 0.5) * cellPixels;
    const gap = cellPixels * 0.85 + labelHeight / 2;
    const y = centre - gap < labelHeight / 2 ? centre + gap : centre - gap;
    const { colour } = skinOf(id);
    // A player must be able to see what lies under a label.
    context.globalAlpha = steering ? 0.55 : 1;
    context.fillStyle = isOwn ? colour : `${DARK_COLOUR}b8`;
    context.beginPath();
    const radius = labelHeight / 2;
    context.arc(x - labelWidth / 2 + radius, y, radius, Math.PI / 2, -Math.PI / 2);
    context.arc(x + labelWidth / 2 - radius, y, radius, -Math.PI / 2, Math.PI / 2);
    context.fill();
    context.fillStyle = isOwn ? DARK_COLOUR : colour;
    context.fillText(name, x, y + fontSize * 0.05);
  }
  context.globalAlpha = 1;
}
