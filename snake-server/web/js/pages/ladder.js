/**
 * A ladder's page: one season's ratings, and what the ladder is doing now.
 *
 * @import {Ladder, Standing} from "../ladder/api-types.js"
 */

import { api, poll } from "../api.js";
import { pageSection, statTiles, table } from "../components.js";
import { classes, h, render, setTitle } from "../dom.js";
import { formatClock, formatNumber, formatSentence } from "../format.js";
import { gameList } from "../game-list.js";
import { icon } from "../icons.js";
import { RANKING_METHOD, ratingsTable } from "../ladder/ratings-table.js";
import { rulesSection, seasonDates } from "../ladder/seasons.js";
import { ladderWarnings, workersSection } from "../ladder/status.js";

/** @param {HTMLElement} main */
export default function ladderPage(main) {
  const requestedSeason = Number(new URLSearchParams(location.search).get("season")) || undefined;
  /** @type {Standing[] | undefined} */
  let pastStandings;
  return poll(2000, async () => {
    /** @type {Ladder} */
    const ladder = await api("/ladder");
    const season = requestedSeason ?? ladder.season;
    setTitle(ladder.name);
    if (season !== ladder.season) {
      pastStandings ??= await fetchStandings(season);
      return render(
        main,
        pageHeader(ladder, season),
        ratingsSection(pastStandings, season),
        rulesSection(ladder.seasons, season),
        h("p", {}, gamesLink(ladder, season)),
      );
    }
    const { games } = await api(
      `/games?${new URLSearchParams({ contest: ladder.name, limit: "5" })}`,
    );
    render(
      main,
      pageHeader(ladder, season),
      ladderWarnings(ladder),
      statTiles([
        ["Games", formatNumber(ladder.games)],
        ["An hour", formatNumber(ladder.rate)],
        ["Bots", ladder.standings.filter(({ status }) => status === "active").length],
        ["In play", ladder.running.length],
      ]),
      ratingsSection(ladder.standings),
      suspendedSection(ladder),
      workersSection(ladder),
      games.length > 0 && pageSection("Latest games", gamesLink(ladder, season), gameList(games)),
      rulesSection(ladder.seasons, season),
    );
  });
}

/**
 * @param {Ladder} ladder
 * @param {number} season
 */
function gamesLink({ name }, season) {
  const query = new URLSearchParams({ contest: name, season: String(season) });
  return h("a", { href: `/games?${query}` }, "All of this season's games");
}

/** @param {number} season */
async function fetchStandings(season) {
  /** @type {Standing[]} */
  const all = [];
  for (let offset = 0; offset !== null; ) {
    const page = await api(`/standings?season=${season}&limit=200&offset=${offset}`);
    all.push(...page.standings);
    offset = page.next;
  }
  return all;
}

/**
 * @param {Ladder} ladder
 * @param {number} season
 */
function pageHeader({ name, seasons }, season) {
  const links = seasons.map(({ number }) =>
    h(
      "a",
      {
        class: classes("button small", number === season && "primary"),
        href: `?season=${number}`,
        title: seasonDates(seasons, number),
      },
      `Season ${number}`,
    ),
  );
  return h(
    "header",
    "title-row",
    h(
      "div",
      {},
      h("p", "overline", `Ladder · season ${season}`),
      h("h1", {}, name),
      h("p", "muted season-dates", formatSentence(seasonDates(seasons, season))),
    ),
    h(
      "p",
      "actions",
      links.length > 1 && links,
      h("a", { class: "button optional", href: "/screen" }, icon("fullscreen"), "Big screen"),
    ),
  );
}

/**
 * @param {Standing[]} standings
 * @param {number} [season]
 */
function ratingsSection(standings, season) {
  return pageSection(
    "Ratings",
    null,
    ratingsTable(standings, season),
    h("small", "muted", RANKING_METHOD),
  );
}

/** @param {Ladder} ladder */
function suspendedSection({ benched }) {
  if (benched.length === 0) return null;
  return pageSection(
    "On the bench",
    null,
    table(benched, [
      ["Bot", "", ({ name }) => h("b", {}, h("bdi", {}, name))],
      ["Why", "", ({ reason }) => formatSentence(reason)],
      ["Next try", "number", ({ retry_in }) => formatClock(1000 * retry_in)],
    ]),
  );
}
