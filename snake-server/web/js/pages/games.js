/**
 * The list of finished games, a page at a time.
 *
 * @import {ServerInfo, StoredGame} from "../api-types.js"
 */

import { api, poll } from "../api.js";
import { classes, h, render, setTitle } from "../dom.js";
import { gameList } from "../game-list.js";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function gamesPage(main, { contest }) {
  const params = new URLSearchParams(location.search);
  const contestFilter = params.get("contest");
  const before = params.get("before");
  /** @type {Record<string, string>} */
  const filter = contestFilter === null ? {} : { contest: contestFilter };
  const link = (
    /** @type {string} */ label,
    /** @type {Record<string, string>} */ query,
    current = false,
  ) =>
    h(
      "a",
      {
        class: classes("button small", current && "primary"),
        href: `/games?${new URLSearchParams(query)}`,
      },
      label,
    );
  const filters = contest && [
    link("All", {}, contestFilter === null),
    link(contest.name, { contest: contest.name }, contestFilter === contest.name),
  ];
  setTitle("Games");

  return poll(3000, async () => {
    const query = new URLSearchParams({ ...filter, ...(before && { before }), limit: "30" });
    /** @type {{games: StoredGame[], next: number | null, damaged: string[]}} */
    const { games, next, damaged } = await api(`/games?${query}`);
    render(
      main,
      h("header", "title-row", h("h1", {}, "Games"), h("p", "actions", filters)),
      damaged.length > 0 &&
        h("p", "empty", `The database is damaged. Left out: ${damaged.join(", ")}.`),
      games.length > 0 ? gameList(games) : h("p", "empty", "No game has finished yet."),
      h(
        "p",
        "actions",
        before && link("Newest", filter),
        next !== null && link("Older", { ...filter, before: String(next) }),
      ),
    );
  });
}
