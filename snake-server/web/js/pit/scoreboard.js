/** @import {Snake, SnakeResult, Snapshot, Start} from "../protocol.js" */

import { classes, h, render } from "../dom.js";
import { describeDeath, formatOrdinal } from "../format.js";
import { skinOf } from "./skins.js";
import { snakeHeadImage } from "./snake-images.js";

/**
 * Rows stay in seat order in the DOM and are positioned by `--place`, so that a change of order is
 * animated. Ranks come from the server, so they are shown only when `results` is given.
 * @param {HTMLElement} list
 * @param {Start} start
 * @param {Snapshot} snapshot
 * @param {SnakeResult[]} [results]
 */
export function renderScoreboard(list, start, { snakes }, results) {
  const rank = (/** @type {number} */ id) => results?.[id - 1]?.rank ?? 0;
  const byScore = start.rules.winner === "score";
  // A living snake sorts as if it died after every real tick.
  const deathTick = (/** @type {Snake} */ snake) => snake.death?.tick ?? 2 ** 32;
  const order = snakes
    .slice()
    .sort(
      (a, b) =>
        rank(a.id) - rank(b.id) || (byScore ? b.score - a.score : 0) || deathTick(b) - deathTick(a),
    );
  const rows = snakes.map((snake) => {
    const { id, alive, death, health, score } = snake;
    const fate = death ? describeDeath(death, start.snakes) : results && "survived";
    // A snake whose bot has crashed goes straight on, so the wall is not the real cause.
    const status = fate && ((results ?? start.snakes)[id - 1]?.fault ?? fate);
    return h(
      "li",
      {
        class: classes(!alive && "dead", id === start.you && "you"),
        style: `--place: ${order.indexOf(snake)}; --snake-colour: ${skinOf(id).colour};`,
      },
      snakeHeadImage(id),
      h(
        "span",
        "snake-info",
        h("bdi", "name", start.snakes[id - 1]?.name),
        status && h("span", "snake-status", results && `${formatOrdinal(rank(id))} · `, status),
        !status &&
          health !== null &&
          h("progress", { max: start.rules.health, value: health, "aria-label": "Health" }),
      ),
      h("span", "score", score),
    );
  });
  list.style.setProperty("--row-count", String(rows.length));
  list.classList.toggle("dense", rows.length > 8);
  render(list, rows);
  if (start.you === null) return;
  const place = order.findIndex(({ id }) => id === start.you);
  if (String(place) !== list.dataset.place) keepInView(list, place);
}

/**
 * A phone has room for only a few rows, and the player's own should be one of them.
 * @param {HTMLElement} list
 * @param {number} place
 */
function keepInView(list, place) {
  const middle = ((place + 0.5) * list.offsetHeight) / list.childElementCount;
  list.parentElement?.scrollTo({ top: middle - list.parentElement.clientHeight / 2 });
  list.dataset.place = String(place);
}
