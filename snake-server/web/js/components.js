/**
 * The components that several pages share.
 *
 * @import {Child} from "./dom.js"
 */

import { classes, h } from "./dom.js";
import { formatNumber, formatSentence } from "./format.js";
import { icon } from "./icons.js";

/**
 * A row is identified by its `player`, or else by its `name`, when the table is drawn again.
 * @template {{player?: number, name?: string}} Row
 * @param {Row[]} rows
 * @param {[title: string, className: string, cell: (row: Row) => Child][]} columns In `className`,
 *   `number` aligns the column right, and `optional` hides it on a phone and on the big screen.
 *   A `wide` column is also hidden on a phone.
 */
export function table(rows, columns) {
  const titles = columns.map(([title, className]) => h("th", className, title));
  const cells = (/** @type {Row} */ row) =>
    columns.map(([, className, cell]) => h("td", className, cell(row)));
  const bodyRows = rows.map((row) => h("tr", { "data-key": row.player ?? row.name }, cells(row)));
  return h(
    "div",
    "table-frame",
    h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, bodyRows)),
  );
}

/**
 * A row of tiles, each with a label and a large value.
 * @param {[label: string, value: Child][]} pairs
 */
export function statTiles(pairs) {
  const tile = (/** @type {[string, Child]} */ [label, value]) =>
    h("div", "panel", h("dt", "overline", label), h("dd", {}, value));
  return h("dl", "stat-tiles", pairs.map(tile));
}

/**
 * A section of a page, with a title.
 * @param {Child} title
 * @param {Child} aside Shown beside the title.
 * @param {...Child} content
 */
export function pageSection(title, aside, ...content) {
  const attributes = { class: "page-section", "data-key": typeof title === "string" && title };
  return h("section", attributes, h("div", "title-row", h("h2", {}, title), aside), ...content);
}

/**
 * A centred message that fills the page.
 * @param {Parameters<typeof icon>[0]} iconName
 * @param {string} title
 * @param {string} text
 * @param {...Child} rest
 */
export function notice(iconName, title, text, ...rest) {
  return h("section", "notice", icon(iconName), h("h1", {}, title), h("p", "muted", text), ...rest);
}

/**
 * A banner over the game view that says why the contest is paused.
 * @param {string | null | undefined} paused
 */
export function pauseNotice(paused) {
  return paused && h("p", "warning pause-notice", h("b", {}, "Paused. "), formatSentence(paused));
}

/**
 * The count of late turns, in red if they are more than 2% of all turns.
 * @param {number} late
 * @param {number} ticks
 */
export function lateTurns(late, ticks) {
  if (ticks === 0) return "–";
  return h(
    "span",
    classes(late > ticks / 50 && "error-text"),
    `${formatNumber(late)} of ${formatNumber(ticks)}`,
  );
}
