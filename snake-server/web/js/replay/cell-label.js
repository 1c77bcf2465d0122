/**
 * The label of the cell under the pointer, or of the one that was tapped. A tap on the label
 * removes it.
 *
 * @import {Cell} from "../protocol.js"
 * @import {Heat} from "./api-types.js"
 * @import {ShownDrawing} from "./drawings-panel.js"
 */

import { classes, h, render } from "../dom.js";
import { formatHeat } from "./drawings-panel.js";
import { colourName, heatLevel } from "./paint-drawing.js";

export class CellLabel {
  #element = h("div", "cell-label");
  /** @type {Cell | null} */
  #cell = null;
  /** @type {ShownDrawing[]} */
  #drawings = [];
  #canvas;
  #size;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{width: number, height: number}} size
   */
  constructor(canvas, size) {
    this.#canvas = canvas;
    this.#size = size;
    canvas.after(this.#element);
    canvas.addEventListener("pointerdown", (event) => this.#moveTo(this.#cellAt(event)));
    this.#element.addEventListener("click", () => this.hide());
    canvas.addEventListener("pointermove", (event) => this.#moveTo(this.#cellAt(event)));
    canvas.addEventListener("pointercancel", () => this.#moveTo(null));
    canvas.addEventListener("pointerleave", ({ pointerType }) => {
      // A finger leaves as soon as it has tapped.
      if (pointerType !== "touch") this.#moveTo(null);
    });
    this.hide();
  }

  hide() {
    this.#moveTo(null);
  }

  /** @param {ShownDrawing[]} drawings */
  show(drawings) {
    this.#drawings = drawings;
    this.#moveTo(this.#cell);
  }

  /**
   * @param {PointerEvent} event
   * @returns {Cell | null}
   */
  #cellAt({ clientX, clientY }) {
    const { width, height } = this.#size;
    const box = this.#canvas.getBoundingClientRect();
    const x = Math.floor((width * (clientX - box.left)) / box.width);
    const y = Math.floor((height * (clientY - box.top)) / box.height);
    return x >= 0 && y >= 0 && x < width && y < height ? [x, y] : null;
  }

  /** @param {Cell | null} cell */
  #moveTo(cell) {
    this.#cell = cell;
    this.#element.hidden = !cell;
    if (!cell) return;
    const [x, y] = cell;
    const { offsetLeft, offsetTop, offsetWidth } = this.#canvas;
    const pixels = offsetWidth / this.#size.width;
    const place = `left: ${offsetLeft + x * pixels}px; top: ${offsetTop + y * pixels}px`;
    this.#element.style.cssText = `${place}; width: ${pixels}px; height: ${pixels}px`;
    const details = new Set(this.#drawings.flatMap((drawing) => describeCell(drawing, cell)));
    // The text goes where the board has room for it.
    const sides = classes(x >= this.#size.width / 2 && "to-west", y * pixels < 60 && "to-south");
    const coordinates = h("b", {}, `x ${x}, y ${y}`);
    render(
      this.#element,
      h(
        "p",
        sides,
        coordinates,
        [...details].map((text) => h("span", {}, text)),
      ),
    );
  }
}

/**
 * @param {ShownDrawing} drawing
 * @param {Cell} cell
 */
function describeCell({ heat, marks, paths }, cell) {
  const shapesHere = Object.entries({ mark: marks, path: paths }).flatMap(([kind, shapes]) =>
    (shapes ?? [])
      .filter(({ cells }) => cells.some(([x, y]) => x === cell[0] && y === cell[1]))
      .map((shape) => `${colourName(shape) ?? ""} ${kind}`.trim()),
  );
  return [...(heat ? describeHeat(heat, cell) : []), ...shapesHere];
}

/**
 * A heat map has only ten levels, so a value is approximate.
 * @param {Heat} heat
 * @param {Cell} cell
 */
function describeHeat(heat, cell) {
  const level = heatLevel(heat, cell);
  if (level === null) return [];
  const value = heat.min * (1 - level / 9) + heat.max * (level / 9);
  return [`heat ${heat.min === heat.max ? "" : "≈ "}${formatHeat(value)}`];
}
