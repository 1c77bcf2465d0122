/**
 * One bot's season on the ladder.
 *
 * @import {ServerInfo, StoredGame} from "../api-types.js"
 * @import {Bot} from "../ladder/api-types.js"
 */

import { api, poll } from "../api.js";
import { pageSection, statTiles, table } from "../components.js";
import { h, render, setTitle } from "../dom.js";
import {
  describeDeath,
  describeResult,
  formatCount,
  formatDuration,
  formatNumber,
  formatOrdinal,
  formatPercent,
} from "../format.js";
import { gameList } from "../game-list.js";
import { barChart, headToHeadBar, ratingChart } from "../ladder/charts.js";
import { botLink, botTags, ratingText, ratingsTable } from "../ladder/ratings-table.js";

/** @type {Record<string, string>} */
const CAUSES = {
  wall: "Hit the wall",
  self: "Ran into itself",
  body: "Ran into a rival",
  head_on: "Head-on",
  starved: "Starved",
};
/** A link to a loss opens this many ticks before the death, to show how it happened. */
const TICKS_BEFORE_DEATH = 10;
const LOSSES_SHOWN = 10;

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 * @param {number} player
 */
export default function ladderBotPage(main, { contest }, player) {
  return poll(5000, async () => {
    /** @type {Bot} */
    const bot = await api(`/ladder/${player}${location.search}`);
    const seasonLink = h(
      "a",
      { href: `/ladder?season=${bot.season}` },
      `${contest?.name} · season ${bot.season}`,
    );
    setTitle(bot.name);
    render(
      main,
      h(
        "header",
        {},
        h("p", "overline", seasonLink),
        h("h1", {}, h("bdi", {}, bot.name), " ", h("bdi", "muted", bot.version), " ", botTags(bot)),
      ),
      statTiles([
        ["Rank", formatOrdinal(bot.rank)],
        ["Rating", ratingText(bot)],
        ["Floor", bot.provisional ? "–" : formatNumber(bot.floor, 1)],
        ["Games", formatNumber(bot.games)],
        ["Wins", formatPercent(bot.wins, bot.games)],
      ]),
      bot.games === 0
        ? h("p", "empty", "It has not played yet.")
        : seasonSections(bot, contest?.name ?? ""),
      bot.versions.length > 0 &&
        pageSection("Other versions", null, ratingsTable(bot.versions, bot.season)),
    );
  });
}

/**
 * @param {Bot} bot
 * @param {string} contest
 */
function seasonSections(bot, contest) {
  const filter = { contest, season: String(bot.season), name: bot.name };
  return [
    pageSection(
      "Rating",
      h("small", "muted", "The band is its uncertainty."),
      ratingChart(bot.history),
    ),
    h(
      "div",
      "columns",
      headToHeadSection(bot),
      h("div", "stack", deathsSection(bot), thinkingTimeSection(bot)),
    ),
    pageSection(
      "Latest losses",
      h(
        "a",
        { href: `/games?${new URLSearchParams({ ...filter, result: "lost" })}` },
        "All its losses",
      ),
      bot.losses.length > 0 ? lossList(bot) : h("p", "empty", "None yet."),
    ),
  ];
}

/** @param {Bot} bot */
function headToHeadSection({ head_to_head, season }) {
  return pageSection(
    "Head to head",
    null,
    table(head_to_head, [
      ["Rival", "", (rival) => botLink(rival, season)],
      ["", "wide optional", headToHeadBar],
      ["Above", "number", ({ above }) => formatNumber(above)],
      ["Level", "number", ({ level }) => formatNumber(level)],
      ["Below", "number", ({ below }) => formatNumber(below)],
    ]),
  );
}

/** @param {Bot} bot */
function deathsSection({ deaths, survived, faults }) {
  const causes = Object.entries(deaths).sort(([, a], [, b]) => b - a);
  const shares = causes.map(
    ([cause, games]) => /** @type {[string, number]} */ ([CAUSES[cause] ?? cause, games]),
  );
  const faultNote =
    faults > 0 &&
    h("small", "error-text", `Crashed, hung or left in ${formatCount(faults, "game")}`);
  return pageSection(
    "How its games end",
    faultNote,
    barChart([["Survived", survived, true], ...shares]),
  );
}

/** @param {Bot} bot */
function thinkingTimeSection({ thinking_mean_ms, thinking_p99_ms, thinking_max_ms, late, ticks }) {
  return pageSection(
    "Thinking time",
    h("small", "muted", `Late on ${formatNumber(late)} of ${formatCount(ticks, "tick")}`),
    statTiles([
      ["Mean", formatDuration(thinking_mean_ms)],
      ["99% within", formatDuration(thinking_p99_ms)],
      ["Longest", formatDuration(thinking_max_ms)],
    ]),
  );
}

/** @param {Bot} bot */
function lossList({ player, losses }) {
  // A game has the name as it was spelt at the time, so the seat is found by number.
  const ownResult = (/** @type {StoredGame} */ game) =>
    game.results[game.detail?.players?.indexOf(player) ?? -1];
  return gameList(
    losses.slice(0, LOSSES_SHOWN),
    (game) => {
      const own = ownResult(game);
      if (!own) return describeResult(game.results);
      const fate = own.death ? describeDeath(own.death, game.results) : "outscored";
      return `${formatOrdinal(own.rank)}: ${own.fault ?? fate}`;
    },
    (game) => {
      const tick = ownResult(game)?.death?.tick;
      return tick === undefined ? "" : `?tick=${Math.max(0, tick - TICKS_BEFORE_DEATH)}`;
    },
  );
}
