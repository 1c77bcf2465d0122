/**
 * The chart of each snake's score over a game. The scrubber lies on top of it.
 *
 * @import {SnakeResult} from "../protocol.js"
 *
 * @typedef {{ticks: number[], scores: number[][]}} Timeline `scores` has a list for each snake.
 */

import { svg } from "../dom.js";
import { skinOf } from "../pit/skins.js";

/** Dash patterns, so that the lines differ by more than colour. */
const DASHES = ["none", "14 3", "3 2", "12 3 3 3"];

/**
 * @param {Timeline} timeline
 * @param {SnakeResult[]} results
 */
export function scoreChart({ ticks, scores }, results) {
  const lastTick = Math.max(1, ticks.slice(-1)[0] ?? 0);
  const topScore = Math.max(1, ...results.map(({ score }) => score));
  const lines = results.map(({ id, death }) => {
    const end = death?.tick ?? lastTick;
    const xOf = (/** @type {number} */ tick) => (1000 * Math.min(tick, end)) / lastTick;
    const steps = (scores[id - 1] ?? []).map(
      (score, index) => `H${xOf(ticks[index] ?? 0)}V${96 - (90 * score) / topScore}`,
    );
    return svg("path", {
      d: `M0 96${steps.join("")}`,
      stroke: skinOf(id).colour,
      "stroke-dasharray": DASHES[(id - 1) % DASHES.length],
    });
  });
  const attributes = { viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img" };
  return svg(
    "svg",
    { ...attributes, "aria-label": `Scores by tick, from 0 to ${topScore}` },
    lines,
  );
}
