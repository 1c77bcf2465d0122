/**
 * Draws snakes and apples. One unit is a cell, and whole coordinates are cells' centres.
 *
 * @import {Cell, Direction} from "../protocol.js"
 *
 * @typedef {object} Pose A snake lies along `path`, between the distances `from` and `to`.
 * @property {number} id
 * @property {Cell[]} path
 * @property {number} from
 * @property {number} to
 * @property {number} angle The direction of its head, in radians.
 * @property {boolean} [tongue]
 */

import { skinOf } from "./skins.js";

export const DARK_COLOUR = "#0a1411";
export const APPLE_COLOUR = "#ff5d52";
/** @type {Record<Direction, number>} */
export const ANGLES = { east: 0, south: Math.PI / 2, west: Math.PI, north: -Math.PI / 2 };

const BODY_WIDTH = 0.8;
const HEAD_SCALE = 1.14;
/** The number of cells over which a tail narrows. */
const TAPER_CELLS = 3;
/** The points at which a corner is sampled, as distances from the middle of its cell. */
const CORNER_OFFSETS = [-0.5, -0.3, -0.15, 0, 0.15, 0.3, 0.5];

/**
 * The point at `distance` along a snake. Corners are rounded, except at the head and the tail,
 * which stay on their cells.
 * @param {Pose} pose
 * @param {number} distance
 * @returns {Cell}
 */
export function pointAt({ path, from, to }, distance) {
  const index = Math.round(distance);
  const here = path[index] ?? [0, 0];
  const ahead = path[index - 1] ?? here;
  const behind = path[index + 1] ?? here;
  const offset = distance - index;
  const toward = offset < 0 ? ahead : behind;
  const rounding = Math.max(0, Math.min(1, index - from, to - index));
  const bend = (rounding * (0.5 - Math.abs(offset)) ** 2) / 2;
  const coordinate = (/** @type {0 | 1} */ axis) =>
    here[axis] +
    (toward[axis] - here[axis]) * Math.abs(offset) +
    (ahead[axis] + behind[axis] - 2 * here[axis]) * bend;
  return [coordinate(0), coordinate(1)];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pose} pose
 * @param {boolean} detailed Whether cells are large enough for markings to show.
 */
export function drawSnake(context, pose, detailed) {
  const { colour, marking } = skinOf(pose.id);
  context.lineCap = context.lineJoin = "round";
  context.translate(0, 0.14);
  drawBody(context, pose, "#07120e");
  context.translate(0, -0.14);
  drawBody(context, pose, colour);

  context.fillStyle = `${DARK_COLOUR}80`;
  context.beginPath();
  for (let distance = pose.from + 1; detailed && distance < pose.to - 0.2; distance++) {
    const [aheadX, aheadY] = pointAt(pose, distance - 0.3);
    const [behindX, behindY] = pointAt(pose, Math.min(distance + 0.3, pose.to));
    const scale = bodyWidthAt(pose, distance) / BODY_WIDTH;
    context.save();
    context.translate(...pointAt(pose, distance));
    context.rotate(Math.atan2(aheadY - behindY, aheadX - behindX));
    context.scale(scale, scale);
    marking(context);
    context.restore();
  }
  context.fill();
  drawHead(context, pose, colour);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Cell} cell
 * @param {number} size 1 when fully grown.
 */
export function drawApple(context, cell, size) {
  context.save();
  context.translate(...cell);
  context.scale(size, size);
  fillEllipse(context, `${APPLE_COLOUR}1c`, 0, 0.04, 0.85);
  fillEllipse(context, APPLE_COLOUR, -0.13, 0.07, 0.33, 0.39);
  fillEllipse(context, APPLE_COLOUR, 0.13, 0.07, 0.33, 0.39);
  fillEllipse(context, "#ffffff80", -0.22, -0.06, 0.07, 0.12, 0.5);
  fillEllipse(context, "#b9f25a", 0.15, -0.41, 0.2, 0.1, -0.6);
  context.restore();
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} radiusX
 */
export function fillEllipse(context, colour, x, y, radiusX, radiusY = radiusX, rotation = 0) {
  context.fillStyle = colour;
  context.beginPath();
  context.ellipse(x, y, radiusX, radiusY, rotation, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {Pose} pose
 * @param {number} distance
 */
function bodyWidthAt({ to }, distance) {
  const taper = Math.max(0, 1 - (to - distance) / TAPER_CELLS);
  return BODY_WIDTH * (1 - 0.42 * taper * taper);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pose} pose
 * @param {string} colour
 */
function drawBody(context, pose, colour) {
  const { path, from, to } = pose;
  const taperStart = Math.max(from, to - TAPER_CELLS);
  context.strokeStyle = colour;
  context.lineWidth = bodyWidthAt(pose, taperStart);
  context.beginPath();
  context.moveTo(...pointAt(pose, from));
  for (let cell = Math.round(from); cell - 0.5 < taperStart; cell++) {
    const ahead = path[cell - 1];
    const behind = path[cell + 1];
    // Straight cells need no points of their own.
    if (!ahead || !behind || ahead[0] === behind[0] || ahead[1] === behind[1]) continue;
    for (const distance of CORNER_OFFSETS.map((offset) => cell + offset)) {
      if (distance > from && distance < taperStart) context.lineTo(...pointAt(pose, distance));
    }
  }
  context.lineTo(...pointAt(pose, taperStart));
  context.stroke();
  // The tail is drawn in segments that end on quarters of a cell, so that none cuts a corner.
  for (let distance = taperStart; distance < to; ) {
    const end = Math.min(to, Math.floor(distance * 4 + 1) / 4);
    context.lineWidth = bodyWidthAt(pose, end);
    context.beginPath();
    context.moveTo(...pointAt(pose, distance));
    context.lineTo(...pointAt(pose, end));
    context.stroke();
    distance = end;
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pose} pose
 * @param {string} colour
 */
function drawHead(context, pose, colour) {
  const { from, angle, tongue } = pose;
  context.save();
  context.translate(...pointAt(pose, from));
  context.rotate(angle);
  context.scale(HEAD_SCALE, HEAD_SCALE);
  if (tongue) {
    context.strokeStyle = APPLE_COLOUR;
    context.lineWidth = 0.09;
    context.stroke(new Path2D("M.5 0H.8l.15 .12M.8 0l.15 -.12"));
  }
  fillEllipse(context, colour, 0.02, 0, 0.57, 0.49);
  for (const side of [-0.25, 0.25]) {
    fillEllipse(context, "#ffffff", 0.08, side, 0.2);
    fillEllipse(context, DARK_COLOUR, 0.15, side, 0.115);
  }
  context.restore();
}
