/**
 * A ladder's warnings and its workers' status. The ladder page and the console both show them.
 *
 * @import {Ladder} from "./api-types.js"
 */

import { pageSection, table } from "../components.js";
import { h } from "../dom.js";
import { formatList, formatNumber, formatSentence } from "../format.js";

/** @param {Ladder} ladder */
export function ladderWarnings({ paused, idle, broker }) {
  const warning = (/** @type {string} */ state, /** @type {string | null} */ reason) =>
    reason && h("p", "warning", h("b", {}, `${state}. `), formatSentence(reason));
  return [
    warning("Paused", paused),
    !paused && warning("Idle", idle),
    warning("No broker", broker),
  ];
}

/** @param {Ladder} ladder */
export function workersSection({ workers, set_aside }) {
  if (!workers) return null;
  const noWorkers = "No workers are connected, so the games of host-run bots are waiting.";
  return pageSection(
    "Workers",
    null,
    workers.length === 0
      ? h("p", "warning", noWorkers, " Start one with ", h("code", {}, "snake-server worker"), ".")
      : table(workers, [
          [
            "Worker",
            "",
            ({ name, problem }) => [
              h("bdi", {}, name),
              problem && h("small", "error-text", formatSentence(problem)),
            ],
          ],
          ["Playing", "number", ({ playing, jobs }) => `${playing} of ${jobs}`],
          ["Played", "number", ({ played }) => formatNumber(played)],
        ]),
    set_aside.map(({ game, names, reason }) =>
      h(
        "p",
        "warning",
        h("b", {}, `Game ${game}, of ${formatList(names)}, was set aside. `),
        formatSentence(reason),
      ),
    ),
  );
}
