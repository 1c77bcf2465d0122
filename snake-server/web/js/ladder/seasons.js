/**
 * A ladder's seasons: their dates and their rules.
 *
 * @import {Season, SeasonRules} from "./api-types.js"
 */

import { pageSection } from "../components.js";
import { classes, h } from "../dom.js";
import { formatCount, formatDateTime, formatNumber } from "../format.js";

/**
 * @param {Season[]} seasons
 * @param {number} number
 */
export function seasonDates(seasons, number) {
  const [season, next] = [seasons[number - 1], seasons[number]];
  if (!season) return "";
  const began = formatDateTime(season.began_ms);
  return next ? `${began} to ${formatDateTime(next.began_ms)}` : `since ${began}`;
}

/**
 * One season's rules. Those that differ from the season before are marked.
 * @param {Season[]} seasons
 * @param {number} number
 */
export function rulesSection(seasons, number) {
  const [season, previous] = [seasons[number - 1], seasons[number - 2]];
  if (!season) return null;
  const before = previous && describeRules(previous.rules);
  const rows = Object.entries(describeRules(season.rules)).map(([label, text]) => {
    const isChanged = before && before[label] !== text;
    return h(
      "div",
      classes(isChanged && "changed"),
      h("dt", "overline", label),
      h("dd", {}, text, isChanged && h("small", "muted", `Season ${number - 1}: ${before[label]}`)),
    );
  });
  return pageSection(
    `Rules of season ${number}`,
    h("small", "muted", "A change of rules begins a new season, with fresh ratings."),
    h("dl", "panel season-rules", rows),
  );
}

/**
 * @param {SeasonRules} rules
 * @returns {Record<string, string>}
 */
function describeRules(rules) {
  const { apples, apple_chance, health, last_stand } = rules;
  const extraApples =
    apple_chance > 0 ? `, and a ${apple_chance}% chance of another each tick` : "";
  return {
    Board: `${rules.width} × ${rules.height}`,
    Winner: rules.winner === "score" ? "Most apples" : "Last alive",
    "Longest game": formatCount(rules.max_ticks, "tick"),
    Apples: `At least ${formatNumber(apples)}${extraApples}`,
    Length: `${rules.start_length} at first, and ${rules.growth} more for each apple`,
    Hunger: health > 0 ? `Starves after ${formatCount(health, "tick")}` : "None",
    "Head-on": rules.head_on === "both_die" ? "Both die" : "The longer snake wins",
    "Last snake alive":
      last_stand > 0 ? `${formatCount(last_stand, "tick")} to catch up` : "No limit",
    Starts: rules.layout === "spread" ? "Evenly spread" : "As in Battlesnake",
  };
}
