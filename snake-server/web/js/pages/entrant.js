/**
 * The page at /me, where an entrant signs in and sees their private details.
 *
 * @import {JoinInfo, ServerInfo} from "../api-types.js"
 * @import {EntrantState, OwnView} from "../entrant/state.js"
 * @import {Entrant as FestEntrant} from "../fest/api-types.js"
 * @import {Entrant as LadderEntrant} from "../ladder/api-types.js"
 */

import { lateTurns, notice, pageSection, statTiles } from "../components.js";
import { classes, h, onClick, render, setTitle } from "../dom.js";
import { confirmSignIn, forgetEntrantCode } from "../editor/tab-memory.js";
import { followEntrant } from "../entrant/follow.js";
import { stateSummary } from "../entrant/state.js";
import { ownFaultsSection } from "../faults.js";
import { divisionName } from "../fest/names.js";
import { formatNumber, formatOrdinal } from "../format.js";
import { handInSection } from "../hand-ins/entrant-section.js";
import { ratingText } from "../ladder/ratings-table.js";
import { showSignInForm } from "../sign-in.js";
import { statusTag } from "../status-tags.js";
import { storeUrlFragment, storedToken } from "../storage.js";

const PROMPT = {
  title: "Sign in",
  hint: "Type the token on your slip, or scan its QR code.",
  label: "Token",
};
/** A page can change the address bar, but cannot remove a visit from the browser's history. */
const HISTORY_WARNING =
  "The link that signed you in has your token in it, and stays in this browser's history. On a shared computer, delete it from the history, and sign out before you leave.";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function entrantPage(main, { contest, join, editor }) {
  setTitle("Sign in");
  if (!contest) {
    return render(
      main,
      notice("lock", "No need to sign in", "This server runs no fest or ladder."),
    );
  }
  const cameByLink = location.hash.length > 1;
  const tokenBefore = storedToken.get();
  storeUrlFragment(storedToken);
  const token = storedToken.get();
  if (token === null) return showSignInForm(main, storedToken, PROMPT);
  onClick(main, "sign-out", () => {
    if (!forgetEntrantCode("Sign out")) return;
    storedToken.set(null);
    location.reload();
  });
  const updateHandIns = handInSection(token);
  const updateFaults = ownFaultsSection(token);
  /** @type {boolean | undefined} */
  let isConfirmed;

  followEntrant(token, {
    onRefused: (reason) => showSignInForm(main, storedToken, PROMPT, reason),
    async update(state, entrant) {
      isConfirmed ??= confirmSignIn(entrant.name, tokenBefore);
      if (!isConfirmed) return;
      setTitle(entrant.name);
      const inFest = "division" in entrant;
      const isHuman = inFest && entrant.division === "human";
      const isEntered = "rank" in entrant;
      const handIns = !isHuman && (await updateHandIns());
      const faults = !isHuman && isEntered && (await updateFaults(entrant));
      // Until one of its hand-ins is accepted, an entrant has no bot to describe.
      const hasBot = isEntered && !isHuman && !(handIns && entrant.presence === "away");
      const isUnrated = !inFest && Boolean(handIns) && entrant.status === "unqualified";
      const tag = isEntered && (inFest || hasBot) && statusTag(entrant.status);
      render(
        main,
        pageHeader(contest.name, entrant, tag),
        !isUnrated && statePanel(state, entrant),
        cameByLink && h("small", "muted", HISTORY_WARNING),
        inFest && isEntered && festFigures(entrant),
        editor && !isHuman && editorLink(Boolean(handIns)),
        handIns,
        !inFest && hasBot && ladderFigures(entrant),
        isEntered &&
          entrant.failures.length > 0 &&
          pageSection("What it failed", null, h("pre", "log", entrant.failures.join("\n"))),
        faults,
        hasBot && botSection(entrant, join),
      );
    },
  });
}

/**
 * @param {string} contest
 * @param {OwnView} entrant
 * @param {HTMLElement | false | undefined} tag
 */
function pageHeader(contest, entrant, tag) {
  return h(
    "header",
    "title-row",
    h(
      "div",
      {},
      h("p", "overline", contest, "division" in entrant && ` · ${divisionName(entrant)}`),
      h("h1", {}, h("bdi", {}, entrant.name), " ", tag),
    ),
    h("button", { class: "button small", "data-sign-out": true }, "Sign out"),
  );
}

/**
 * @param {EntrantState} state
 * @param {OwnView} entrant
 */
function statePanel(state, entrant) {
  const { action } = state;
  const more =
    "division" in entrant
      ? h("a", { class: "button", href: "/fest" }, "The whole fest")
      : h("a", { class: "button", href: `/ladder/${entrant.player}` }, "Its record and losses");
  return h(
    "section",
    { class: classes("panel entrant-state", state.isCall && "called"), "data-key": "state" },
    stateSummary(state),
    h(
      "p",
      "actions",
      action && h("a", { class: "button primary large", href: action.href }, action.label),
      more,
    ),
  );
}

/** @param {boolean} takesHandIns */
function editorLink(takesHandIns) {
  return h(
    "p",
    { class: "actions", "data-key": "editor" },
    h("a", { class: "button primary", href: "/editor" }, "Open the editor"),
    h(
      "span",
      "muted",
      `Write a bot in the browser${takesHandIns ? ", and hand it in from there" : ""}.`,
    ),
  );
}

/** @param {FestEntrant} entrant */
function festFigures({ rank, games, wins, mean_score }) {
  return statTiles([
    ["Place", games > 0 ? formatOrdinal(rank) : "–"],
    ["Games", games],
    ["Wins", wins],
    ["Apples a game", formatNumber(mean_score, 1)],
  ]);
}

/** @param {LadderEntrant} entrant */
function ladderFigures(entrant) {
  return statTiles([
    [entrant.provisional ? "Provisional rank" : "Rank", formatOrdinal(entrant.rank)],
    ["Rating", ratingText(entrant)],
    ["Games", formatNumber(entrant.games)],
  ]);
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
      ? h("pre", "log", log.join("\n") || "It has printed nothing since the server started.")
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
