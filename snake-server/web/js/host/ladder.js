/**
 * The console's controls for a ladder.
 *
 * @import {Entrant, Ladder} from "../ladder/view.js"
 * @typedef {Entrant & {token: string, bot: string | null}} HostEntrant
 */

import { h } from "../dom.js";
import { warnings, workerPart } from "../ladder/upkeep.js";
import { botLink } from "../ladder/view.js";
import { lateness, part, table } from "../parts.js";
import { tag } from "../tags.js";
import { count, figure, sentence } from "../words.js";
import { botDetails, brake, command, reissue } from "./controls.js";

/**
 * @param {Ladder} ladder
 * @param {{file_error: string | null, entrants: HostEntrant[]}} secrets
 */
export function ladderControls(ladder, { file_error, entrants }) {
  return [
    h(
      "div",
      "panel",
      h(
        "div",
        "heading",
        h("p", {}, `${count(ladder.games, "game")} this season, ${figure(ladder.rate)} an hour`),
        h(
          "p",
          "actions",
          command("Read the file again", { command: "reload" }),
          brake(ladder.paused),
        ),
      ),
    ),
    ...warnings(ladder),
    file_error !== null &&
      h(
        "div",
        "warning",
        h("b", {}, "The saved file is not in force."),
        h("pre", "log", file_error),
      ),
    part(
      "Entrants",
      h("small", "muted", "To add or retire one, edit the ladder's file and save it."),
      table(
        entrants.toSorted((a, b) => a.name.localeCompare(b.name)),
        [
          ["Entrant", "", entrantCell],
          ["Presence", "", ({ presence }) => tag(presence)],
          ["Late turns", "number minor", ({ late, ticks }) => lateness(late, ticks)],
          ["", "commands", entrantCommands],
        ],
      ),
    ),
    workerPart(ladder),
  ];
}

/** @param {HostEntrant} entrant */
function entrantCell(entrant) {
  const { bench, bot, log } = entrant;
  return [
    botLink(entrant),
    bench && [" ", tag("benched"), h("small", "wrong", sentence(bench.reason))],
    botDetails(bot, log),
  ];
}

/** @param {HostEntrant} entrant */
function entrantCommands({ name, bench, bot }) {
  return h(
    "p",
    "actions",
    bench && command("Try now", { command: "unbench", name }, { primary: true }),
    bot !== null && command("Restart", { command: "restart", name }),
    reissue({ name }),
  );
}
