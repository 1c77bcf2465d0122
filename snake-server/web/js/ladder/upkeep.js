/**
 * Why a ladder is or is not playing: what its page and its console both show.
 *
 * @import {Ladder} from "./view.js"
 */

import { h } from "../dom.js";
import { part, table } from "../parts.js";
import { figure, list, sentence } from "../words.js";

/** @param {Ladder} ladder */
export function warnings({ paused, idle, broker }) {
  return Object.entries({ Paused: paused, Idle: !paused && idle, "No broker": broker }).map(
    ([state, why]) => why && h("p", "warning", h("b", {}, `${state}. `), sentence(why)),
  );
}

/** @param {Ladder} ladder */
export function workerPart({ workers, set_aside }) {
  if (!workers) return null;
  const none = "No workers are connected, so the games of host-run bots are waiting.";
  return part(
    "Workers",
    null,
    workers.length === 0
      ? h("p", "warning", none, " Start one with ", h("code", {}, "snake-server worker"), ".")
      : table(workers, [
          [
            "Worker",
            "",
            ({ name, problem }) => [
              h("bdi", {}, name),
              problem && h("small", "wrong", sentence(problem)),
            ],
          ],
          ["Playing", "number", ({ playing, jobs }) => `${playing} of ${jobs}`],
          ["Played", "number", ({ played }) => figure(played)],
        ]),
    set_aside.map(({ game, names, reason }) =>
      h(
        "p",
        "warning",
        h("b", {}, `Game ${game}, of ${list(names)}, was set aside. `),
        sentence(reason),
      ),
    ),
  );
}
