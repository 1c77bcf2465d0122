/**
 * Scores through a game. The scrubber lies on top of it.
 *
 * @typedef {{ticks: number[], scores: number[][]}} Timeline `scores` has a list for each snake.
 * @import {Placing} from "../protocol.js"
 */

import { svg } from "../dom.js";
import { skinOf } from "../pit/skins.js";

/** So that lines differ by more than colour. */
const DASHES = ["none", "14 3", "3 2", "12 3 3 3"];

/**
 * @param {Timeline} timeline
 * @param {Placing[]} results
 */
export function scorePlot({ ticks, scores }, results) {
  const last = Math.max(1, ticks.at(-1) ?? 0);
  const top = Math.max(1, ...results.map(({ score }) => score));
  const lines = results.map(({ id, death }) => {
    const end = death?.tick ?? last;
    const across = (/** @type {number} */ tick) => (1000 * Math.min(tick, end)) / last;
    const steps = (scores[id - 1] ?? []).map(
      (score, at) => `H${across(ticks[at] ?? 0)}V${96 - (90 * score) / top}`,
    );
    return svg("path", {
      d: `M0 96${steps.join("")}`,
      stroke: skinOf(id).colour,
      "stroke-dasharray": DASHES[(id - 1) % DASHES.length],
    });
  });
  const frame = { viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img" };
  return svg("svg", { ...frame, "aria-label": `Scores by tick, from 0 to ${top}` }, lines);
}
