/**
 * Describes the games of a run, from the author's side.
 *
 * @import {RunGame} from "./api-types.js"
 */

import { describeDeath, formatCount, formatNumber } from "../format.js";

/** @param {RunGame[]} games */
export function countWins(games) {
  return games.filter(({ result }) => result === "won").length;
}

/**
 * @param {RunGame} game
 * @param {string} rival
 */
export function gameHeadline({ result }, rival) {
  return `${{ won: "Won against", lost: "Lost to", tied: "Tied with", stopped: "Stopped against" }[result]} ${rival}`;
}

/**
 * @param {RunGame} game
 * @param {string} rival
 */
export function gameDetails(game, rival) {
  const { score, rival_score, death, late, result, ticks } = game;
  return [
    `${formatCount(score, "apple")} to ${formatNumber(rival_score)}.`,
    death && `Your snake ${deathCause(game, rival)} at tick ${formatNumber(death.tick)}.`,
    late > 0 && `It answered too late on ${formatCount(late, "tick")}.`,
    result === "stopped" &&
      `The game took too long, and was stopped at tick ${formatNumber(ticks)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * The losses by cause, the commonest first, and then the other games.
 * @param {RunGame[]} games
 * @param {string} rival
 * @returns {{title: string, games: RunGame[]}[]}
 */
export function groupGames(games, rival) {
  const withResult = (/** @type {string} */ wanted) =>
    games.filter(({ result }) => result === wanted);
  /** @type {Map<string, RunGame[]>} */
  const losses = new Map();
  for (const game of withResult("lost")) {
    const cause = deathCause(game, rival) ?? "ate fewer apples";
    losses.set(cause, [...(losses.get(cause) ?? []), game]);
  }
  return [
    ...[...losses]
      .map(([title, games]) => ({ title, games }))
      .sort((a, b) => b.games.length - a.games.length),
    { title: "took too long", games: withResult("stopped") },
    { title: "tied", games: withResult("tied") },
    { title: "won", games: withResult("won") },
  ].filter(({ games }) => games.length > 0);
}

/**
 * @param {RunGame} game
 * @param {string} rival
 */
function deathCause({ death }, rival) {
  return death && describeDeath(death, death.by === null ? [] : [{ id: death.by, name: rival }]);
}
