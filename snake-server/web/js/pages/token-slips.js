/**
 * A paper slip with each entrant's token, for the host to print and cut up.
 *
 * @import {JoinInfo, ServerInfo} from "../api-types.js"
 *
 * @typedef {object} Slip
 * @property {string} name
 * @property {string | null} division
 * @property {string[] | null} members
 * @property {boolean} host_run
 * @property {string} token
 * @property {string} qr
 */

import { h, onClick, render, setTitle } from "../dom.js";
import { divisionName } from "../fest/names.js";
import { HOST_PROMPT } from "../host/sign-in-prompt.js";
import { pollSignedIn } from "../sign-in.js";
import { storedHostSecret } from "../storage.js";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function tokenSlipsPage(main, { contest }) {
  setTitle("Token slips");
  main.classList.add("slips-page");
  onClick(main, "print", () => print());
  return pollSignedIn(
    main,
    storedHostSecret,
    "/host/slips",
    HOST_PROMPT,
    (/** @type {{join: JoinInfo, slips: Slip[]}} */ { join, slips }) => {
      const localOnlyWarning =
        "These slips will work only on this computer. To let the room in, join its network and start with --bind 0.0.0.0.";
      render(
        main,
        h(
          "header",
          "title-row",
          h(
            "div",
            {},
            h("p", "overline", "Keep these off the projector"),
            h("h1", {}, "Token slips"),
          ),
          h("button", { class: "button primary", "data-print": true }, "Print"),
        ),
        !join.open && h("p", "warning", localOnlyWarning),
        slips.length === 0
          ? h("p", "empty", "No entrant has a token.")
          : h(
              "div",
              "slips",
              slips.map((slip) => slipCard(slip, contest?.name, join)),
            ),
      );
      return false;
    },
  );
}

/**
 * @param {Slip} slip
 * @param {string | undefined} contest
 * @param {JoinInfo} join
 */
function slipCard({ name, division, members, host_run, token, qr }, contest, { web, game }) {
  return h(
    "article",
    "slip",
    h(
      "div",
      {},
      h("small", {}, contest, division && ` · ${divisionName({ division })}`),
      h("h2", {}, h("bdi", {}, name)),
      h("small", {}, members?.join(", ")),
      h("code", "token", h("span", {}, token.slice(0, 5)), h("span", {}, token.slice(5))),
      h("small", {}, "Sign in at ", h("b", {}, `${web.replace("http://", "")}/me`)),
      h("small", {}, "On a shared computer, type the token: a link stays in its history."),
      division !== "human" && !host_run && h("small", {}, "Bots connect to ", h("b", {}, game)),
    ),
    h("img", {
      class: "qr",
      src: `data:image/svg+xml,${encodeURIComponent(qr)}`,
      alt: `The QR code that signs ${name} in`,
    }),
  );
}
