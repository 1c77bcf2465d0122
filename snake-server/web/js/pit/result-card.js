/**
 * The cards that say how a game ended.
 *
 * @import {Child} from "../dom.js"
 * @import {Outcome, SnakeResult} from "../protocol.js"
 */

import { h } from "../dom.js";
import {
  describeDeath,
  describeResult,
  formatCount,
  formatOrdinal,
  formatSentence,
} from "../format.js";
import { wholeSnakeImage } from "./snake-images.js";

/**
 * A player's card leads with their own place and score, and a spectator's with the winners.
 * @param {Outcome & {voidReason?: string}} outcome
 * @param {number | null} you
 * @param {...Child} rest
 */
export function resultCard({ results, voidReason }, you, ...rest) {
  if (voidReason !== undefined) return voidCard(voidReason, ...rest);
  const own = results.find(({ id }) => id === you);
  return h("div", "card result", own ? ownResult(own, results) : winners(results), ...rest);
}

/**
 * @param {string} reason
 * @param {...Child} rest
 */
export function voidCard(reason, ...rest) {
  const heading = h("h2", {}, "This game does not count");
  return h("div", "card", heading, h("p", "muted", formatSentence(reason)), ...rest);
}

/**
 * @param {SnakeResult} own
 * @param {SnakeResult[]} results
 */
function ownResult({ id, rank, score, death }, results) {
  const apples = formatCount(score, "apple");
  const image = h("p", "winners", wholeSnakeImage(id));
  const fate = death ? `You ${describeDeath(death, results, "yourself")}.` : "You survived.";
  if (results.length === 1) return [image, h("h2", {}, `You ate ${apples}`), h("p", "muted", fate)];
  const isTied = results.some((other) => other.rank === rank && other.id !== id);
  const place = `${formatOrdinal(rank)} of ${results.length}`;
  const placed = isTied ? `You tied for ${place}` : `You came ${place}`;
  const winnerApples = formatCount(results.find((other) => other.rank === 1)?.score ?? 0, "apple");
  return [
    image,
    h("h2", {}, rank === 1 && !isTied ? "You win!" : placed),
    h("p", "own-score", `with ${apples}`),
    h("p", "muted", fate, rank > 1 && ` ${describeResult(results)} with ${winnerApples}.`),
  ];
}

/** @param {SnakeResult[]} results */
function winners(results) {
  const first = results.filter(({ rank }) => rank === 1);
  const images = first.slice(0, 3).map(({ id }) => wholeSnakeImage(id));
  return [
    h("p", "winners", images),
    h("h2", {}, describeResult(results)),
    results.length > 1 && h("p", "muted", `with ${formatCount(first[0]?.score ?? 0, "apple")}`),
  ];
}
