/**
 * The console's controls for a fest.
 *
 * @import {Division, Entrant, Fest, Fixture} from "../fest/view.js"
 * @typedef {Entrant & {token: string, bot: string | null}} HostEntrant
 */

import { h } from "../dom.js";
import { heatCard } from "../fest/heat.js";
import { divisionName, heatName } from "../fest/view.js";
import { lateness, part, table } from "../parts.js";
import { tag } from "../tags.js";
import { count, list, sentence } from "../words.js";
import { botDetails, brake, command, reissue } from "./controls.js";

/**
 * @param {Fest} fest
 * @param {{entrants: HostEntrant[]}} secrets
 */
export function festControls(fest, { entrants }) {
  const state = fest.over ? "The fest is over" : `${count(fest.games, "game")} played`;
  return [
    h(
      "div",
      fest.paused === null ? "panel" : "warning",
      h(
        "div",
        "heading",
        h("p", {}, fest.paused ? `Paused. ${sentence(fest.paused)}` : state),
        !fest.over && brake(fest.paused),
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
  const where = { division: division.division, round: division.rounds.at(-1)?.number };
  // A round that has not begun leaves the one before it open to being replayed.
  const begun = division.rounds.at(-1)?.heats.some(({ state }) => state !== "drawn");
  const rounds = division.rounds.slice(begun ? -1 : -2).toReversed();
  const cards = rounds.flatMap((round) =>
    round.heats.map((heat) => heatControls({ division, round, heat })),
  );
  return part(
    divisionName(division),
    division.next_heat !== null &&
      command("Start the whole round", { command: "start_round", ...where }),
    h("div", "tiles", cards),
    entrantTable(entrants),
    !division.over && latecomer(division),
  );
}

/** @param {Fixture} fixture */
function heatControls(fixture) {
  const { division, round, heat } = fixture;
  const where = { division: division.division, heat: heat.number };
  const exactly = { ...where, round: round.number };
  const counted = heat.games.filter((game) => !game.void);
  const replay = (/** @type {string} */ label, /** @type {number} */ game) =>
    command(label, { command: "replay", game }, { ask: "Void this game and play it again?" });
  const drawn = heat.state === "drawn";
  return heatCard(
    fixture,
    heatName(fixture),
    drawn && heat.missing.length > 0 && h("p", "waiting", `Not ready: ${list(heat.missing)}`),
    counted.flatMap(({ number, faults }) =>
      faults.map((fault) => h("small", "wrong", `Game ${number}: ${sentence(fault)}`)),
    ),
    h(
      "p",
      "actions",
      drawn &&
        command(
          "Start",
          { command: "start", ...exactly },
          { primary: heat.number === division.next_heat },
        ),
      heat.forfeit_in !== null &&
        command(
          "Stop waiting",
          { command: "forfeit", ...where },
          { ask: `Should ${list(heat.missing)} forfeit now?` },
        ),
      heat.live !== null && replay("Restart this game", heat.live),
      counted.map(({ id, number }) => replay(`Redo game ${number}`, id)),
      !drawn &&
        command(
          "Redo heat",
          { command: "replay_heat", ...exactly },
          { ask: "Void this whole heat and play it again?" },
        ),
    ),
  );
}

/** @param {HostEntrant[]} entrants */
function entrantTable(entrants) {
  return table(
    entrants.toSorted((a, b) => a.name.localeCompare(b.name)),
    [
      ["Entrant", "", entrantCell],
      ["Presence", "", ({ presence, qualification }) => [tag(presence), " ", tag(qualification)]],
      ["Late turns", "number minor", ({ late, ticks }) => lateness(late, ticks)],
      ["", "commands", entrantCommands],
    ],
  );
}

/** @param {HostEntrant} entrant */
function entrantCell({ name, status, bot, failures, log }) {
  return [h("b", {}, h("bdi", {}, name)), " ", tag(status), botDetails(bot, [...failures, ...log])];
}

/** @param {HostEntrant} entrant */
function entrantCommands({ name, division, status, qualification }) {
  if (status === "withdrawn")
    return h("p", "actions", command("Enter again", { command: "add", division, name }));
  return h(
    "p",
    "actions",
    qualification !== null && command("Test again", { command: "check", name }),
    division === "automated" && command("Reload bot", { command: "replace_bot", name }),
    reissue({ division, name }),
    command("Withdraw", { command: "withdraw", division, name }, { ask: `Withdraw ${name}?` }),
  );
}

/** @param {Division} division */
function latecomer({ division }) {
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
