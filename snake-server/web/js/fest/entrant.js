/** @import {Entrant} from "./view.js" */

import { h } from "../dom.js";
import { list, ordinal } from "../words.js";

/** What comes next for an entrant, in a line or two. @param {Entrant} entrant */
export function prospects({ next_heat, status, rank }) {
  if (!next_heat) {
    /** @type {Record<string, string>} */
    const endings = {
      knocked_out: `You are out, in ${ordinal(rank)} place.`,
      forfeited: "You have forfeited. Ask the host.",
      withdrawn: "You have been withdrawn.",
    };
    return h(
      "p",
      "muted",
      endings[status] ?? `You are ${ordinal(rank)}, and have no heat to play.`,
    );
  }
  const { title, heat, state, rivals } = next_heat;
  /** @type {Record<string, string>} */
  const states = { drawn: "The host will start it.", called: "It is about to start." };
  return [
    h(
      "p",
      {},
      h("b", {}, title === "Final" ? title : `${title}, heat ${heat}`),
      `, against ${list(rivals)}`,
    ),
    h("p", "muted", states[state] ?? "It is under way."),
  ];
}
