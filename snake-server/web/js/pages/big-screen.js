/**
 * The page for a projector. It runs unattended: it shows a game when one is running, and otherwise
 * standings, the next heat or how to join.
 *
 * @import {ServerInfo} from "../api-types.js"
 * @import {Message} from "../protocol.js"
 */

import { poll } from "../api.js";
import { pauseNotice } from "../components.js";
import { h, render, setTitle } from "../dom.js";
import { icon } from "../icons.js";
import { GameView } from "../pit/game-view.js";
import { LiveGame } from "../pit/live-game.js";
import { resultCard } from "../pit/result-card.js";
import { Spectator } from "../pit/spectator.js";
import { fetchScreenContent } from "../screen-content.js";

/** How long a result stays up, unless another game has started. */
const RESULT_MS = 4000;

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function bigScreenPage(main, server) {
  const gameView = new GameView();
  const liveGame = new LiveGame(gameView);
  const betweenGames = h("section", "between-games");
  const pause = h("div", "contents");
  const spectator = new Spectator(receive);
  /** @type {number | undefined} */
  let watchedGame;
  let running = false;
  let resultShownUntil = 0;

  /** @param {Message} message */
  function receive(message) {
    liveGame.receive(message);
    if (message.type === "start") {
      running = true;
      gameView.element.hidden = false;
      betweenGames.hidden = true;
    } else if (message.type === "end") {
      gameView.setOverlay(resultCard(message, null));
      running = false;
      resultShownUntil = performance.now() + RESULT_MS;
    }
  }

  setTitle("Big screen");
  document.documentElement.classList.add("big-screen");
  gameView.mount(main);
  gameView.element.hidden = true;
  main.append(betweenGames, pause, fullScreenButton());

  return poll(500, async () => {
    const content = await fetchScreenContent(server);
    const current = content.live.find(({ game }) => game === watchedGame) ?? content.live[0];
    // If another game has started, the result stays up for half as long, during its countdown.
    const showingResult = resultShownUntil - performance.now() > (current ? RESULT_MS / 2 : 0);
    render(pause, pauseNotice(content.paused));
    render(betweenGames, content.betweenGames);
    render(gameView.belowScores, content.aside);
    // A game can leave the list just before its `end` message arrives, so wait one more poll.
    const awaitingEnd = running && current?.game !== watchedGame;
    if (awaitingEnd) running = false;
    if (showingResult || awaitingEnd) return;
    if (current) {
      if (current.game !== watchedGame) spectator.watch({ game: current.game });
      gameView.setTitle(current.title);
    } else {
      spectator.stop();
      gameView.element.hidden = true;
      betweenGames.hidden = false;
    }
    watchedGame = current?.game;
  });
}

function fullScreenButton() {
  const button = h(
    "button",
    { class: "button icon-only fullscreen-button", "aria-label": "Full screen" },
    icon("fullscreen"),
  );
  // eslint-disable-next-line browser-support/scripts -- Safari 15 has full screen in its own menu.
  const enterFullScreen = document.documentElement.requestFullscreen?.bind(
    document.documentElement,
  );
  button.hidden = !enterFullScreen;
  button.addEventListener("click", () => enterFullScreen());
  return button;
}
