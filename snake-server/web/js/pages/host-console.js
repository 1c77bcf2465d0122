/**
 * The host's console.
 *
 * @import {ServerInfo} from "../api-types.js"
 *
 * @typedef {object} Client
 * @property {string} name
 * @property {boolean} entrant
 * @property {boolean} human
 * @property {number | null} playing
 * @property {number} ticks
 * @property {number} late
 * @property {number} most_behind
 *
 * @typedef {{connections: number, clients: Client[], contest: any}} HostStatus
 */

import { api, apiIfFound } from "../api.js";
import { lateTurns, pageSection, table } from "../components.js";
import { h, render, setTitle } from "../dom.js";
import { formatCount } from "../format.js";
import { classSection } from "../hand-ins/class-section.js";
import { entrantDialog } from "../hand-ins/entrant-dialog.js";
import { listenForCommands } from "../host/commands.js";
import { festControls } from "../host/fest-controls.js";
import { ladderControls } from "../host/ladder-controls.js";
import { HOST_PROMPT } from "../host/sign-in-prompt.js";
import { icon } from "../icons.js";
import { pollSignedIn } from "../sign-in.js";
import { storedHostSecret } from "../storage.js";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function hostConsolePage(main, { contest }) {
  const pageHeader = () =>
    h(
      "header",
      "title-row",
      h(
        "div",
        {},
        h("p", "overline", "Host console"),
        h("h1", {}, contest?.name ?? "Casual games"),
      ),
      h(
        "p",
        "actions",
        contest && h("a", { class: "button", href: "/host/slips" }, "Token slips"),
        h(
          "a",
          { class: "button", href: "/screen", target: "_blank" },
          icon("fullscreen"),
          "Big screen",
        ),
      ),
    );
  const updateDialog = entrantDialog(main);
  let takesHandIns = contest !== null;
  /** @param {HostStatus} status */
  const draw = async (status) => {
    const secret = storedHostSecret.get() ?? "";
    const handIns = takesHandIns ? await apiIfFound("/host/submissions", { secret }) : null;
    takesHandIns = handIns !== null;
    const contestState = contest && (await api(`/${contest.kind}`));
    const inFest = contest?.kind === "fest";
    const controls = inFest ? festControls : ladderControls;
    render(
      main,
      pageHeader(),
      // In a fest the host is busy with the heats, so they come first.
      !inFest && handIns && classSection(handIns),
      contestState && controls(contestState, status.contest),
      inFest && handIns && classSection(handIns),
      clientsSection(status),
    );
    if (handIns) await updateDialog(handIns);
  };
  setTitle("Console");
  listenForCommands(main, async (secret) => draw(await api("/host", { secret })));
  return pollSignedIn(main, storedHostSecret, "/host", HOST_PROMPT, draw);
}

/** @param {HostStatus} status */
function clientsSection({ connections, clients }) {
  // Spectators are clients too, so count only those that play or have played.
  const players = clients.filter(
    ({ entrant, human, playing, ticks }) => entrant || human || playing || ticks,
  );
  const others = connections - players.length;
  return pageSection(
    "Connected",
    h(
      "p",
      "muted",
      formatCount(players.length, "player"),
      others > 0 && `, and ${others} watching or idle`,
    ),
    players.length === 0
      ? h("p", "empty", "No player is connected.")
      : table(players, [
          [
            "Name",
            "",
            ({ name, entrant }) => [
              h("b", {}, h("bdi", {}, name)),
              " ",
              !entrant && h("span", "tag", "guest"),
            ],
          ],
          ["Kind", "optional", ({ human }) => (human ? "Person" : "Bot")],
          [
            "In",
            "",
            ({ playing }) =>
              playing === null ? "–" : h("a", { href: `/games/${playing}` }, `Game ${playing}`),
          ],
          ["Late turns", "number", ({ late, ticks }) => lateTurns(late, ticks)],
          [
            "Latest by",
            "number optional",
            ({ most_behind }) => (most_behind ? formatCount(most_behind, "tick") : "–"),
          ],
        ]),
  );
}
