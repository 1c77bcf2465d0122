/**
 * A division's bracket, table and podium.
 *
 * @import {Division, Round, Standing} from "./view.js"
 */

import { classes, h } from "../dom.js";
import { icon } from "../icons.js";
import { mascot } from "../pit/portraits.js";
import { table } from "../parts.js";
import { tag } from "../tags.js";
import { figure, list } from "../words.js";
import { heatCard } from "./heat.js";

/**
 * A column for each round. A knockout is seeded afresh each round, so no line joins two heats.
 * @param {Division} division
 */
export function bracket(division) {
  const drawn = division.rounds.map((round) => column(round.title, heats(division, round)));
  const done = division.rounds.at(-1)?.number ?? 0;
  const toCome = division.rounds_to_come.map((sizes, index) => {
    const number = done + index + 1;
    const seats = (/** @type {number} */ length) => Array.from({ length }, () => h("li"));
    const blanks = sizes.map((size) => h("article", "heat blank", h("ol", {}, seats(size))));
    return column(number === division.rounds_expected ? "Final" : `Round ${number}`, blanks);
  });
  return h("div", "bracket", drawn, toCome);
}

/**
 * @param {Division} division
 * @param {Round} round
 */
export function heats(division, round) {
  const cards = round.heats.map((heat) =>
    heatCard({ division, round, heat }, `Heat ${heat.number}`),
  );
  return round.byes.length > 0 ? [...cards, h("p", "muted", `Bye: ${list(round.byes)}`)] : cards;
}

/**
 * @param {Division} division
 * @param {number} most
 */
export function standings({ standings, format }, most = Infinity) {
  const who = (/** @type {Standing} */ { name, members, status, tie_break }) => [
    h("b", {}, h("bdi", {}, name)),
    " ",
    tag(status),
    " ",
    tag(tie_break),
    members.length > 0 && h("small", {}, members.join(", ")),
  ];
  const points = format === "knockout" ? "Last heat" : "Points";
  return table(standings.slice(0, most), [
    ["#", "rank", ({ rank, games }) => (games > 0 ? rank : "–")],
    ["Entrant", "", who],
    [
      points,
      "number",
      ({ points }) => h("b", {}, figure(points, format === "round-robin" ? 1 : 0)),
    ],
    ["Apple margin", "number minor", ({ margin }) => figure(margin, 1)],
    ["Games", "number minor", ({ games }) => games],
    ["Wins", "number", ({ wins }) => wins],
  ]);
}

/** @param {Division} division */
export function podium({ podium }) {
  const steps = [1, 2, 3].map((rank) => {
    const standing = podium.filter((entrant) => entrant.rank === rank);
    const people = standing.map(({ name, members, tie_break }) =>
      h(
        "div",
        "medallist",
        h("bdi", "name", name),
        members.length > 0 && h("small", "muted", members.join(", ")),
        tie_break === "draw" && tag(tie_break),
      ),
    );
    return h(
      "li",
      classes(`step-${rank}`, standing.length === 0 && "vacant"),
      rank === 1 && icon("crown"),
      people,
      mascot([4, 6, 2][rank - 1] ?? 1),
      h("span", "plinth", rank),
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
