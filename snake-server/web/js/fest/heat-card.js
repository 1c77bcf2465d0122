/**
 * @import {Child} from "../dom.js"
 * @import {Heat, HeatGame, HeatRef} from "./api-types.js"
 */

import { classes, h } from "../dom.js";
import { formatList, formatNumber } from "../format.js";
import { icon } from "../icons.js";
import { statusTag } from "../status-tags.js";

/**
 * A card with a heat's entrants and points, and links to its games.
 * @param {HeatRef} heatRef
 * @param {string} title
 * @param {...Child} rest
 */
export function heatCard({ division, round, heat }, title, ...rest) {
  const scored = heat.games.some((game) => !game.void);
  const over = heat.state === "over";
  const resultClass = (/** @type {boolean} */ succeeded) => (succeeded ? "advances" : "eliminated");
  const rows = heat.entrants.map(({ name, place, points, absent, advances, tie_break }) =>
    h(
      "li",
      classes(over && resultClass((advances || place === 1) && !absent)),
      h("bdi", "name", name),
      over && statusTag(tie_break),
      absent && h("span", "tag bad", "absent"),
      h("span", "points", scored && formatNumber(points)),
    ),
  );
  const live =
    heat.live !== null && h("a", { class: "tag live", href: `/games/${heat.live}` }, "Watch");
  return h(
    "article",
    {
      class: `heat ${heat.state}`,
      "data-key": `${division.division} ${round.number} ${heat.number}`,
    },
    h("header", {}, h("span", "overline", title), live || statusTag(heat.state)),
    h("ol", {}, rows),
    waitingFor(heat),
    heat.games.length > 0 && h("p", "replays", heat.games.map(replayLink)),
    ...rest,
  );
}

/** @param {Heat} heat */
function waitingFor({ state, missing, forfeit_in }) {
  if (state === "drawn" || state === "over" || missing.length === 0) return null;
  const limit = forfeit_in === null ? "" : ` · ${forfeit_in} s`;
  return h("p", "waiting", `Waiting for ${formatList(missing)}${limit}`);
}

/** @param {HeatGame} game */
function replayLink(game) {
  const result = game.winner === null ? "A tie" : `${game.winner} won`;
  const title = game.void ? "Void" : result;
  const attributes = {
    class: classes("tag", game.void && "void"),
    href: `/games/${game.id}`,
    title,
  };
  return h("a", attributes, icon("play"), game.play_off ? "Play-off" : game.number);
}
