/**
 * The crosses above a replay's timeline, one for each death.
 *
 * @import {Outcome} from "../protocol.js"
 */

import { h } from "../dom.js";
import { describeDeath, formatNumber } from "../format.js";
import { icon } from "../icons.js";
import { skinOf } from "../pit/skins.js";

/**
 * Each is a button whose `data-tick` is the tick before the death, the last that shows the snake.
 * @param {Outcome} outcome
 */
export function deathMarks({ results, ticks }) {
  const deaths = results
    .flatMap((result) => (result.death ? { ...result, death: result.death } : []))
    .sort((a, b) => a.death.tick - b.death.tick);
  const percents = deaths.map(({ death }) => (100 * death.tick) / ticks);
  const marks = deaths.map(({ id, name, death, fault }, index) => {
    const fate = `${describeDeath(death, results)} at tick ${formatNumber(death.tick)}`;
    const label = fault ? `${name} ${fault}, and ${fate}` : `${name} ${fate}`;
    const style = `left: ${leftEdge(percents, index)}; color: ${skinOf(id).colour}`;
    const attributes = { "data-tick": death.tick - 1, style, title: label, "aria-label": label };
    return h("button", attributes, icon("cross"));
  });
  const style = `--mark-width: min(1.5rem, 100% / ${Math.max(1, marks.length)})`;
  return h("div", { class: "deaths", style }, marks);
}

/**
 * Where a mark begins, as CSS. It is centred on its tick, unless it must move right to clear the
 * marks before it, or left to leave room for those after it.
 * @param {number[]} percents Where each death is on the timeline, in order.
 * @param {number} index
 */
function leftEdge(percents, index) {
  const widths = (/** @type {number} */ count) => `${count} * var(--mark-width)`;
  const afterEarlier = percents
    .slice(0, index + 1)
    .map((percent, earlier) => `${percent}% + ${widths(index - earlier - 0.5)}`);
  const latest = `100% - ${widths(percents.length - index)}`;
  return `min(max(${widths(index)}, ${afterEarlier.join(", ")}), ${latest})`;
}
