/**
 * @import {Child} from "../dom.js"
 * @import {Fixture, Game, Heat} from "./view.js"
 */

import { classes, h } from "../dom.js";
import { icon } from "../icons.js";
import { tag } from "../tags.js";
import { figure, list } from "../words.js";

/**
 * A heat's table, and links to its games.
 * @param {Fixture} fixture
 * @param {string} title
 * @param {...Child} rest
 */
export function heatCard({ heat }, title, ...rest) {
  const scored = heat.games.some((game) => !game.void);
  const over = heat.state === "over";
  const lines = heat.entrants.map(({ name, place, points, absent, advances, tie_break }) =>
    h(
      "li",
      classes(over && (advances || place === 1) && !absent ? "through" : over && "out"),
      h("bdi", "name", name),
      over && tag(tie_break),
      absent && h("span", "tag bad", "absent"),
      h("span", "points", scored && figure(points)),
    ),
  );
  const live =
    heat.live !== null && h("a", { class: "tag live", href: `/games/${heat.live}` }, "Watch");
  return h(
    "article",
    `heat ${heat.state}`,
    h("header", {}, h("span", "eyebrow", title), live || tag(heat.state)),
    h("ol", {}, lines),
    waitingFor(heat),
    heat.games.length > 0 && h("p", "replays", heat.games.map(replayLink)),
    ...rest,
  );
}

/** @param {Heat} heat */
export function waitingFor({ state, missing, forfeit_in }) {
  if (state === "drawn" || state === "over" || missing.length === 0) return null;
  const limit = forfeit_in === null ? "" : ` · ${forfeit_in} s`;
  return h("p", "waiting", `Waiting for ${list(missing)}${limit}`);
}

/** @param {Game} game */
function replayLink(game) {
  const title = game.void ? "Void" : game.winner === null ? "A tie" : `${game.winner} won`;
  const attributes = {
    class: classes("tag", game.void && "void"),
    href: `/games/${game.id}`,
    title,
  };
  return h("a", attributes, icon("play"), game.play_off ? "Play-off" : game.number);
}
