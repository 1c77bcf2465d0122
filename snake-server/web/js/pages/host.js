/**
 * The host's console.
 *
 * @import {Server} from "../server.js"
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
 * @typedef {{connections: number, clients: Client[], contest: any}} Console
 */

import { api } from "../api.js";
import { h, setTitle, show } from "../dom.js";
import { HOST_LOCK, sendCommands } from "../host/controls.js";
import { festControls } from "../host/fest.js";
import { ladderControls } from "../host/ladder.js";
import { icon } from "../icons.js";
import { signedIn } from "../lock.js";
import { hostSecret } from "../memory.js";
import { lateness, part, table } from "../parts.js";
import { count } from "../words.js";

/**
 * @param {HTMLElement} main
 * @param {Server} server
 */
export default function hostPage(main, { contest }) {
  const heading = () =>
    h(
      "header",
      "heading",
      h("div", {}, h("p", "eyebrow", "Host console"), h("h1", {}, contest?.name ?? "Casual games")),
      h(
        "p",
        "actions",
        contest && h("a", { class: "button", href: "/host/slips" }, "Token slips"),
        h(
          "a",
          { class: "button", href: "/screen", target: "_blank" },
          icon("screen"),
          "Big screen",
        ),
      ),
    );
  /** @param {Console} answer */
  const draw = async (answer) => {
    const view = contest && (await api(`/${contest.kind}`));
    const controls = contest?.kind === "fest" ? festControls : ladderControls;
    show(main, heading(), view && controls(view, answer.contest), clientPart(answer));
  };
  setTitle("Console");
  sendCommands(main, async (secret) => draw(await api("/host", { secret })));
  return signedIn(main, hostSecret, "/host", HOST_LOCK, draw);
}

/** @param {Console} answer */
function clientPart({ connections, clients }) {
  // A page that only watches says hello as nobody in particular.
  const players = clients.filter(
    ({ entrant, human, playing, ticks }) => entrant || human || playing || ticks,
  );
  const others = connections - players.length;
  return part(
    "Connected",
    h(
      "p",
      "muted",
      count(players.length, "player"),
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
          ["Kind", "minor", ({ human }) => (human ? "Person" : "Bot")],
          [
            "In",
            "",
            ({ playing }) =>
              playing === null ? "–" : h("a", { href: `/games/${playing}` }, `Game ${playing}`),
          ],
          ["Late turns", "number", ({ late, ticks }) => lateness(late, ticks)],
          [
            "Latest by",
            "number minor",
            ({ most_behind }) => (most_behind ? count(most_behind, "tick") : "–"),
          ],
        ]),
  );
}
