/**
 * Small images of a seat's snake. Each is drawn once and stored as a style sheet rule, however
 * often it is shown.
 *
 * @import {Cell} from "../protocol.js"
 */

import { h } from "../dom.js";
import { contextOf, drawSnake } from "./drawing.js";

/** @type {Set<string>} */
const cachedClasses = new Set();

/**
 * A head and neck, to put beside a name.
 * @param {number} id
 */
export function snakeHeadImage(id) {
  return cachedImage("snake-head", id, { width: 200, height: 64 }, (context) => {
    const path = Array.from({ length: 9 }, (_, index) => /** @type {Cell} */ ([3 - index, 0]));
    context.setTransform(48, 0, 0, 48, 20, 30);
    drawSnake(context, { id, path, from: 0, to: 8, angle: 0 }, true);
  });
}

/**
 * A whole snake rearing up, for a winner.
 * @param {number} id
 */
export function wholeSnakeImage(id) {
  return cachedImage("whole-snake", id, { width: 480, height: 288 }, (context) => {
    /** @type {Cell[]} */
    const path = [
      [5, 0],
      [4, 0],
      [4, 1],
      [4, 2],
      [3, 2],
      [2, 2],
      [2, 1],
      [1, 1],
      [1, 2],
      [0, 2],
    ];
    context.setTransform(72, 0, 0, 72, 28, 100);
    drawSnake(context, { id, path, from: 0, to: path.length - 1, angle: 0, tongue: true }, true);
  });
}

/**
 * @param {string} kind
 * @param {number} id
 * @param {{width: number, height: number}} size
 * @param {(context: CanvasRenderingContext2D) => void} draw
 */
function cachedImage(kind, id, size, draw) {
  const className = `${kind}-${id}`;
  if (!cachedClasses.has(className)) {
    const canvas = h("canvas", size);
    const sheet = document.styleSheets[0];
    draw(contextOf(canvas));
    const rule = `.${className} { background-image: url(${canvas.toDataURL()}) }`;
    sheet?.insertRule(rule, sheet.cssRules.length);
    cachedClasses.add(className);
  }
  return h("span", `${kind} ${className}`);
}
