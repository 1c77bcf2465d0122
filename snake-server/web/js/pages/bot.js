/**
 * One bot's season on the ladder.
 *
 * @import {Bot} from "../ladder/view.js"
 * @import {Server, StoredGame} from "../server.js"
 */

import { api, poll } from "../api.js";
import { h, setTitle, show } from "../dom.js";
import { balance, bars, ratingPlot } from "../ladder/charts.js";
import { botLink, ratingOf, ratings } from "../ladder/view.js";
import { figures, part, table } from "../parts.js";
import { gameList } from "../server.js";
import { tag } from "../tags.js";
import { count, describeDeath, duration, figure, ordinal, percent } from "../words.js";

/** @type {Record<string, string>} */
const CAUSES = {
  wall: "Hit the wall",
  self: "Ran into itself",
  body: "Ran into a rival",
  head_on: "Head-on",
  starved: "Starved",
};
/** A loss opens this many ticks before the death, to show how it came about. */
const LEAD_UP = 10;
const LOSSES_SHOWN = 10;

/**
 * @param {HTMLElement} main
 * @param {Server} server
 * @param {number} player
 */
export default function botPage(main, { contest }, player) {
  return poll(5000, async () => {
    /** @type {Bot} */
    const bot = await api(`/ladder/${player}${location.search}`);
    const back = h(
      "a",
      { href: `/ladder?season=${bot.season}` },
      `${contest?.name} · season ${bot.season}`,
    );
    setTitle(bot.name);
    show(
      main,
      h(
        "header",
        {},
        h("p", "eyebrow", back),
        h(
          "h1",
          {},
          h("bdi", {}, bot.name),
          " ",
          h("bdi", "muted", bot.version),
          " ",
          tag(bot.status),
        ),
      ),
      figures([
        ["Rank", ordinal(bot.rank)],
        ["Rating", ratingOf(bot)],
        ["Games", figure(bot.games)],
        ["Wins", percent(bot.wins, bot.games)],
      ]),
      bot.games === 0 ? h("p", "empty", "It has not played yet.") : record(bot),
      bot.versions.length > 0 && part("Other versions", null, ratings(bot.versions, bot.season)),
    );
  });
}

/** @param {Bot} bot */
function record(bot) {
  return [
    part("Rating", h("small", "muted", "The band is its uncertainty."), ratingPlot(bot.history)),
    h("div", "columns", headToHead(bot), h("div", "stack", fates(bot), thinking(bot))),
    part("Latest losses", null, bot.losses.length > 0 ? losses(bot) : h("p", "empty", "None yet.")),
  ];
}

/** @param {Bot} bot */
function headToHead({ head_to_head, season }) {
  return part(
    "Head to head",
    null,
    table(head_to_head, [
      ["Rival", "", (rival) => botLink(rival, season)],
      ["", "wide minor", balance],
      ["Above", "number", ({ above }) => figure(above)],
      ["Level", "number", ({ level }) => figure(level)],
      ["Below", "number", ({ below }) => figure(below)],
    ]),
  );
}

/** @param {Bot} bot */
function fates({ deaths, survived, faults }) {
  const causes = Object.entries(deaths).sort(([, a], [, b]) => b - a);
  const shares = causes.map(
    ([cause, games]) => /** @type {[string, number]} */ ([CAUSES[cause] ?? cause, games]),
  );
  const crashes =
    faults > 0 && h("small", "wrong", `Crashed, hung or left in ${count(faults, "game")}`);
  return part("How its games end", crashes, bars([["Survived", survived, true], ...shares]));
}

/** @param {Bot} bot */
function thinking({ thinking_mean_ms, thinking_p99_ms, thinking_max_ms, late, ticks }) {
  return part(
    "Thinking time",
    h("small", "muted", `Late on ${figure(late)} of ${count(ticks, "tick")}`),
    figures([
      ["Mean", duration(thinking_mean_ms)],
      ["99% within", duration(thinking_p99_ms)],
      ["Longest", duration(thinking_max_ms)],
    ]),
  );
}

/** @param {Bot} bot */
function losses({ name, losses }) {
  const own = (/** @type {StoredGame} */ game) => game.results.find((seat) => seat.name === name);
  return gameList(
    losses.slice(0, LOSSES_SHOWN),
    (game) => {
      const { rank = 0, death } = own(game) ?? {};
      return `${ordinal(rank)}: ${death ? describeDeath(death, game.results) : "outscored"}`;
    },
    (game) => {
      const tick = own(game)?.death?.tick;
      return tick === undefined ? "" : `?tick=${Math.max(0, tick - LEAD_UP)}`;
    },
  );
}
