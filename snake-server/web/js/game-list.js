/**
 * The list of finished games, and the tile for a running one.
 *
 * @import {RunningGame, StoredGame} from "./api-types.js"
 */

import { classes, h } from "./dom.js";
import { describeResult, formatCount, formatList, formatTimeAgo } from "./format.js";
import { icon } from "./icons.js";
import { contestOrPitName, pitName } from "./pit-names.js";
import { snakeHeadImage } from "./pit/snake-images.js";

const SNAKES_SHOWN = 4;

/**
 * @param {StoredGame[]} games
 * @param {(game: StoredGame) => string} headline
 * @param {(game: StoredGame) => string} query Returns the query string for a game's link.
 */
export function gameList(
  games,
  headline = ({ results }) => describeResult(results),
  query = () => "",
) {
  const rows = games.map((game) => {
    const best = game.results
      .slice()
      .sort((a, b) => a.rank - b.rank)
      .slice(0, SNAKES_SHOWN);
    const snakes = best.map(({ id, name, rank, score }) =>
      h(
        "span",
        classes(rank === 1 && "first"),
        snakeHeadImage(id),
        h("bdi", "name", name),
        h("b", {}, score),
      ),
    );
    const atFault = game.results.filter(({ fault }) => fault).map(({ name }) => name);
    const details = [
      `Game ${game.game}`,
      contestOrPitName(game),
      formatTimeAgo(new Date(game.stored_ms)),
    ];
    return h(
      "a",
      { href: `/games/${game.game}${query(game)}` },
      h(
        "span",
        "game-summary",
        h("b", "name", game.void && [h("span", "tag bad", "void"), " "], headline(game)),
        h("small", "name muted", details.join(" · ")),
        atFault.length > 0 && h("small", "name error-text", `Fault: ${formatList(atFault)}`),
      ),
      h("span", "snakes", snakes),
      icon("play"),
    );
  });
  return h("div", "game-list", rows);
}

/** @param {RunningGame} running */
export function runningGameTile({ game, pit, snakes, spectators }) {
  const hiddenSnakes = snakes.length - SNAKES_SHOWN;
  const items = snakes
    .slice(0, SNAKES_SHOWN)
    .map(({ id, name }) => h("li", {}, snakeHeadImage(id), h("bdi", "name", name)));
  const notes = [
    `Game ${game}`,
    hiddenSnakes > 0 && formatCount(hiddenSnakes, "more snake"),
    spectators > 0 && `${spectators} watching`,
  ];
  return h(
    "a",
    { class: "panel", href: `/games/${game}` },
    h("div", "title-row", h("h3", "name", pitName(pit)), h("span", "tag live", "Live")),
    h("ul", "snake-list", items),
    h("small", "muted", notes.filter(Boolean).join(" · ")),
  );
}
