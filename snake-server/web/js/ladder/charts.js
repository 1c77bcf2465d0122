/**
 * The charts on a ladder bot's page.
 *
 * @import {HeadToHead, RatingPoint} from "./api-types.js"
 */

import { h, svg } from "../dom.js";
import { formatNumber, formatPercent } from "../format.js";

/**
 * A bot's rating over its games, in a band of one standard deviation on each side. The SVG
 * stretches to any width, which would distort text, so the labels are HTML.
 * @param {RatingPoint[]} history
 */
export function ratingChart(history) {
  const games = Math.max(1, history.slice(-1)[0]?.games ?? 0);
  const gridValues = gridLines(
    Math.min(...history.map(({ rating, uncertainty }) => rating - uncertainty)),
    Math.max(...history.map(({ rating, uncertainty }) => rating + uncertainty)),
  );
  const low = gridValues[0] ?? 0;
  const high = gridValues.slice(-1)[0] ?? 1;
  const yOf = (/** @type {number} */ rating) => (100 * (high - rating)) / (high - low);
  const points = (/** @type {number} */ deviations) =>
    history.map(
      (point) =>
        `${(100 * point.games) / games},${yOf(point.rating + deviations * point.uncertainty)}`,
    );
  const label = `Rating over ${formatNumber(games)} games, now ${formatNumber(history.slice(-1)[0]?.rating ?? 0, 1)}`;
  return h(
    "figure",
    "rating-chart panel",
    h(
      "div",
      "y-axis",
      gridValues
        .slice()
        .reverse()
        .map((value) => h("span", {}, formatNumber(value))),
    ),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      svg("path", { class: "grid", d: gridValues.map((value) => `M0 ${yOf(value)}H100`).join("") }),
      svg("polygon", { class: "band", points: [...points(1), ...points(-1).reverse()].join(" ") }),
      svg("polyline", { class: "line", points: points(0).join(" ") }),
    ),
    h("figcaption", {}, h("span", {}, "First game"), h("span", {}, `Game ${formatNumber(games)}`)),
  );
}

/**
 * @param {[label: string, amount: number, good?: boolean][]} shares
 */
export function barChart(shares) {
  const total = shares.reduce((sum, [, amount]) => sum + amount, 0);
  const rows = shares.map(([label, amount, good]) => [
    h("span", {}, label),
    h(
      "span",
      "bar",
      h("span", {
        class: good ? "above" : "below",
        style: `width: ${(100 * amount) / (total || 1)}%`,
      }),
    ),
    h("b", {}, formatNumber(amount)),
    h("span", "muted", formatPercent(amount, total)),
  ]);
  return h("div", "panel bar-chart", rows);
}

/** @param {HeadToHead} headToHead */
export function headToHeadBar({ above, level, below }) {
  const segments = Object.entries({ above, level, below });
  return h(
    "span",
    "bar",
    segments.map(([kind, games]) => h("span", { class: kind, style: `flex: ${games}` })),
  );
}

/**
 * Evenly spaced round numbers that cover the range from `low` to `high`.
 * @param {number} low
 * @param {number} high
 */
function gridLines(low, high) {
  const rough = Math.max(1, (high - low) / 5);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length }, (_, index) => (first + index) * step);
}
