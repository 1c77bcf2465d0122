/** @import {Ladder, Standing} from "../ladder/view.js" */

import { api, poll } from "../api.js";
import { classes, h, setTitle, show } from "../dom.js";
import { icon } from "../icons.js";
import { warnings, workerPart } from "../ladder/upkeep.js";
import { REACH, ratings } from "../ladder/view.js";
import { figures, part, table } from "../parts.js";
import { gameList } from "../server.js";
import { clock, figure, sentence } from "../words.js";

/** @param {HTMLElement} main */
export default function ladderPage(main) {
  const asked = Number(new URLSearchParams(location.search).get("season")) || undefined;
  /** @type {Standing[] | undefined} */
  let past;
  return poll(2000, async () => {
    /** @type {Ladder} */
    const ladder = await api("/ladder");
    const season = asked ?? ladder.season;
    setTitle(ladder.name);
    if (season !== ladder.season) {
      past ??= await standingsOf(season);
      return show(main, heading(ladder, season), ratingsPart(past, season));
    }
    const { games } = await api(
      `/games?${new URLSearchParams({ contest: ladder.name, limit: "5" })}`,
    );
    show(
      main,
      heading(ladder, season),
      warnings(ladder),
      figures([
        ["Games", figure(ladder.games)],
        ["An hour", figure(ladder.rate)],
        ["Bots", ladder.standings.filter(({ status }) => status === "active").length],
        ["In play", ladder.running.length],
      ]),
      ratingsPart(ladder.standings),
      benchPart(ladder),
      workerPart(ladder),
      games.length > 0 && part("Latest games", null, gameList(games)),
    );
  });
}

/** @param {number} season */
async function standingsOf(season) {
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
function heading({ name, seasons }, season) {
  const links = seasons.map(({ number }) =>
    h(
      "a",
      { class: classes("button small", number === season && "primary"), href: `?season=${number}` },
      `Season ${number}`,
    ),
  );
  return h(
    "header",
    "heading",
    h("div", {}, h("p", "eyebrow", `Ladder · season ${season}`), h("h1", {}, name)),
    h(
      "p",
      "actions",
      links.length > 1 && links,
      h("a", { class: "button minor", href: "/screen" }, icon("screen"), "Big screen"),
    ),
  );
}

/**
 * @param {Standing[]} standings
 * @param {number} [season]
 */
function ratingsPart(standings, season) {
  const method = `Ranked by the low end of the range: the rating less ${REACH} times its uncertainty.`;
  return part("Ratings", h("small", "muted", method), ratings(standings, season));
}

/** @param {Ladder} ladder */
function benchPart({ benched }) {
  if (benched.length === 0) return null;
  return part(
    "On the bench",
    null,
    table(benched, [
      ["Bot", "", ({ name }) => h("b", {}, h("bdi", {}, name))],
      ["Why", "", ({ reason }) => sentence(reason)],
      ["Next try", "number", ({ retry_in }) => clock(1000 * retry_in)],
    ]),
  );
}
