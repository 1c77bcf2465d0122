/**
 * An entrant signs in, and sees what is theirs alone.
 *
 * @import {Entrant as FestEntrant} from "../fest/view.js"
 * @import {Entrant as LadderEntrant} from "../ladder/view.js"
 * @import {Join, Server} from "../server.js"
 */

import { h, onClick, setTitle, show } from "../dom.js";
import { prospects } from "../fest/entrant.js";
import { divisionName } from "../fest/view.js";
import { icon } from "../icons.js";
import { ratingOf } from "../ladder/view.js";
import { signedIn } from "../lock.js";
import { token } from "../memory.js";
import { figures, lateness, notice, part } from "../parts.js";
import { tag } from "../tags.js";
import { clock, figure, ordinal, sentence } from "../words.js";

/**
 * @param {HTMLElement} main
 * @param {Server} server
 */
export default function mePage(main, { contest, join }) {
  setTitle("Sign in");
  if (!contest) {
    return show(main, notice("lock", "No need to sign in", "This server runs no fest or ladder."));
  }
  onClick(main, "sign-out", () => {
    token.set(null);
    location.reload();
  });
  const lock = {
    title: "Sign in",
    hint: "Type the token on your slip, or scan its QR code.",
    label: "Token",
  };
  return signedIn(
    main,
    token,
    "/me",
    lock,
    (/** @type {FestEntrant | LadderEntrant} */ entrant) => {
      setTitle(entrant.name);
      const fest = "division" in entrant;
      const person = fest && entrant.division === "human";
      show(
        main,
        h(
          "header",
          "heading",
          h(
            "div",
            {},
            h("p", "eyebrow", contest.name, fest && ` · ${divisionName(entrant)}`),
            h("h1", {}, h("bdi", {}, entrant.name), " ", tag(entrant.status)),
          ),
          h("button", { class: "button small", "data-sign-out": true }, "Sign out"),
        ),
        fest ? festParts(entrant, person) : ladderParts(entrant),
        !person && botPart(entrant, join),
      );
    },
  );
}

/**
 * @param {FestEntrant} entrant
 * @param {boolean} person
 */
function festParts(entrant, person) {
  const live = entrant.next_heat?.live;
  const action = person
    ? h("a", { class: "button primary large", href: "/play?heat" }, icon("play"), "Take your seat")
    : live && h("a", { class: "button primary", href: `/games/${live}` }, icon("eye"), "Watch");
  return [
    h(
      "section",
      "panel",
      h("h2", {}, "Your next heat"),
      h("div", {}, prospects(entrant)),
      h("p", "actions", action, h("a", { class: "button", href: "/fest" }, "The whole fest")),
    ),
    figures([
      ["Place", entrant.games > 0 ? ordinal(entrant.rank) : "–"],
      ["Games", entrant.games],
      ["Wins", entrant.wins],
      ["Apples a game", figure(entrant.mean_score, 1)],
    ]),
    entrant.failures.length > 0 &&
      part("What it failed", null, h("pre", "log", entrant.failures.join("\n"))),
  ];
}

/** @param {LadderEntrant} entrant */
function ladderParts(entrant) {
  const { bench, rank, games, player } = entrant;
  return [
    bench &&
      h(
        "p",
        "warning",
        h("b", {}, "Benched. "),
        sentence(bench.reason),
        ` Next try in ${clock(1000 * bench.retry_in)}.`,
      ),
    figures([
      ["Rank", ordinal(rank)],
      ["Rating", ratingOf(entrant)],
      ["Games", figure(games)],
    ]),
    h(
      "p",
      "actions",
      h("a", { class: "button", href: `/ladder/${player}` }, "Its record and losses"),
    ),
  ];
}

/**
 * @param {FestEntrant | LadderEntrant} entrant
 * @param {Join} join
 */
function botPart(entrant, { game }) {
  const { presence, late, ticks, log } = entrant;
  const hosted = presence === "host_run" || log.length > 0;
  return part(
    "Your bot",
    h("p", {}, tag(presence), " ", "qualification" in entrant && tag(entrant.qualification)),
    ticks > 0 && h("p", {}, "Late turns in its latest game: ", lateness(late, ticks)),
    hosted
      ? h("pre", "log", log.join("\n") || "It has printed nothing yet.")
      : [
          h(
            "p",
            "muted",
            "It runs on your computer, so its output is there. Any bot connects like this:",
          ),
          h("pre", "log", `snake-bot ${game} --token YOUR_TOKEN`),
        ],
  );
}
