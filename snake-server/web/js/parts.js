/** @import {Child} from "./dom.js" */

import { classes, h } from "./dom.js";
import { icon } from "./icons.js";
import { figure, sentence } from "./words.js";

/**
 * @template Row
 * @param {Row[]} rows
 * @param {[title: string, kind: string, cell: (row: Row) => Child][]} columns `kind` is a class:
 *   `number` aligns right, and `minor` is left out on a phone.
 */
export function table(rows, columns) {
  const titles = columns.map(([title, kind]) => h("th", kind, title));
  const line = (/** @type {Row} */ row) =>
    columns.map(([, kind, cell]) => h("td", kind, cell(row)));
  const lines = rows.map((row) => h("tr", {}, line(row)));
  return h(
    "div",
    "table",
    h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, lines)),
  );
}

/** A row of headline figures. @param {[label: string, value: Child][]} pairs */
export function figures(pairs) {
  const tile = (/** @type {[string, Child]} */ [label, value]) =>
    h("div", "panel", h("dt", "eyebrow", label), h("dd", {}, value));
  return h("dl", "figures", pairs.map(tile));
}

/**
 * A titled part of a page.
 * @param {Child} title
 * @param {Child} aside Beside the title.
 * @param {...Child} content
 */
export function part(title, aside, ...content) {
  return h("section", "part", h("div", "heading", h("h2", {}, title), aside), ...content);
}

/**
 * A page with one thing to say.
 * @param {Parameters<typeof icon>[0]} symbol
 * @param {string} title
 * @param {string} text
 * @param {...Child} rest
 */
export function notice(symbol, title, text, ...rest) {
  return h("section", "notice", icon(symbol), h("h1", {}, title), h("p", "muted", text), ...rest);
}

/** Why nothing is moving, over a stage. @param {string | null | undefined} paused */
export function pauseNotice(paused) {
  return paused && h("p", "warning pause-notice", h("b", {}, "Paused. "), sentence(paused));
}

/**
 * @param {number} late
 * @param {number} ticks
 */
export function lateness(late, ticks) {
  if (ticks === 0) return "–";
  return h("span", classes(late > ticks / 50 && "wrong"), `${figure(late)} of ${figure(ticks)}`);
}
