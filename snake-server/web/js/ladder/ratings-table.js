/**
 * The table of ratings, and the cells of it that other pages use.
 *
 * @import {BotName, Standing} from "./api-types.js"
 */

import { table } from "../components.js";
import { h } from "../dom.js";
import { formatNumber, formatPercent } from "../format.js";
import { statusTag } from "../status-tags.js";

/**
 * A rating's bar extends this many standard deviations on each side. Its left end is then `floor`,
 * the value by which established bots are ranked.
 */
const RANGE_DEVIATIONS = 3;

export const RANKING_METHOD = `Bots are ranked by their floor: the rating minus ${RANGE_DEVIATIONS} times its uncertainty, which is the figure after ±. A bot is almost surely at least that strong, so a few lucky games cannot take the lead. A provisional bot has had too few games for a floor, and is placed by its rating, as if that were as sure as an established bot's.`;

/**
 * @param {BotName} bot
 * @param {number} [season]
 */
export function botLink({ player, name, version }, season) {
  const href = `/ladder/${player}${season === undefined ? "" : `?season=${season}`}`;
  return h(
    "a",
    { href },
    h("b", {}, h("bdi", {}, name)),
    version !== null && [" ", h("bdi", "muted", version)],
  );
}

/** @param {Standing} bot */
export const hasLeft = ({ status }) => ["retired", "replaced"].includes(status);

/** @param {Standing} bot */
export function botTags(bot) {
  const isProvisional = bot.provisional && !hasLeft(bot);
  return [statusTag(bot.status), isProvisional && " ", isProvisional && statusTag("provisional")];
}

/** @param {{rating: number, uncertainty: number}} rated */
export function ratingText({ rating, uncertainty }) {
  return [
    h("b", {}, formatNumber(rating, 1)),
    h("small", "muted", ` ± ${formatNumber(uncertainty, 1)}`),
  ];
}

/**
 * @param {Standing[]} standings
 * @param {number} [season] Left out for the live table, the only one that hides the ranks of bots
 *   that have left.
 * @param {Standing[]} [rows] The part of `standings` to show.
 */
export function ratingsTable(standings, season, rows = standings) {
  const ceiling = (/** @type {Standing} */ bot) => bot.rating + RANGE_DEVIATIONS * bot.uncertainty;
  const low = Math.min(...standings.map(({ floor }) => floor));
  const span = Math.max(...standings.map(ceiling)) - low || 1;
  const rangeBar = (/** @type {Standing} */ bot) => {
    const left = (100 * (bot.floor - low)) / span;
    const width = (100 * (ceiling(bot) - bot.floor)) / span;
    const style = `left: ${left}%; width: ${width}%`;
    const title = `${formatNumber(bot.floor, 1)} to ${formatNumber(ceiling(bot), 1)}`;
    return h("div", { class: "rating-range", title }, h("span", { style }));
  };
  return table(rows, [
    ["#", "rank", (bot) => (season === undefined && hasLeft(bot) ? "–" : bot.rank)],
    ["Bot", "", (bot) => [botLink(bot, season), " ", botTags(bot)]],
    ["Rating", "number", (bot) => h("span", {}, ratingText(bot))],
    ["Floor", "number", (bot) => (bot.provisional ? "–" : formatNumber(bot.floor, 1))],
    ["Likely range", "wide", rangeBar],
    ["Games", "number optional", ({ games }) => formatNumber(games)],
    ["Wins", "number optional", ({ wins, games }) => formatPercent(wins, games)],
    ["Apples", "number optional", ({ mean_score }) => formatNumber(mean_score, 1)],
  ]);
}
