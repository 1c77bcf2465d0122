/**
 * One game: live while it runs, and its replay ever after.
 *
 * @import {Server, StoredGame} from "../server.js"
 */

import { ApiError, api, poll } from "../api.js";
import { h, setTitle } from "../dom.js";
import { notice, part, table } from "../parts.js";
import { Live, Spectator, resultCard } from "../pit/live.js";
import { Stage } from "../pit/stage.js";
import { Player } from "../replay/player.js";
import { venue } from "../server.js";
import { describeDeath, sentence, verdict } from "../words.js";

/** A game that has just ended is in the store within this long. */
const STORING_MS = 1000;

/**
 * @param {HTMLElement} main
 * @param {Server} _
 * @param {number} id
 */
export default async function gamePage(main, _, id) {
  setTitle(`Game ${id}`);
  if (!(await showStored(main, id))) watch(main, id);
}

/**
 * Returns false if the game is not in the store.
 * @param {HTMLElement} main
 * @param {number} id
 */
async function showStored(main, id) {
  let stored = true;
  await poll(1000, async () => {
    try {
      /** @type {StoredGame} */
      const game = await api(`/games/${id}`);
      if (game.has_replay) await replay(main, game);
      else main.replaceChildren(resultsAlone(game));
    } catch (error) {
      if (!(error instanceof ApiError) || error.isPassing()) throw error;
      stored = error.status !== 404;
      if (stored) main.replaceChildren(notice("cross", "No replay", sentence(error.message)));
    }
    return false;
  });
  return stored;
}

/**
 * @param {HTMLElement} main
 * @param {StoredGame} game
 */
async function replay(main, game) {
  const timeline = await api(`/games/${game.game}/timeline`);
  const stage = new Stage();
  stage.mount(main);
  stage.setTitle(
    game.void && h("span", "tag bad", "void"),
    ` Replay · ${venue(game)} · Game ${game.game}`,
  );
  const player = new Player(stage, game, timeline);
  const tick = Number.parseInt(new URLSearchParams(location.search).get("tick") ?? "");
  if (Number.isNaN(tick)) player.play();
  else player.seek(tick);
}

/** @param {StoredGame} game */
function resultsAlone({ results }) {
  return part(
    verdict(results),
    h("p", "muted", "This game's replay was not kept."),
    table(
      results.toSorted((a, b) => a.rank - b.rank),
      [
        ["#", "rank", ({ rank }) => rank],
        ["Snake", "", ({ name }) => h("bdi", {}, name)],
        ["Fate", "", ({ death }) => (death ? describeDeath(death, results) : "survived")],
        ["Apples", "number", ({ score }) => score],
      ],
    ),
  );
}

/**
 * @param {HTMLElement} main
 * @param {number} game
 */
function watch(main, game) {
  const stage = new Stage();
  const live = new Live(stage);
  stage.mount(main);
  stage.setTitle(h("span", "tag live", "Live"), ` Game ${game}`);
  const spectator = new Spectator((message) => {
    live.receive(message);
    if (message.type === "end") {
      spectator.stop();
      stage.setTitle(`Game ${game}`);
      const again = h("a", { class: "button primary", href: `/games/${game}` }, "Replay");
      stage.cover(resultCard(message, null, again));
    } else if (message.type === "error" && message.code === "not_found") {
      spectator.stop();
      setTimeout(async () => {
        if (await showStored(main, game)) return;
        stage.setTitle(`Game ${game}`);
        stage.cover(h("div", "card", h("p", {}, "This game was called off.")));
      }, STORING_MS);
    } else if (message.type === "error") {
      stage.cover(h("div", "card", h("p", {}, sentence(message.message))));
    }
  });
  spectator.watch({ game });
}
