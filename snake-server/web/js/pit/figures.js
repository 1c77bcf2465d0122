/**
 * Draws snakes and apples. One unit is a cell, and whole coordinates are cells' centres.
 *
 * @import {Cell, Direction} from "../protocol.js"
 *
 * @typedef {object} Pose A snake lies along `path`, from the distance `from` to the distance `to`.
 * @property {number} id
 * @property {Cell[]} path
 * @property {number} from
 * @property {number} to
 * @property {number} angle Where its head points.
 * @property {boolean} [tongue]
 */

import { skinOf } from "./skins.js";

export const INK = "#0a1411";
export const APPLE = "#ff5d52";
/** @type {Record<Direction, number>} */
export const ANGLES = { east: 0, south: Math.PI / 2, west: Math.PI, north: -Math.PI / 2 };

const GIRTH = 0.8;
const HEAD = 1.14;
/** The cells over which a tail thins. */
const TAPER = 3;
/** Where a corner is traced, from the middle of its cell. */
const CURVE = [-0.5, -0.3, -0.15, 0, 0.15, 0.3, 0.5];

/**
 * Corners are rounded, except at the head and the tail, which stay on their cells.
 * @param {Pose} pose
 * @param {number} distance
 * @returns {Cell}
 */
export function pointAt({ path, from, to }, distance) {
  const index = Math.round(distance);
  const here = path[index] ?? [0, 0];
  const [ahead = here, behind = here] = [path[index - 1], path[index + 1]];
  const offset = distance - index;
  const toward = offset < 0 ? ahead : behind;
  const bend =
    (Math.max(0, Math.min(1, index - from, to - index)) * (0.5 - Math.abs(offset)) ** 2) / 2;
  const along = (/** @type {0 | 1} */ axis) =>
    here[axis] +
    (toward[axis] - here[axis]) * Math.abs(offset) +
    (ahead[axis] + behind[axis] - 2 * here[axis]) * bend;
  return [along(0), along(1)];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Pose} pose
 * @param {boolean} detailed Whether cells are large enough for markings to show.
 */
export function drawSnake(pen, pose, detailed) {
  const { colour, marking } = skinOf(pose.id);
  pen.lineCap = pen.lineJoin = "round";
  pen.translate(0, 0.14);
  drawBody(pen, pose, "#07120e");
  pen.translate(0, -0.14);
  drawBody(pen, pose, colour);

  pen.fillStyle = `${INK}80`;
  pen.beginPath();
  for (let at = pose.from + 1; detailed && at < pose.to - 0.2; at++) {
    const [aheadX, aheadY] = pointAt(pose, at - 0.3);
    const [behindX, behindY] = pointAt(pose, Math.min(at + 0.3, pose.to));
    const scale = girthAt(pose, at) / GIRTH;
    pen.save();
    pen.translate(...pointAt(pose, at));
    pen.rotate(Math.atan2(aheadY - behindY, aheadX - behindX));
    pen.scale(scale, scale);
    marking(pen);
    pen.restore();
  }
  pen.fill();
  drawHead(pen, pose, colour);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Cell} cell
 * @param {number} size 1 when fully grown.
 */
export function drawApple(pen, cell, size) {
  pen.save();
  pen.translate(...cell);
  pen.scale(size, size);
  oval(pen, `${APPLE}1c`, 0, 0.04, 0.85);
  oval(pen, APPLE, -0.13, 0.07, 0.33, 0.39);
  oval(pen, APPLE, 0.13, 0.07, 0.33, 0.39);
  oval(pen, "#ffffff80", -0.22, -0.06, 0.07, 0.12, 0.5);
  oval(pen, "#b9f25a", 0.15, -0.41, 0.2, 0.1, -0.6);
  pen.restore();
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} width Half of it, as is `height`.
 */
export function oval(pen, colour, x, y, width, height = width, tilt = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, width, height, tilt, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * @param {Pose} pose
 * @param {number} distance
 */
function girthAt({ to }, distance) {
  const thinned = Math.max(0, 1 - (to - distance) / TAPER);
  return GIRTH * (1 - 0.42 * thinned * thinned);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Pose} pose
 * @param {string} colour
 */
function drawBody(pen, pose, colour) {
  const { path, from, to } = pose;
  const waist = Math.max(from, to - TAPER);
  pen.strokeStyle = colour;
  pen.lineWidth = girthAt(pose, waist);
  pen.beginPath();
  pen.moveTo(...pointAt(pose, from));
  for (let cell = Math.round(from); cell - 0.5 < waist; cell++) {
    const [ahead, behind] = [path[cell - 1], path[cell + 1]];
    if (!ahead || !behind || ahead[0] === behind[0] || ahead[1] === behind[1]) continue;
    for (const at of CURVE.map((offset) => cell + offset)) {
      if (at > from && at < waist) pen.lineTo(...pointAt(pose, at));
    }
  }
  pen.lineTo(...pointAt(pose, waist));
  pen.stroke();
  // Pieces end on quarters of a cell, so that none cuts a corner.
  for (let at = waist; at < to; ) {
    const end = Math.min(to, Math.floor(at * 4 + 1) / 4);
    pen.lineWidth = girthAt(pose, end);
    pen.beginPath();
    pen.moveTo(...pointAt(pose, at));
    pen.lineTo(...pointAt(pose, end));
    pen.stroke();
    at = end;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Pose} pose
 * @param {string} colour
 */
function drawHead(pen, pose, colour) {
  const { from, angle, tongue } = pose;
  pen.save();
  pen.translate(...pointAt(pose, from));
  pen.rotate(angle);
  pen.scale(HEAD, HEAD);
  if (tongue) {
    pen.strokeStyle = APPLE;
    pen.lineWidth = 0.09;
    pen.stroke(new Path2D("M.5 0H.8l.15 .12M.8 0l.15 -.12"));
  }
  oval(pen, colour, 0.02, 0, 0.57, 0.49);
  for (const side of [-0.25, 0.25]) {
    oval(pen, "#ffffff", 0.08, side, 0.2);
    oval(pen, INK, 0.15, side, 0.115);
  }
  pen.restore();
}
