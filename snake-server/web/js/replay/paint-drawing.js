/**
 * Paints a bot's marks, paths and heat map. One unit is a cell, and whole coordinates are cells'
 * centres.
 *
 * @import {Cell} from "../protocol.js"
 * @import {Drawing, Heat, Shape} from "./api-types.js"
 *
 * @typedef {{width: number, height: number}} Size
 * @typedef {{colour: string, dashes: number[], symbol: string}} Pen `symbol` is an SVG path.
 */

import { DARK_COLOUR } from "../pit/drawing.js";
import { skinOf } from "../pit/skins.js";

const SYMBOLS = {
  square: "M-.42-.42h.84v.84h-.84z",
  cross: "M-.3-.3l.6.6M.3-.3l-.6.6",
  triangle: "M0-.36L.38.3h-.76z",
  diamond: "M0-.42L.42 0 0 .42-.42 0z",
  circle: "M-.38 0a.38.38 0 0 0 .76 0a.38.38 0 0 0-.76 0",
  plus: "M0-.36v.72M-.36 0h.72",
  invertedTriangle: "M0 .36L.38-.3h-.76z",
  dot: "M-.07 0a.07.07 0 0 0 .14 0a.07.07 0 0 0-.14 0",
};

/**
 * Each colour has its own symbol and dashes, so that no two differ by colour alone.
 * @type {Map<string | undefined, Pen>}
 */
const PENS = new Map([
  ["red", { colour: "#ff6b5e", symbol: SYMBOLS.cross, dashes: [0.3, 0.45] }],
  ["orange", { colour: "#ffa836", symbol: SYMBOLS.triangle, dashes: [1.2, 0.45, 0, 0.45] }],
  ["yellow", { colour: "#f7ec59", symbol: SYMBOLS.diamond, dashes: [0.9, 0.45] }],
  ["green", { colour: "#4fe3a1", symbol: SYMBOLS.circle, dashes: [2.5, 0.5] }],
  ["blue", { colour: "#62b0ff", symbol: SYMBOLS.plus, dashes: [0.4, 0.4, 0, 0.4] }],
  ["purple", { colour: "#cf9bff", symbol: SYMBOLS.invertedTriangle, dashes: [0, 0.35, 0, 0.8] }],
  ["white", { colour: "#ffffff", symbol: SYMBOLS.dot, dashes: [0, 0.4] }],
]);

/** Each level is lighter than the one below, so their order does not depend on seeing hue. */
export const HEAT_COLOURS = Array.from({ length: 10 }, (_, level) => {
  return `hsl(${250 + 3 * level}, ${42 - 2 * level}%, ${19 + 5 * level}%)`;
});

/**
 * The name of a shape's colour, if it is one that can be shown.
 * @param {Shape} shape
 */
export function colourName({ color }) {
  return PENS.has(color) ? color : undefined;
}

/**
 * A cell's level from 0 to 9, or null if it has no value.
 * @param {Heat} heat
 * @param {Cell} cell
 */
export function heatLevel({ rows }, [x, y]) {
  const level = (rows[y] ?? "").charCodeAt(x) - "0".charCodeAt(0);
  return level >= 0 && level <= 9 ? level : null;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Heat} heat
 * @param {Size} size
 */
export function paintHeat(context, heat, { width, height }) {
  // One path for each level leaves no seams between its cells.
  const levels = HEAT_COLOURS.map((colour) => ({ colour, cells: new Path2D() }));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      levels[heatLevel(heat, [x, y]) ?? -1]?.cells.rect(x - 0.5, y - 0.5, 1, 1);
    }
  }
  for (const { colour, cells } of levels) {
    context.fillStyle = colour;
    context.fill(cells);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Drawing} drawing
 * @param {number} snake Its colour is that of shapes which have none.
 * @param {Size} size
 */
export function paintShapes(context, { marks, paths }, snake, { width, height }) {
  const ownPen = { colour: skinOf(snake).colour, symbol: SYMBOLS.square, dashes: [] };
  const isOnBoard = (/** @type {Cell} */ [x, y]) => x >= 0 && y >= 0 && x < width && y < height;
  for (const { cells, color } of paths ?? []) {
    const { colour, dashes } = PENS.get(color) ?? ownPen;
    const line = new Path2D();
    let isJoined = false;
    for (const cell of cells) {
      if (isOnBoard(cell)) line[isJoined ? "lineTo" : "moveTo"](...cell);
      isJoined = isOnBoard(cell);
    }
    strokeOutlined(context, line, colour, 0.18, dashes);
    const end = cells[cells.length - 1];
    if (end && isJoined) strokeOutlined(context, symbolsAt([end], SYMBOLS.dot), colour, 0.26);
  }
  for (const { cells, color } of marks ?? []) {
    const { colour, symbol } = PENS.get(color) ?? ownPen;
    strokeOutlined(context, symbolsAt(cells.filter(isOnBoard), symbol), colour, 0.15);
  }
}

/**
 * The dark outline keeps a line visible over a snake or a heat map of the same colour.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} colour
 * @param {number} width
 * @param {number[]} dashes
 */
export function strokeOutlined(context, path, colour, width, dashes = []) {
  context.lineCap = context.lineJoin = "round";
  context.setLineDash(dashes);
  context.strokeStyle = DARK_COLOUR;
  context.lineWidth = width + 0.14;
  context.stroke(path);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}

/**
 * @param {Cell[]} cells
 * @param {string} symbol
 */
function symbolsAt(cells, symbol) {
  const one = new Path2D(symbol);
  const all = new Path2D();
  for (const [x, y] of cells) all.addPath(one, { e: x, f: y });
  return all;
}
