/**
 * One game's page. It shows the game live while it runs, and its replay afterwards.
 *
 * @import {ServerInfo, StoredGame} from "../api-types.js"
 */

import { ApiError, api, poll } from "../api.js";
import { notice, pageSection, table } from "../components.js";
import { h, setTitle } from "../dom.js";
import { describeDeath, describeResult, formatSentence } from "../format.js";
import { GameView } from "../pit/game-view.js";
import { LiveGame } from "../pit/live-game.js";
import { resultCard } from "../pit/result-card.js";
import { Spectator } from "../pit/spectator.js";
import { tickInUrl } from "../replay/playback.js";
import { openReplay } from "../replay/viewer.js";
import { storedGuestSecret, storeUrlFragment } from "../storage.js";

/** The time allowed for a game that has just ended to reach the store. */
const STORE_DELAY_MS = 1000;

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 * @param {number} id
 */
export default async function gamePage(main, server, id) {
  setTitle(`Game ${id}`);
  storeUrlFragment(storedGuestSecret(`/games/${id}`));
  if (!(await showStored(main, server, id))) showLive(main, server, id);
}

/**
 * Returns false if the game is not in the store.
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 * @param {number} id
 */
async function showStored(main, server, id) {
  const options = { tick: tickInUrl(), hasEditor: server.editor };
  let stored = true;
  await poll(1000, async () => {
    try {
      /** @type {StoredGame} */
      const game = await api(`/games/${id}`);
      if (game.has_replay) await openReplay(main, `/games/${id}`, options);
      else main.replaceChildren(resultsWithoutReplay(game));
    } catch (error) {
      if (!(error instanceof ApiError) || error.isTransient()) throw error;
      stored = error.status !== 404;
      if (stored) main.replaceChildren(notice("cross", "No replay", formatSentence(error.message)));
    }
    return false;
  });
  return stored;
}

/** @param {StoredGame} game */
function resultsWithoutReplay({ results }) {
  return pageSection(
    describeResult(results),
    h("p", "muted", "This game's replay was not kept."),
    table(
      results.slice().sort((a, b) => a.rank - b.rank),
      [
        ["#", "rank", ({ rank }) => rank],
        ["Snake", "", ({ name }) => h("bdi", {}, name)],
        [
          "Fate",
          "",
          ({ death, fault }) => fault ?? (death ? describeDeath(death, results) : "survived"),
        ],
        ["Apples", "number", ({ score }) => score],
      ],
    ),
  );
}

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 * @param {number} game
 */
function showLive(main, server, game) {
  const gameView = new GameView();
  const liveGame = new LiveGame(gameView);
  gameView.mount(main);
  gameView.setTitle(h("span", "tag live", "Live"), ` Game ${game}`);
  const spectator = new Spectator((message) => {
    liveGame.receive(message);
    if (message.type === "void") {
      gameView.setTitle(`Game ${game}`);
    } else if (message.type === "end") {
      spectator.stop();
      gameView.setTitle(`Game ${game}`);
      const replayLink = h("a", { class: "button primary", href: `/games/${game}` }, "Replay");
      gameView.setOverlay(resultCard(message, null, replayLink));
    } else if (message.type === "error" && message.code === "not_found") {
      spectator.stop();
      setTimeout(async () => {
        if (await showStored(main, server, game)) return;
        gameView.setTitle(`Game ${game}`);
        gameView.setOverlay(h("div", "card", h("p", {}, "This game was called off.")));
      }, STORE_DELAY_MS);
    }
  });
  spectator.watch({ game });
}
