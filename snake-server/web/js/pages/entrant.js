/**
 * The page at /me, where an entrant signs in and sees their private details.
 *
 * @import {JoinInfo, ServerInfo} from "../api-types.js"
 * @import {Entrant as FestEntrant} from "../fest/api-types.js"
 * @import {Entrant as LadderEntrant} from "../ladder/api-types.js"
 */

import { lateTurns, notice, pageSection, statTiles } from "../components.js";
import { h, onClick, render, setTitle } from "../dom.js";
import { divisionName } from "../fest/names.js";
import { nextHeatSummary } from "../fest/next-heat.js";
import { formatClock, formatNumber, formatOrdinal, formatSentence } from "../format.js";
import { handInSection } from "../hand-ins/entrant-section.js";
import { icon } from "../icons.js";
import { ratingText } from "../ladder/ratings-table.js";
import { pollSignedIn } from "../sign-in.js";
import { statusTag } from "../status-tags.js";
import { storedToken } from "../storage.js";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function entrantPage(main, { contest, join }) {
  setTitle("Sign in");
  if (!contest) {
    return render(
      main,
      notice("lock", "No need to sign in", "This server runs no fest or ladder."),
    );
  }
  onClick(main, "sign-out", () => {
    storedToken.set(null);
    location.reload();
  });
  const prompt = {
    title: "Sign in",
    hint: "Type the token on your slip, or scan its QR code.",
    label: "Token",
  };
  /** @type {ReturnType<typeof handInSection> | undefined} */
  let updateHandIns;
  return pollSignedIn(
    main,
    storedToken,
    "/me",
    prompt,
    async (/** @type {FestEntrant | LadderEntrant} */ entrant) => {
      setTitle(entrant.name);
      const inFest = "division" in entrant;
      const isHuman = inFest && entrant.division === "human";
      updateHandIns ??= handInSection(storedToken.get() ?? "");
      const handIns = !isHuman && (await updateHandIns());
      // Until one of its hand-ins is accepted, an entrant has no bot to describe.
      const hasBot = !isHuman && !(handIns && entrant.presence === "away");
      render(
        main,
        h(
          "header",
          "title-row",
          h(
            "div",
            {},
            h("p", "overline", contest.name, inFest && ` · ${divisionName(entrant)}`),
            h(
              "h1",
              {},
              h("bdi", {}, entrant.name),
              " ",
              (inFest || hasBot) && statusTag(entrant.status),
            ),
          ),
          h("button", { class: "button small", "data-sign-out": true }, "Sign out"),
        ),
        inFest && festSections(entrant, isHuman),
        handIns,
        !inFest && hasBot && ladderSections(entrant),
        entrant.failures.length > 0 &&
          pageSection("What it failed", null, h("pre", "log", entrant.failures.join("\n"))),
        hasBot && botSection(entrant, join),
      );
    },
  );
}

/**
 * @param {FestEntrant} entrant
 * @param {boolean} isHuman
 */
function festSections(entrant, isHuman) {
  const live = entrant.next_heat?.live;
  const action = isHuman
    ? h("a", { class: "button primary large", href: "/play?heat" }, icon("play"), "Take your seat")
    : live && h("a", { class: "button primary", href: `/games/${live}` }, icon("eye"), "Watch");
  return [
    h(
      "section",
      "panel",
      h("h2", {}, "Your next heat"),
      h("div", {}, nextHeatSummary(entrant)),
      h("p", "actions", action, h("a", { class: "button", href: "/fest" }, "The whole fest")),
    ),
    statTiles([
      ["Place", entrant.games > 0 ? formatOrdinal(entrant.rank) : "–"],
      ["Games", entrant.games],
      ["Wins", entrant.wins],
      ["Apples a game", formatNumber(entrant.mean_score, 1)],
    ]),
  ];
}

/** @param {LadderEntrant} entrant */
function ladderSections(entrant) {
  const { bench, rank, games, player } = entrant;
  return [
    bench &&
      h(
        "p",
        "warning",
        h("b", {}, "Benched. "),
        formatSentence(bench.reason),
        ` Next try in ${formatClock(1000 * bench.retry_in)}.`,
      ),
    statTiles([
      [entrant.provisional ? "Provisional rank" : "Rank", formatOrdinal(rank)],
      ["Rating", ratingText(entrant)],
      ["Games", formatNumber(games)],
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
 * @param {JoinInfo} join
 */
function botSection(entrant, { game }) {
  const { presence, late, ticks, log } = entrant;
  const hostRun = presence === "host_run" || log.length > 0;
  return pageSection(
    "Your bot",
    h("p", {}, statusTag(presence), " ", statusTag(entrant.qualification)),
    ticks > 0 && h("p", {}, "Late turns in its latest game: ", lateTurns(late, ticks)),
    hostRun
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
