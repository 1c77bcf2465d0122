/**
 * What the API tells of the server and its games, and the parts that show it.
 *
 * @import {Outcome, Seated} from "./protocol.js"
 * @typedef {{web: string, game: string, open: boolean}} Join
 * @typedef {{contest: {kind: "fest" | "ladder", name: string} | null, join: Join}} Server
 * @typedef {{game: number, pit: string, tick: number, snakes: Seated[], spectators: number}} Running
 * @typedef {{pit: string, players: string[], seats: number}} Waiting
 * @typedef {{games: Running[], running: number, waiting: Waiting[]}} Pits
 *
 * @typedef {object} Filing
 * @property {number} stored_ms
 * @property {string | null} contest
 * @property {string | null} pit
 * @property {boolean} void
 * @property {boolean} has_replay
 *
 * @typedef {Outcome & Filing} StoredGame
 */

import { classes, h } from "./dom.js";
import { icon } from "./icons.js";
import { portrait } from "./pit/portraits.js";
import { ago, count, verdict } from "./words.js";

export const EXHIBITION = "exhibition";
const SNAKES_SHOWN = 4;

/** @param {string} pit */
export function pitName(pit) {
  return pit === EXHIBITION ? "House bots" : pit === "main" ? "Main pit" : pit;
}

/** @param {StoredGame} game */
export function venue({ contest, pit }) {
  return contest ?? pitName(pit ?? "main");
}

/**
 * @param {StoredGame[]} games
 * @param {(game: StoredGame) => string} headline
 * @param {(game: StoredGame) => string} query Added to each link.
 */
export function gameList(games, headline = ({ results }) => verdict(results), query = () => "") {
  const rows = games.map((game) => {
    const best = game.results.toSorted((a, b) => a.rank - b.rank).slice(0, SNAKES_SHOWN);
    const snakes = best.map(({ id, name, rank, score }) =>
      h(
        "span",
        classes(rank === 1 && "first"),
        portrait(id),
        h("bdi", "name", name),
        h("b", {}, score),
      ),
    );
    const about = [`Game ${game.game}`, venue(game), ago(new Date(game.stored_ms))];
    return h(
      "a",
      { href: `/games/${game.game}${query(game)}` },
      h(
        "span",
        "about",
        h("b", "name", game.void && [h("span", "tag bad", "void"), " "], headline(game)),
        h("small", "name muted", about.join(" · ")),
      ),
      h("span", "snakes", snakes),
      icon("play"),
    );
  });
  return h("div", "games", rows);
}

/** @param {Running} running */
export function pitTile({ game, pit, snakes, spectators }) {
  const rest = snakes.length - SNAKES_SHOWN;
  const lines = snakes
    .slice(0, SNAKES_SHOWN)
    .map(({ id, name }) => h("li", {}, portrait(id), h("bdi", "name", name)));
  const notes = [
    `Game ${game}`,
    rest > 0 && count(rest, "more snake"),
    spectators > 0 && `${spectators} watching`,
  ];
  return h(
    "a",
    { class: "panel", href: `/games/${game}` },
    h("div", "heading", h("h3", "name", pitName(pit)), h("span", "tag live", "Live")),
    h("ul", "roll", lines),
    h("small", "muted", notes.filter(Boolean).join(" · ")),
  );
}

/** How the room joins. @param {Join} join */
export function invitation({ web, open }) {
  return h(
    "div",
    "invitation",
    open && h("img", { class: "qr", src: "/api/qr", alt: `A QR code for ${web}` }),
    h(
      "div",
      {},
      h("p", "eyebrow", open ? "Join from any phone or laptop" : "Join on this computer"),
      h("p", "address", web.replace("http://", "")),
      !open &&
        h(
          "p",
          "muted",
          "To let the room in, join its network and start with ",
          h("code", {}, "--bind 0.0.0.0"),
          ".",
        ),
    ),
  );
}
