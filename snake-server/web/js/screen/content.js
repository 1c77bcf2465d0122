/**
 * Chooses what the big screen shows for a fest, a ladder or casual games.
 *
 * @import {JoinInfo, Pits, ServerInfo} from "../api-types.js"
 * @import {Child} from "../dom.js"
 * @import {Division, Fest, HeatRef} from "../fest/api-types.js"
 * @import {Ladder} from "../ladder/api-types.js"
 *
 * @typedef {{game: number, title: string, humans?: number[]}} LiveChoice `humans` are the ids of
 *   the snakes that people steer in a casual game.
 *
 * @typedef {object} ScreenContent
 * @property {LiveChoice[]} live The games that can be shown, preferred first.
 * @property {Child} betweenGames Shown when no game is.
 * @property {Child} [aside] Shown beside a game.
 * @property {string | null} [paused]
 */

import { ApiError, api } from "../api.js";
import { h } from "../dom.js";
import { podium, standingsTable } from "../fest/division-results.js";
import { heatCard } from "../fest/heat-card.js";
import { divisionName, gameName, heatName } from "../fest/names.js";
import { unfinishedHeats } from "../fest/unfinished-heats.js";
import { formatCount, formatList } from "../format.js";
import { joinInstructions } from "../join-instructions.js";
import { hasLeft, ratingsTable } from "../ladder/ratings-table.js";
import { pitName } from "../pit-names.js";
import { pageOf } from "./pages.js";

/** How long each division is shown, when there are two. */
const ROTATION_MS = 10_000;
const FEST_ROWS = 8;
const LADDER_ROWS = 9;

/** The division that last had a heat called or playing, and when. */
let lastActive = { index: 0, at: 0 };

/** @type {Fest | undefined} */
let lastFest;

/**
 * @param {ServerInfo} server
 * @returns {Promise<ScreenContent>}
 */
export async function fetchScreenContent({ contest, join }) {
  if (contest?.kind === "fest") return festContent(await fetchFest(), join);
  if (contest?.kind === "ladder") return ladderContent(await api("/ladder"));
  const { games } = /** @type {Pits} */ (await api("/pits"));
  return {
    live: games.map(({ game, pit, humans }) => ({
      game,
      humans,
      title: `${pitName(pit)} · Game ${game}`,
    })),
    betweenGames: h("div", "welcome", h("h1", {}, "Come and play"), joinInstructions(join)),
    aside: join.open && joinInstructions(join),
  };
}

/** Under `--auto` the server exits when the fest is over, and the podium must stay up. */
async function fetchFest() {
  try {
    lastFest = /** @type {Fest} */ (await api("/fest"));
  } catch (error) {
    if (!(error instanceof ApiError) || !lastFest?.over) throw error;
  }
  return lastFest;
}

/**
 * A ladder's games end too quickly to watch, so only its ratings are shown.
 * @param {Ladder} ladder
 * @returns {ScreenContent}
 */
function ladderContent({ name, season, games, standings, paused }) {
  const current = standings.filter((bot) => !hasLeft(bot));
  const { rows, label } = pageOf("ladder", current, LADDER_ROWS);
  const facts = [`Season ${season}`, formatCount(games, "game"), label].filter(Boolean);
  const header = h("header", "title-row", h("h1", {}, name), h("p", "muted", facts.join(" · ")));
  return { live: [], paused, betweenGames: [header, ratingsTable(current, undefined, rows)] };
}

/**
 * @param {Fest} fest
 * @param {JoinInfo} join
 * @returns {ScreenContent}
 */
function festContent(fest, join) {
  const unfinished = unfinishedHeats(fest);
  const live = unfinished.flatMap((heatRef) => {
    const title = [heatName(heatRef), gameName(heatRef)].filter(Boolean).join(" · ");
    return heatRef.heat.live === null ? [] : { game: heatRef.heat.live, title };
  });
  const waiting = unfinished.filter(({ heat }) => heat.state !== "playing");
  const next = waiting.find(({ division }) => division === unfinished[0]?.division) ?? waiting[0];
  const aside =
    next && h("div", "panel", h("p", "overline", "Up next"), h("p", "up-next", entrantNames(next)));
  return {
    live,
    aside,
    paused: fest.paused,
    betweenGames: festBetweenGames(fest, unfinished, join),
  };
}

/**
 * @param {Fest} fest
 * @param {HeatRef[]} unfinished
 * @param {JoinInfo} join
 */
function festBetweenGames({ name, divisions }, unfinished, join) {
  // A division is shown while it has a heat called or playing, and for `ROTATION_MS` afterwards.
  const active = unfinished.find(({ heat }) => heat.state !== "drawn")?.division;
  if (active) lastActive = { index: divisions.indexOf(active), at: performance.now() };
  const rotations = Math.floor((performance.now() - lastActive.at) / ROTATION_MS);
  const division = divisions[(lastActive.index + rotations) % divisions.length];
  if (!division) return h("h1", {}, name);
  const header = h(
    "header",
    "title-row",
    h("h1", {}, name),
    divisions.length > 1 && h("h2", "muted", divisionName(division)),
  );
  if (division.over) return [header, podium(division)];
  const [first, second] = unfinished.filter((heatRef) => heatRef.division === division);
  const upNext = h(
    "div",
    "page-section",
    h("h2", {}, first?.heat.state === "playing" ? "Now" : "Up next"),
    first && heatCard(first, heatName(first)),
    second && h("p", "muted", `Then ${entrantNames(second)}`),
  );
  return [
    header,
    h("div", "two-columns", upNext, resultsSoFar(division) ?? joinInstructions(join)),
  ];
}

/**
 * The standings, or in a knockout the heat that ended last. Null until a heat has ended.
 * @param {Division} division
 */
function resultsSoFar(division) {
  const newestGameId = (/** @type {HeatRef} */ { heat }) =>
    Math.max(0, ...heat.games.map(({ id }) => id));
  const [last] = division.rounds
    .flatMap((round) => round.heats.map((heat) => ({ division, round, heat })))
    .filter(({ heat }) => heat.state === "over")
    .sort((a, b) => newestGameId(b) - newestGameId(a));
  if (!last) return null;
  if (division.format === "knockout") {
    return h("div", "page-section", h("h2", {}, "Result"), heatCard(last, heatName(last)));
  }
  const { rows, label } = pageOf(division.division, division.standings, FEST_ROWS);
  const title = h("div", "title-row", h("h2", {}, "Standings"), h("p", "muted", label));
  return h("div", "page-section", title, standingsTable({ ...division, standings: rows }));
}

/** @param {HeatRef} heatRef */
function entrantNames({ heat }) {
  return formatList(heat.entrants.map(({ name }) => name));
}
