/**
 * Reads a `.drawings` file. It may hold anything, so all of it is checked before any is shown.
 *
 * @import {GameDrawings, ReplayedGame} from "./api-types.js"
 */

import { formatBytes } from "../format.js";

export const DRAWINGS_FORMAT = { format: "snake-fest-drawings", version: 1 };
const MAX_FILE_BYTES = 64 * 2 ** 20;
/** More than fits in a `draw` message. It bounds the work of painting one tick. */
const MAX_CELLS_PER_TICK = 20_000;

/** A file that cannot be used. The message says why. */
export class FileError extends Error {}

/**
 * Returns the file's JSON, which `checkDrawings` must then check.
 * @param {File} file
 * @returns {Promise<unknown>}
 */
export async function readDrawingsFile(file) {
  if (file.size > MAX_FILE_BYTES) {
    throw new FileError(
      `the file ${file.name} is over the limit of ${formatBytes(MAX_FILE_BYTES)}`,
    );
  }
  const text = await file.text().catch(() => {
    throw new FileError(`the file ${file.name} cannot be read`);
  });
  try {
    return JSON.parse(text);
  } catch {
    const isNamedAsDrawings = /\.drawings$/i.test(file.name);
    const what = isNamedAsDrawings ? "damaged or cut short" : "neither a replay nor its drawings";
    throw new FileError(`the file ${file.name} is ${what}`);
  }
}

/**
 * Throws a FileError unless `content` is the drawings of this game.
 * @param {any} content
 * @param {ReplayedGame} game
 * @returns {GameDrawings}
 */
export function checkDrawings(content, game) {
  if (content?.format !== DRAWINGS_FORMAT.format) {
    throw new FileError("this file is neither a replay nor its drawings");
  }
  if (Number.isInteger(content.version) && content.version > DRAWINGS_FORMAT.version) {
    throw new FileError(
      `these drawings are in format ${content.version}, so they need a later version of Snake Fest`,
    );
  }
  if (!isGameDrawings(content)) throw new FileError("these drawings are damaged");
  if (content.game !== game.game || content.seed !== game.seed) {
    const describe = (/** @type {GameDrawings | ReplayedGame} */ { game, seed }) =>
      `game ${game} with seed ${seed}`;
    throw new FileError(
      `these drawings belong to ${describe(content)}, and the replay is ${describe(game)}`,
    );
  }
  /** @type {GameDrawings} */
  const { snakes } = content;
  const fits = snakes.every(
    ({ id, ticks }) => game.results[id - 1] && ticks.every(({ tick }) => tick <= game.ticks),
  );
  if (!fits) throw new FileError("these drawings belong to another game with the same seed");
  return content;
}

/**
 * @param {any} content
 * @returns {content is GameDrawings}
 */
function isGameDrawings({ version, game, seed, snakes }) {
  const isSeed = typeof seed === "string" && /^\d{1,20}$/.test(seed);
  return version === DRAWINGS_FORMAT.version && isCount(game) && isSeed && isList(snakes, isSnake);
}

/** @param {any} snake */
function isSnake(snake) {
  return isCount(snake?.id) && isCount(snake.dropped_before ?? 0) && isList(snake.ticks, isTick);
}

/** @param {any} drawing */
function isTick(drawing) {
  if (!isCount(drawing?.tick)) return false;
  const { marks, paths, heat, notes, printed } = drawing;
  if (!isList(marks ?? [], isShape) || !isList(paths ?? [], isShape)) return false;
  const shapes = [...(marks ?? []), ...(paths ?? [])];
  return (
    shapes.reduce((sum, { cells }) => sum + Math.max(1, cells.length), 0) <= MAX_CELLS_PER_TICK &&
    ((heat ?? null) === null || isHeat(heat)) &&
    isList(notes ?? [], isText) &&
    isList(printed ?? [], isText)
  );
}

/** @param {any} shape */
function isShape(shape) {
  const isCell = (/** @type {any} */ cell) => isList(cell, Number.isInteger) && cell.length === 2;
  return isList(shape?.cells, isCell) && isText(shape.color ?? "");
}

/** @param {any} heat */
function isHeat({ rows, min, max }) {
  return isList(rows, isText) && Number.isFinite(min) && Number.isFinite(max);
}

/**
 * @param {unknown} list
 * @param {(item: any) => boolean} isItem
 */
function isList(list, isItem) {
  return Array.isArray(list) && list.every(isItem);
}

/** @param {any} value */
function isCount(value) {
  return Number.isInteger(value) && value >= 0;
}

/** @param {unknown} value */
function isText(value) {
  return typeof value === "string";
}
