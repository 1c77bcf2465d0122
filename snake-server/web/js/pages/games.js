/** @import {Server, StoredGame} from "../server.js" */

import { api, poll } from "../api.js";
import { classes, h, setTitle, show } from "../dom.js";
import { gameList } from "../server.js";

/**
 * @param {HTMLElement} main
 * @param {Server} server
 */
export default function gamesPage(main, { contest }) {
  const asked = new URLSearchParams(location.search);
  const [only, before] = [asked.get("contest"), asked.get("before")];
  /** @type {Record<string, string>} */
  const filter = only === null ? {} : { contest: only };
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
    link("All", {}, only === null),
    link(contest.name, { contest: contest.name }, only === contest.name),
  ];
  setTitle("Games");

  return poll(3000, async () => {
    const query = new URLSearchParams({ ...filter, ...(before && { before }), limit: "30" });
    /** @type {{games: StoredGame[], next: number | null}} */
    const { games, next } = await api(`/games?${query}`);
    show(
      main,
      h("header", "heading", h("h1", {}, "Games"), h("p", "actions", filters)),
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
