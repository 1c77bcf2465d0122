/**
 * A fest's page: its current heats, and each division's results.
 *
 * @import {Division, Fest} from "../fest/api-types.js"
 */

import { api, poll } from "../api.js";
import { pageSection } from "../components.js";
import { h, render, setTitle } from "../dom.js";
import { bracket, heatCards, podium, standingsTable } from "../fest/division-results.js";
import { heatCard } from "../fest/heat-card.js";
import { divisionName, heatName } from "../fest/names.js";
import { unfinishedHeats } from "../fest/unfinished-heats.js";
import { formatCount, formatSentence } from "../format.js";
import { icon } from "../icons.js";

const NEXT_SHOWN = 4;

/** @param {HTMLElement} main */
export default function festPage(main) {
  return poll(1000, async () => {
    /** @type {Fest} */
    const fest = await api("/fest");
    setTitle(fest.name);
    render(
      main,
      pageHeader(fest),
      pauseWarning(fest),
      nowAndNext(fest),
      fest.divisions.map(divisionSection),
    );
  });
}

/** @param {Fest} fest */
function pageHeader({ name, over, games, rehearsal }) {
  const state = [rehearsal ? "Rehearsal" : "Fest", formatCount(games, "game"), over && "finished"];
  return h(
    "header",
    "title-row",
    h("div", {}, h("p", "overline", state.filter(Boolean).join(" · ")), h("h1", {}, name)),
    h("a", { class: "button optional", href: "/screen" }, icon("fullscreen"), "Big screen"),
  );
}

/** @param {Fest} fest */
function pauseWarning({ paused }) {
  return paused !== null && h("p", "warning", h("b", {}, "Paused. "), formatSentence(paused));
}

/** @param {Fest} fest */
function nowAndNext(fest) {
  const cards = unfinishedHeats(fest)
    .slice(0, NEXT_SHOWN)
    .map((heatRef) => {
      const division = heatRef.division.division === "human" ? "People" : "Bots";
      const prefix = fest.divisions.length > 1 ? `${division} · ` : "";
      return heatCard(heatRef, prefix + heatName(heatRef));
    });
  return cards.length > 0 && pageSection("Now and next", null, h("div", "tiles", cards));
}

/** @param {Division} division */
function divisionSection(division) {
  const { format, games_in_heat, rounds, over } = division;
  const formatLabel = h(
    "p",
    "overline",
    `${format} · ${formatCount(games_in_heat, "game")} a heat`,
  );
  const roundSections = rounds
    .slice()
    .reverse()
    .map((round, index) => {
      const cards = h("div", "tiles", heatCards(division, round));
      if (index === 0) return h("div", "page-section", h("h3", {}, round.title), cards);
      return h("details", { "data-key": round.number }, h("summary", {}, round.title), cards);
    });
  const body =
    format === "knockout"
      ? [bracket(division), h("details", {}, h("summary", {}, "Table"), standingsTable(division))]
      : [standingsTable(division), ...roundSections];
  return pageSection(divisionName(division), formatLabel, over && podium(division), body);
}
