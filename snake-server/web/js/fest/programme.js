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
  const next = open.find(({ heat }) => heat.state !== "playing");
  const names = next && list(next.heat.entrants.map(({ name }) => name));
  const aside = next && h("div", "panel", h("p", "eyebrow", "Up next"), h("p", "next", names));
  return { live, aside, paused: fest.paused, interval: interval(fest, open, join) };
}

/**
 * @param {Fest} fest
 * @param {Fixture[]} open
 * @param {Join} join
 */
function interval({ name, divisions, games }, open, join) {
  // A heat that has been called needs its players to see it now.
  const called = open.find(({ heat }) => heat.state !== "drawn")?.division;
  const division = called ?? divisions[Math.floor(Date.now() / TURN_MS) % divisions.length];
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
    second && h("p", "muted", `Then ${list(second.heat.entrants.map(({ name }) => name))}`),
  );
  return [
    heading,
    h("div", "halves", upNext, games === 0 && join.open ? invitation(join) : soFar(division)),
  ];
}

/** @param {Division} division */
function soFar(division) {
  return h("div", "part", h("h2", {}, "Standings"), standings(division, TABLE_ROWS));
}
