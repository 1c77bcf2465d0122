/**
 * What the big screen shows of a fest.
 *
 * @import {Programme} from "../pages/screen.js"
 * @import {Join} from "../server.js"
 * @import {Division, Fest, Fixture} from "./view.js"
 */

import { h } from "../dom.js";
import { invitation } from "../server.js";
import { list } from "../words.js";
import { podium, standings } from "./division.js";
import { heatCard } from "./heat.js";
import { divisionName, fixtures, gameName, heatName } from "./view.js";

/** How long each division has the screen, when there are two. */
const TURN_MS = 10_000;
const TABLE_ROWS = 8;

/** The division that last had a heat on, and when. */
let latest = { index: 0, at: 0 };

/**
 * @param {Fest} fest
 * @param {Join} join
 * @returns {Programme}
 */
export function festProgramme(fest, join) {
  const open = fixtures(fest);
  const live = open.flatMap((fixture) => {
    const title = [heatName(fixture), gameName(fixture)].filter(Boolean).join(" · ");
    return fixture.heat.live === null ? [] : { game: fixture.heat.live, title };
  });
  const waiting = open.filter(({ heat }) => heat.state !== "playing");
  const next = waiting.find(({ division }) => division === open[0]?.division) ?? waiting[0];
  const aside =
    next && h("div", "panel", h("p", "eyebrow", "Up next"), h("p", "next", names(next)));
  return { live, aside, paused: fest.paused, interval: interval(fest, open, join) };
}

/**
 * @param {Fest} fest
 * @param {Fixture[]} open
 * @param {Join} join
 */
function interval({ name, divisions }, open, join) {
  // A division keeps the screen while it has a heat on, and for one turn after.
  const busy = open.find(({ heat }) => heat.state !== "drawn")?.division;
  if (busy) latest = { index: divisions.indexOf(busy), at: performance.now() };
  const turns = Math.floor((performance.now() - latest.at) / TURN_MS);
  const division = divisions[(latest.index + turns) % divisions.length];
  if (!division) return h("h1", {}, name);
  const heading = h(
    "header",
    "heading",
    h("h1", {}, name),
    divisions.length > 1 && h("h2", "muted", divisionName(division)),
  );
  if (division.over) return [heading, podium(division)];
  const [first, second] = open.filter((fixture) => fixture.division === division);
  const upNext = h(
    "div",
    "part",
    h("h2", {}, first?.heat.state === "playing" ? "Now" : "Up next"),
    first && heatCard(first, heatName(first)),
    second && h("p", "muted", `Then ${names(second)}`),
  );
  return [heading, h("div", "halves", upNext, soFar(division) ?? invitation(join))];
}

/** A table, or in a knockout the heat that ended last. @param {Division} division */
function soFar(division) {
  const newest = (/** @type {Fixture} */ { heat }) =>
    Math.max(0, ...heat.games.map(({ id }) => id));
  const [last] = division.rounds
    .flatMap((round) => round.heats.map((heat) => ({ division, round, heat })))
    .filter(({ heat }) => heat.state === "over")
    .sort((a, b) => newest(b) - newest(a));
  if (!last) return null;
  return division.format === "knockout"
    ? h("div", "part", h("h2", {}, "Result"), heatCard(last, heatName(last)))
    : h("div", "part", h("h2", {}, "Standings"), standings(division, TABLE_ROWS));
}

/** @param {Fixture} fixture */
function names({ heat }) {
  return list(heat.entrants.map(({ name }) => name));
}
