/**
 * The form that filters the list of games. Its fields are the parameters of /api/games.
 *
 * @import {Season} from "./ladder/api-types.js"
 *
 * @typedef {{name: string, seasons: Season[]}} Contest
 * @typedef {Record<string, string>} Filter Only the fields that are set.
 */

import { h, render } from "./dom.js";
import { seasonDates } from "./ladder/seasons.js";

const FIELDS = ["contest", "season", "name", "result"];

/**
 * @param {Iterable<[string, unknown]>} fields
 * @returns {Filter}
 */
export function filterOf(fields) {
  const trimmed = [...fields].map(([key, value]) => [key, String(value).trim()]);
  return Object.fromEntries(trimmed.filter(([key = "", value]) => FIELDS.includes(key) && value));
}

/** @param {Filter} filter */
export function gamesUrl(filter) {
  return `/games?${new URLSearchParams(filter)}`;
}

/**
 * @param {Filter} filter
 * @param {Contest[]} contests
 * @param {string[]} names The names to suggest.
 */
export function filterForm(filter, contests, names) {
  const select = (/** @type {string} */ name, /** @type {string[][]} */ options) =>
    h(
      "select",
      { name },
      options.map(([value, text]) =>
        h("option", { value, selected: value === filter[name] }, text),
      ),
    );
  const field = (/** @type {string} */ label, /** @type {HTMLElement} */ control) =>
    h("label", {}, h("span", "overline", label), control);

  const contest = select("contest", [
    ["", "All games"],
    ...contests.map(({ name }) => [name, name]),
  ]);
  const seasonField = h("div", "contents");
  const showSeasons = () => {
    const seasons = contests.find(({ name }) => name === contest.value)?.seasons ?? [];
    const options = seasons.map(({ number }) => [
      `${number}`,
      `${number}: ${seasonDates(seasons, number)}`,
    ]);
    render(seasonField);
    render(
      seasonField,
      seasons.length > 0 && field("Season", select("season", [["", "All"], ...options])),
    );
  };
  contest.addEventListener("change", showSeasons);
  showSeasons();

  const name = h("input", { name: "name", value: filter.name, list: "names", autocomplete: "off" });
  const result = select("result", [
    ["", "Any"],
    ["won", "Won"],
    ["lost", "Lost"],
    ["tied", "Tied for first"],
    ["fault", "Had a fault"],
  ]);
  // Every game has a winner or a loser, so these two need a name.
  const requireName = () => (name.required = ["won", "lost"].includes(result.value));
  result.addEventListener("change", requireName);
  requireName();

  const form = h(
    "form",
    "game-filters",
    contests.length > 0 && field("Contest", contest),
    seasonField,
    field("Bot or player", name),
    h(
      "datalist",
      { id: "names" },
      names.map((value) => h("option", { value })),
    ),
    field("Result", result),
    h("button", "button primary", "Find"),
    Object.keys(filter).length > 0 && h("a", { class: "button", href: "/games" }, "Clear"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(gamesUrl(filterOf(new FormData(form))));
  });
  return form;
}
