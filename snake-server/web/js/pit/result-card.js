/**
 * @import {Child} from "../dom.js"
 * @import {Outcome} from "../protocol.js"
 */

import { h } from "../dom.js";
import { describeResult, formatCount } from "../format.js";
import { wholeSnakeImage } from "./snake-images.js";

/**
 * The card that announces a game's winners.
 * @param {Outcome} outcome
 * @param {number | null} you
 * @param {...Child} rest
 */
export function resultCard({ results }, you, ...rest) {
  const winners = results.filter(({ rank }) => rank === 1);
  const won = results.length > 1 && winners.length === 1 && winners[0]?.id === you;
  return h(
    "div",
    "card result",
    h(
      "p",
      "winners",
      winners.slice(0, 3).map(({ id }) => wholeSnakeImage(id)),
    ),
    h("h2", {}, won ? "You win!" : describeResult(results)),
    results.length > 1 && h("p", "muted", `with ${formatCount(winners[0]?.score ?? 0, "apple")}`),
    ...rest,
  );
}
