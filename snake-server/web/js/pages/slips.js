/**
 * A slip for each entrant, to print and cut up.
 *
 * @import {Join, Server} from "../server.js"
 *
 * @typedef {object} Slip
 * @property {string} name
 * @property {string | null} division
 * @property {string[] | null} members
 * @property {boolean} host_run
 * @property {string} token
 * @property {string} qr
 */

import { h, onClick, setTitle, show } from "../dom.js";
import { divisionName } from "../fest/view.js";
import { HOST_LOCK } from "../host/controls.js";
import { signedIn } from "../lock.js";
import { hostSecret } from "../memory.js";

/**
 * @param {HTMLElement} main
 * @param {Server} server
 */
export default function slipsPage(main, { contest }) {
  setTitle("Token slips");
  onClick(main, "print", () => print());
  return signedIn(
    main,
    hostSecret,
    "/host/slips",
    HOST_LOCK,
    (/** @type {{join: Join, slips: Slip[]}} */ { join, slips }) => {
      const closed =
        "These slips will work only on this computer. To let the room in, join its network and start with --bind 0.0.0.0.";
      show(
        main,
        h(
          "header",
          "heading",
          h(
            "div",
            {},
            h("p", "eyebrow", "Keep these off the projector"),
            h("h1", {}, "Token slips"),
          ),
          h("button", { class: "button primary", "data-print": true }, "Print"),
        ),
        !join.open && h("p", "warning", closed),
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
 * @param {Join} join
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
      division !== "human" && !host_run && h("small", {}, "Bots connect to ", h("b", {}, game)),
    ),
    h("img", {
      class: "qr",
      src: `data:image/svg+xml,${encodeURIComponent(qr)}`,
      alt: `The QR code that signs ${name} in`,
    }),
  );
}
