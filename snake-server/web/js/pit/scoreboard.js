/** @import {Placing, Snapshot, Start} from "../protocol.js" */

import { classes, h, show } from "../dom.js";
import { describeDeath, ordinal } from "../words.js";
import { portrait } from "./portraits.js";
import { skinOf } from "./skins.js";

/**
 * Rows stay in seat order and are moved by their `--place`, so that an overtake slides.
 * Ranks are the server's, and are shown only once it has given them.
 * @param {HTMLElement} list
 * @param {Start} start
 * @param {Snapshot} snapshot
 * @param {Placing[]} [results]
 */
export function showScores(list, start, { snakes }, results) {
  const rank = (/** @type {number} */ id) => results?.[id - 1]?.rank ?? 0;
  const byScore = start.rules.winner === "score";
  const order = [...snakes].sort(
    (a, b) =>
      rank(a.id) - rank(b.id) ||
      (byScore && b.score - a.score) ||
      (b.death?.tick ?? 2 ** 32) - (a.death?.tick ?? 2 ** 32),
  );
  const rows = snakes.map((snake) => {
    const { id, alive, death, health, score } = snake;
    const fate = death ? describeDeath(death, start.snakes) : results && "survived";
    return h(
      "li",
      {
        class: classes(!alive && "dead", id === start.you && "you"),
        style: `--place: ${order.indexOf(snake)}; --skin: ${skinOf(id).colour};`,
      },
      portrait(id),
      h(
        "span",
        "who",
        h("bdi", "name", start.snakes[id - 1]?.name),
        fate && h("span", "fate", results && `${ordinal(rank(id))} · `, fate),
        !fate &&
          health !== null &&
          h("progress", { max: start.rules.health, value: health, "aria-label": "Health" }),
      ),
      h("span", "score", score),
    );
  });
  list.style.setProperty("--rows", String(rows.length));
  list.classList.toggle("crowded", rows.length > 8);
  show(list, rows);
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
