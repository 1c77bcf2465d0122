/** @import {Entrant} from "./api-types.js" */

import { h } from "../dom.js";
import { formatList, formatOrdinal } from "../format.js";

/**
 * Describes an entrant's next heat, or says why they have none.
 * @param {Entrant} entrant
 */
export function nextHeatSummary({ next_heat, status, rank }) {
  if (!next_heat) {
    /** @type {Record<string, string>} */
    const statusTexts = {
      knocked_out: `You are out, in ${formatOrdinal(rank)} place.`,
      forfeited: "You have forfeited. Ask the host.",
      withdrawn: "You have been withdrawn.",
    };
    return h(
      "p",
      "muted",
      statusTexts[status] ?? `You are ${formatOrdinal(rank)}, and have no heat to play.`,
    );
  }
  const { title, heat, state, rivals } = next_heat;
  /** @type {Record<string, string>} */
  const stateTexts = { drawn: "The host will start it.", called: "It is about to start." };
  return [
    h(
      "p",
      {},
      h("b", {}, title === "Final" ? title : `${title}, heat ${heat}`),
      `, against ${formatList(rivals)}`,
    ),
    h("p", "muted", stateTexts[state] ?? "It is under way."),
  ];
}
