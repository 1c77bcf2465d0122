/** @import {Division, Fest} from "../fest/view.js" */

import { api, poll } from "../api.js";
import { h, setTitle, show } from "../dom.js";
import { bracket, heats, podium, standings } from "../fest/division.js";
import { heatCard } from "../fest/heat.js";
import { divisionName, fixtures, heatName } from "../fest/view.js";
import { icon } from "../icons.js";
import { part } from "../parts.js";
import { count, sentence } from "../words.js";

const NEXT_SHOWN = 4;

/** @param {HTMLElement} main */
export default function festPage(main) {
  return poll(1000, async () => {
    /** @type {Fest} */
    const fest = await api("/fest");
    setTitle(fest.name);
    show(main, heading(fest), notices(fest), nowAndNext(fest), fest.divisions.map(divisionPart));
  });
}

/** @param {Fest} fest */
function heading({ name, over, games, rehearsal }) {
  const state = [rehearsal ? "Rehearsal" : "Fest", count(games, "game"), over && "finished"];
  return h(
    "header",
    "heading",
    h("div", {}, h("p", "eyebrow", state.filter(Boolean).join(" · ")), h("h1", {}, name)),
    h("a", { class: "button minor", href: "/screen" }, icon("screen"), "Big screen"),
  );
}

/** @param {Fest} fest */
function notices({ paused }) {
  return paused !== null && h("p", "warning", h("b", {}, "Paused. "), sentence(paused));
}

/** @param {Fest} fest */
function nowAndNext(fest) {
  const cards = fixtures(fest)
    .slice(0, NEXT_SHOWN)
    .map((fixture) => {
      const division =
        fest.divisions.length > 1
          ? `${fixture.division.division === "human" ? "People" : "Bots"} · `
          : "";
      return heatCard(fixture, division + heatName(fixture));
    });
  return cards.length > 0 && part("Now and next", null, h("div", "tiles", cards));
}

/** @param {Division} division */
function divisionPart(division) {
  const { format, games_in_heat, rounds, over } = division;
  const shape = h("p", "eyebrow", `${format} · ${count(games_in_heat, "game")} a heat`);
  const earlier = rounds.toReversed().map((round, index) => {
    const cards = h("div", "tiles", heats(division, round));
    if (index === 0) return h("div", "part", h("h3", {}, round.title), cards);
    return h("details", {}, h("summary", {}, round.title), cards);
  });
  const body =
    format === "knockout"
      ? [bracket(division), h("details", {}, h("summary", {}, "Table"), standings(division))]
      : [standings(division), ...earlier];
  return part(divisionName(division), shape, over && podium(division), body);
}
