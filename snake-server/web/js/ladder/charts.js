/** @import {RatingPoint, Rivalry} from "./view.js" */

import { h, svg } from "../dom.js";
import { figure, percent } from "../words.js";

/**
 * A rating through a bot's games, in a band of one standard deviation each way. The lines stretch
 * to any width, so the labels are HTML beside them.
 * @param {RatingPoint[]} history
 */
export function ratingPlot(history) {
  const games = Math.max(1, history.at(-1)?.games ?? 0);
  const marks = gridLines(
    Math.min(...history.map(({ rating, uncertainty }) => rating - uncertainty)),
    Math.max(...history.map(({ rating, uncertainty }) => rating + uncertainty)),
  );
  const [low = 0, high = 1] = [marks[0], marks.at(-1)];
  const up = (/** @type {number} */ rating) => (100 * (high - rating)) / (high - low);
  const line = (/** @type {number} */ side) =>
    history.map((at) => `${(100 * at.games) / games},${up(at.rating + side * at.uncertainty)}`);
  const label = `Rating over ${figure(games)} games, now ${figure(history.at(-1)?.rating ?? 0, 1)}`;
  return h(
    "figure",
    "plot panel",
    h(
      "div",
      "scale",
      marks.toReversed().map((mark) => h("span", {}, figure(mark))),
    ),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      svg("path", { class: "grid", d: marks.map((mark) => `M0 ${up(mark)}H100`).join("") }),
      svg("polygon", { class: "band", points: [...line(1), ...line(-1).reverse()].join(" ") }),
      svg("polyline", { class: "line", points: line(0).join(" ") }),
    ),
    h("figcaption", {}, h("span", {}, "First game"), h("span", {}, `Game ${figure(games)}`)),
  );
}

/**
 * @param {[label: string, amount: number, good?: boolean][]} shares
 */
export function bars(shares) {
  const total = shares.reduce((sum, [, amount]) => sum + amount, 0);
  const rows = shares.map(([label, amount, good]) => [
    h("span", {}, label),
    h(
      "span",
      "meter",
      h("span", {
        class: good ? "above" : "below",
        style: `width: ${(100 * amount) / (total || 1)}%`,
      }),
    ),
    h("b", {}, figure(amount)),
    h("span", "muted", percent(amount, total)),
  ]);
  return h("div", "panel bars", rows);
}

/** @param {Rivalry} rivalry */
export function balance({ above, level, below }) {
  const parts = Object.entries({ above, level, below });
  return h(
    "span",
    "meter",
    parts.map(([kind, games]) => h("span", { class: kind, style: `flex: ${games}` })),
  );
}

/**
 * Round numbers from below `low` to above `high`.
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
