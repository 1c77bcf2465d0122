/**
 * The console's controls for a fest.
 *
 * @import {Division, Entrant, Fest, HeatRef} from "../fest/api-types.js"
 *
 * @typedef {Entrant & {token: string, bot: string | null}} HostEntrant
 */

import { lateTurns, pageSection, table } from "../components.js";
import { h } from "../dom.js";
import { heatCard } from "../fest/heat-card.js";
import { divisionName, heatName } from "../fest/names.js";
import { formatCount, formatList, formatSentence } from "../format.js";
import { statusTag } from "../status-tags.js";
import { botDetails } from "./bot-details.js";
import { commandButton, pauseButton, reissueTokenButton, tokenDetails } from "./commands.js";

/**
 * @param {Fest} fest
 * @param {{entrants: HostEntrant[]}} hostOnly
 */
export function festControls(fest, { entrants }) {
  const state = fest.over ? "The fest is over" : `${formatCount(fest.games, "game")} played`;
  return [
    h(
      "div",
      fest.paused === null ? "panel" : "warning",
      h(
        "div",
        "title-row",
        h("p", {}, fest.paused ? `Paused. ${formatSentence(fest.paused)}` : state),
        !fest.over && pauseButton(fest.paused),
      ),
    ),
    ...fest.divisions.map((division) =>
      divisionControls(
        division,
        entrants.filter((entrant) => entrant.division === division.division),
      ),
    ),
  ];
}

/**
 * @param {Division} division
 * @param {HostEntrant[]} entrants
 */
function divisionControls(division, entrants) {
  const target = { division: division.division, round: division.rounds.slice(-1)[0]?.number };
  // Until the newest round begins, the round before it can still be replayed, so both are shown.
  const begun = division.rounds.slice(-1)[0]?.heats.some(({ state }) => state !== "drawn");
  const rounds = division.rounds.slice(begun ? -1 : -2).reverse();
  const cards = rounds.flatMap((round) =>
    round.heats.map((heat) => heatControls({ division, round, heat })),
  );
  return pageSection(
    divisionName(division),
    division.next_heat !== null &&
      commandButton("Start the whole round", { command: "start_round", ...target }),
    h("div", "tiles", cards),
    entrantTable(entrants),
    !division.over && addEntrantForm(division),
  );
}

/** @param {HeatRef} heatRef */
function heatControls(heatRef) {
  const { division, round, heat } = heatRef;
  const target = { division: division.division, heat: heat.number };
  const heatInRound = { ...target, round: round.number };
  const counted = heat.games.filter((game) => !game.void);
  const replayButton = (/** @type {string} */ label, /** @type {number} */ game) =>
    commandButton(
      label,
      { command: "replay", game },
      { question: "Void this game and play it again?" },
    );
  const drawn = heat.state === "drawn";
  return heatCard(
    heatRef,
    heatName(heatRef),
    drawn && heat.missing.length > 0 && h("p", "waiting", `Not ready: ${formatList(heat.missing)}`),
    counted.flatMap(({ id, number, faults }) =>
      faults.map((fault) =>
        h(
          "small",
          "error-text",
          h("a", { href: `/games/${id}` }, `Game ${number}`),
          `: ${formatSentence(fault)}`,
        ),
      ),
    ),
    h(
      "p",
      "actions",
      drawn &&
        commandButton(
          "Start",
          { command: "start", ...heatInRound },
          { primary: heat.number === division.next_heat },
        ),
      heat.forfeit_in !== null &&
        commandButton(
          "Stop waiting",
          { command: "forfeit", ...target },
          { question: `Should ${formatList(heat.missing)} forfeit now?` },
        ),
      heat.live !== null && replayButton("Restart this game", heat.live),
      counted.map(({ id, number }) => replayButton(`Redo game ${number}`, id)),
      !drawn &&
        commandButton(
          "Redo heat",
          { command: "replay_heat", ...heatInRound },
          { question: "Void this whole heat and play it again?" },
        ),
    ),
  );
}

/** @param {HostEntrant[]} entrants */
function entrantTable(entrants) {
  return table(
    entrants.slice().sort((a, b) => a.name.localeCompare(b.name)),
    [
      ["Entrant", "", entrantCell],
      [
        "Presence",
        "",
        ({ presence, qualification }) => [statusTag(presence), " ", statusTag(qualification)],
      ],
      ["Late turns", "number optional", ({ late, ticks }) => lateTurns(late, ticks)],
      ["", "commands", entrantCommands],
    ],
  );
}

/** @param {HostEntrant} entrant */
function entrantCell(entrant) {
  const { name, status, bot, failures, log } = entrant;
  return [
    h("b", {}, h("bdi", {}, name)),
    " ",
    statusTag(status),
    botDetails(bot, [...failures, ...log]),
    tokenDetails(entrant),
  ];
}

/** @param {HostEntrant} entrant */
function entrantCommands({ name, division, status, qualification }) {
  if (status === "withdrawn") {
    return h("p", "actions", commandButton("Enter again", { command: "add", division, name }));
  }
  return h(
    "p",
    "actions",
    qualification !== null && commandButton("Test again", { command: "check", name }),
    division === "automated" && commandButton("Reload bot", { command: "replace_bot", name }),
    reissueTokenButton({ division, name }),
    commandButton(
      "Withdraw",
      { command: "withdraw", division, name },
      { question: `Withdraw ${name}?` },
    ),
  );
}

/** @param {Division} division */
function addEntrantForm({ division }) {
  return h(
    "form",
    { class: "actions", "data-fields": JSON.stringify({ command: "add", division }) },
    h("input", {
      name: "name",
      required: true,
      placeholder: "A latecomer's name",
      "aria-label": "A latecomer's name",
    }),
    h("button", "button small", "Add"),
  );
}
