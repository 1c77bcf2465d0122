/**
 * A division's bracket, standings and podium.
 *
 * @import {Division, Round, Standing} from "./api-types.js"
 */

import { table } from "../components.js";
import { classes, h } from "../dom.js";
import { formatList, formatNumber } from "../format.js";
import { icon } from "../icons.js";
import { wholeSnakeImage } from "../pit/snake-images.js";
import { statusTag } from "../status-tags.js";
import { heatCard } from "./heat-card.js";

/** The seats whose skins look most like gold, silver and bronze. */
const MEDAL_SKINS = [4, 6, 2];

/**
 * One column for each round. A knockout is reseeded every round, so no line joins two heats.
 * @param {Division} division
 */
export function bracket(division) {
  const drawn = division.rounds.map((round) => column(round.title, heatCards(division, round)));
  const lastDrawn = division.rounds.slice(-1)[0]?.number ?? 0;
  const future = division.rounds_to_come.map((sizes, index) => {
    const number = lastDrawn + index + 1;
    const seats = (/** @type {number} */ length) => Array.from({ length }, () => h("li"));
    const placeholders = sizes.map((size) =>
      h("article", "heat placeholder", h("ol", {}, seats(size))),
    );
    return column(number === division.rounds_expected ? "Final" : `Round ${number}`, placeholders);
  });
  return h("div", "bracket", drawn, future);
}

/**
 * @param {Division} division
 * @param {Round} round
 */
export function heatCards(division, round) {
  const cards = round.heats.map((heat) =>
    heatCard({ division, round, heat }, `Heat ${heat.number}`),
  );
  return round.byes.length > 0
    ? [...cards, h("p", "muted", `Bye: ${formatList(round.byes)}`)]
    : cards;
}

/** @param {Division} division */
export function standingsTable({ standings, format }) {
  const entrantCell = (/** @type {Standing} */ { name, members, status, tie_break }) => [
    h("b", {}, h("bdi", {}, name)),
    " ",
    statusTag(status),
    " ",
    statusTag(tie_break),
    members.length > 0 && h("small", {}, members.join(", ")),
  ];
  const points = format === "knockout" ? "Last heat" : "Points";
  return table(standings, [
    ["#", "rank", ({ rank, games }) => (games > 0 ? rank : "–")],
    ["Entrant", "", entrantCell],
    [
      points,
      "number",
      ({ points }) => h("b", {}, formatNumber(points, format === "round-robin" ? 1 : 0)),
    ],
    ["Apple margin", "number optional", ({ margin }) => formatNumber(margin, 1)],
    ["Games", "number optional", ({ games }) => games],
    ["Wins", "number", ({ wins }) => wins],
  ]);
}

/** @param {Division} division */
export function podium({ podium }) {
  const steps = [1, 2, 3].map((rank) => {
    const atRank = podium.filter((entrant) => entrant.rank === rank);
    const medallists = atRank.map(({ name, members, tie_break }) =>
      h(
        "div",
        "medallist",
        h("bdi", "name", name),
        members.length > 0 && h("small", "muted", members.join(", ")),
        tie_break === "draw" && statusTag(tie_break),
      ),
    );
    return h(
      "li",
      classes(`step-${rank}`, atRank.length === 0 && "vacant"),
      rank === 1 && icon("crown"),
      medallists,
      wholeSnakeImage(MEDAL_SKINS[rank - 1] ?? 1),
      h("span", "podium-block", rank),
    );
  });
  return h("ol", { class: "podium", "aria-label": "Podium" }, steps);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} cards
 */
function column(title, cards) {
  return h("section", "round", h("h3", {}, title), h("div", "heats", cards));
}
