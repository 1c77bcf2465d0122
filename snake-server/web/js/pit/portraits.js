/**
 * Pictures of a seat's snake. Each is drawn once, into the style sheet, however often it is shown.
 *
 * @import {Cell} from "../protocol.js"
 */

import { h } from "../dom.js";
import { drawSnake, penOf } from "./figures.js";

/** @type {Set<string>} */
const drawn = new Set();

/** A head and neck, to put beside a name. @param {number} id */
export function portrait(id) {
  return picture("portrait", id, { width: 200, height: 64 }, (pen) => {
    const path = Array.from({ length: 9 }, (_, at) => /** @type {Cell} */ ([3 - at, 0]));
    pen.setTransform(48, 0, 0, 48, 20, 30);
    drawSnake(pen, { id, path, from: 0, to: 8, angle: 0 }, true);
  });
}

/** A whole snake rearing up, for a winner. @param {number} id */
export function mascot(id) {
  return picture("mascot", id, { width: 480, height: 288 }, (pen) => {
    const cells = "50 40 41 42 32 22 21 11 12 02".split(" ");
    const path = cells.map(([x, y]) => /** @type {Cell} */ ([Number(x), Number(y)]));
    pen.setTransform(72, 0, 0, 72, 28, 100);
    drawSnake(pen, { id, path, from: 0, to: path.length - 1, angle: 0, tongue: true }, true);
  });
}

/**
 * @param {string} kind
 * @param {number} id
 * @param {{width: number, height: number}} size
 * @param {(pen: CanvasRenderingContext2D) => void} draw
 */
function picture(kind, id, size, draw) {
  const name = `${kind}-${id}`;
  if (!drawn.has(name)) {
    const [canvas, sheet] = [h("canvas", size), document.styleSheets[0]];
    draw(penOf(canvas));
    const rule = `.${name} { background-image: url(${canvas.toDataURL()}) }`;
    sheet?.insertRule(rule, sheet.cssRules.length);
    drawn.add(name);
  }
  return h("span", `${kind} ${name}`);
}
