/**
 * The list of finished games, a page at a time.
 *
 * @import {ServerInfo, StoredGame} from "../api-types.js"
 * @import {Filter} from "../game-filters.js"
 *
 * @typedef {{games: StoredGame[], next: number | null, damaged: string[]}} Found
 */

import { api, poll } from "../api.js";
import { h, render, setTitle } from "../dom.js";
import { filterForm, filterOf, gamesUrl } from "../game-filters.js";
import { gameList } from "../game-list.js";
import { openFilesButton } from "../replay/open-files.js";

const PAGE_SIZE = 30;

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function gamesPage(main, { contest }) {
  const params = new URLSearchParams(location.search);
  const filter = filterOf(params);
  const before = params.get("before");
  const isSearch = Object.keys(filter).some((field) => field !== "contest");
  const form = h("div");
  const list = h("div", "page-section");
  const titleRow = h(
    "div",
    "title-row",
    h("h1", {}, "Games"),
    openFilesButton("Open a replay file…"),
  );
  setTitle("Games");
  main.replaceChildren(h("header", "page-section", titleRow, form), list);

  void poll(1000, async () => {
    const { contests } = await api("/contests");
    /** @type {{name: string}[]} */
    const standings = contest ? (await api("/standings?limit=200")).standings : [];
    const names = [...new Set(standings.map(({ name }) => name))];
    form.replaceChildren(filterForm(filter, contests, names));
    return false;
  });

  /**
   * @param {Found} found
   * @param {boolean} isDone
   */
  const show = ({ games, next, damaged }, isDone) => {
    const link = (/** @type {string} */ label, /** @type {Filter} */ query) =>
      h("a", { class: "button small", href: gamesUrl(query), "data-key": label }, label);
    const none = isSearch ? "No game matches." : "No game has finished yet.";
    render(
      list,
      damaged.length > 0 &&
        h("p", "empty", `The database is damaged. Left out: ${damaged.join(", ")}.`),
      games.length > 0 && gameList(games),
      !isDone && h("p", "empty", "Searching older games…"),
      isDone && games.length === 0 && h("p", "empty", none),
      h(
        "p",
        { class: "actions", "data-key": "pages" },
        before && link("Newest", filter),
        isDone && next !== null && link("Older", { ...filter, before: String(next) }),
      ),
    );
  };
  return poll(3000, async () => {
    await findGames(filter, before, show);
    // A search can read every stored game, so it is not repeated.
    return !isSearch;
  });
}

/**
 * Fills a page. The server looks at a limited number of games for each request, so this may take
 * several.
 * @param {Filter} filter
 * @param {string | number | null} before
 * @param {(found: Found, isDone: boolean) => void} show Called after each request.
 */
async function findGames(filter, before, show) {
  /** @type {Found} */
  const found = { games: [], next: null, damaged: [] };
  for (let isDone = false; !isDone; before = found.next) {
    const query = new URLSearchParams(filter);
    query.set("limit", String(PAGE_SIZE));
    if (before) query.set("before", String(before));
    /** @type {Found} */
    const page = await api(`/games?${query}`);
    found.games.push(...page.games);
    found.damaged.push(...page.damaged);
    found.next = page.next;
    isDone = page.next === null || found.games.length >= PAGE_SIZE;
    show(found, isDone);
  }
}
