/**
 * What /api/ladder tells, and its table.
 *
 * @import {StoredGame} from "../server.js"
 * @typedef {{name: string, reason: string, retry_in: number}} Bench
 * @typedef {{name: string, jobs: number, playing: number, played: number, problem: string | null}} Worker
 * @typedef {{games: number, rating: number, uncertainty: number}} RatingPoint
 * @typedef {{player: number, name: string, version: string | null}} Named
 * @typedef {Named & {above: number, level: number, below: number}} Rivalry
 *
 * @typedef {object} Ladder
 * @property {string} name
 * @property {number} games
 * @property {number} season
 * @property {{number: number}[]} seasons
 * @property {number} rate
 * @property {string | null} paused
 * @property {string | null} idle
 * @property {{game: number, names: string[], watchable: boolean}[]} running
 * @property {Bench[]} benched
 * @property {Standing[]} standings
 * @property {Worker[] | null} workers
 * @property {string | null} broker
 * @property {{game: number, names: string[], reason: string}[]} set_aside
 *
 * @typedef {object} Rated
 * @property {number} rank
 * @property {string} status
 * @property {number} floor
 * @property {number} rating
 * @property {number} uncertainty
 * @property {number} games
 * @property {number} wins
 * @property {number} mean_score
 *
 * @typedef {Named & Rated} Standing
 *
 * @typedef {object} Record
 * @property {number} season
 * @property {{[cause: string]: number}} deaths
 * @property {number} survived
 * @property {number} faults
 * @property {number} ticks
 * @property {number} late
 * @property {number} thinking_mean_ms
 * @property {number} thinking_p99_ms
 * @property {number} thinking_max_ms
 * @property {RatingPoint[]} history
 * @property {Rivalry[]} head_to_head
 * @property {Standing[]} versions
 * @property {StoredGame[]} losses
 *
 * @typedef {Standing & Record} Bot
 * @typedef {Standing & {presence: string, late: number, ticks: number, bench: Bench | null, log: string[]}} Entrant
 */

import { h } from "../dom.js";
import { table } from "../parts.js";
import { tag } from "../tags.js";
import { figure, percent } from "../words.js";

/** A bar reaches this many standard deviations each way, so its left end is the rank's floor. */
export const REACH = 3;

/**
 * @param {Named} bot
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

/** @param {{rating: number, uncertainty: number}} rated */
export function ratingOf({ rating, uncertainty }) {
  return [h("b", {}, figure(rating, 1)), h("small", "muted", ` ± ${figure(uncertainty, 1)}`)];
}

/**
 * @param {Standing[]} standings
 * @param {number} [season]
 */
export function ratings(standings, season) {
  const ceiling = (/** @type {Standing} */ bot) => bot.rating + REACH * bot.uncertainty;
  const low = Math.min(...standings.map(({ floor }) => floor));
  const span = Math.max(...standings.map(ceiling)) - low || 1;
  const range = (/** @type {Standing} */ bot) => {
    const style = `left: ${(100 * (bot.floor - low)) / span}%; width: ${(100 * (ceiling(bot) - bot.floor)) / span}%`;
    const title = `${figure(bot.floor, 1)} to ${figure(ceiling(bot), 1)}`;
    return h("div", { class: "range", title }, h("span", { style }));
  };
  return table(standings, [
    ["#", "rank", ({ rank, status }) => (["retired", "replaced"].includes(status) ? "–" : rank)],
    ["Bot", "", (bot) => [botLink(bot, season), " ", tag(bot.status)]],
    ["Rating", "number", (bot) => h("span", {}, ratingOf(bot))],
    ["Likely range", "wide", range],
    ["Games", "number minor", ({ games }) => figure(games)],
    ["Wins", "number minor", ({ wins, games }) => percent(wins, games)],
    ["Apples", "number minor", ({ mean_score }) => figure(mean_score, 1)],
  ]);
}
