/** @import {Fest, HeatRef} from "./api-types.js" */

/**
 * The heats that are not over. Playing heats come first, then called ones, then drawn ones. Within
 * each group, the divisions alternate.
 * @param {Fest} fest
 * @returns {HeatRef[]}
 */
export function unfinishedHeats({ divisions }) {
  const priority = { playing: 0, called: 1, drawn: 2, over: 3 };
  const unfinished = divisions.flatMap((division) =>
    division.rounds
      .flatMap((round) => round.heats.map((heat) => ({ division, round, heat })))
      .filter(({ heat }) => heat.state !== "over")
      .map((heatRef, index) => ({ ...heatRef, index })),
  );
  return unfinished.sort(
    (a, b) => priority[a.heat.state] - priority[b.heat.state] || a.index - b.index,
  );
}
