/**
 * The console's controls for a ladder.
 *
 * @import {Entrant, Ladder} from "../ladder/api-types.js"
 *
 * @typedef {Entrant & {token: string, bot: string | null}} HostEntrant
 */

import { lateTurns, pageSection, table } from "../components.js";
import { h } from "../dom.js";
import { formatCount, formatNumber, formatSentence } from "../format.js";
import { botLink } from "../ladder/ratings-table.js";
import { ladderWarnings, workersSection } from "../ladder/status.js";
import { statusTag } from "../status-tags.js";
import { botDetails } from "./bot-details.js";
import { commandButton, pauseButton, reissueTokenButton, tokenDetails } from "./commands.js";

/**
 * @param {Ladder} ladder
 * @param {{file_error: string | null, entrants: HostEntrant[]}} hostOnly
 */
export function ladderControls(ladder, { file_error, entrants }) {
  return [
    h(
      "div",
      "panel",
      h(
        "div",
        "title-row",
        h(
          "p",
          {},
          `${formatCount(ladder.games, "game")} this season, ${formatNumber(ladder.rate)} an hour`,
        ),
        h(
          "p",
          "actions",
          commandButton("Read the file again", { command: "reload" }),
          pauseButton(ladder.paused),
        ),
      ),
    ),
    ...ladderWarnings(ladder),
    file_error !== null &&
      h(
        "div",
        "warning",
        h("b", {}, "The saved file is not in force."),
        h("pre", "log", file_error),
      ),
    pageSection(
      "Entrants",
      h("small", "muted", "To add or retire one, edit the ladder's file and save it."),
      table(
        entrants.slice().sort((a, b) => a.name.localeCompare(b.name)),
        [
          ["Entrant", "", entrantCell],
          ["Presence", "", ({ presence }) => statusTag(presence)],
          ["Late turns", "number optional", ({ late, ticks }) => lateTurns(late, ticks)],
          ["", "commands", entrantCommands],
        ],
      ),
    ),
    workersSection(ladder),
  ];
}

/** @param {HostEntrant} entrant */
function entrantCell(entrant) {
  const { bench, bot, log, qualification, failures } = entrant;
  return [
    botLink(entrant),
    bench && [" ", statusTag("benched"), h("small", "error-text", formatSentence(bench.reason))],
    qualification !== "passed" && [" ", statusTag(qualification)],
    botDetails(bot, [...failures, ...log]),
    tokenDetails(entrant),
  ];
}

/** @param {HostEntrant} entrant */
function entrantCommands({ name, bench, bot }) {
  return h(
    "p",
    "actions",
    bench && commandButton("Try now", { command: "unbench", name }, { primary: true }),
    bot !== null && commandButton("Restart", { command: "restart", name }),
    reissueTokenButton({ name }),
  );
}
