/**
 * The page for a projector. It runs unattended: it shows a game when one is running, and otherwise
 * standings, the next heat or how to join.
 *
 * @import {ServerInfo} from "../api-types.js"
 * @import {Message, Snapshot} from "../protocol.js"
 * @import {LiveChoice} from "../screen/content.js"
 */

import { poll } from "../api.js";
import { pauseNotice } from "../components.js";
import { h, render, setTitle } from "../dom.js";
import { icon } from "../icons.js";
import { GameView } from "../pit/game-view.js";
import { LiveGame } from "../pit/live-game.js";
import { resultCard } from "../pit/result-card.js";
import { Spectator } from "../pit/spectator.js";
import { fetchScreenContent } from "../screen/content.js";
import { keepAwake } from "../screen/keep-awake.js";

/** How long a result stays up, unless another game has started. */
const RESULT_MS = 4000;
/** Text is shrunk to fit the screen, but to no less than this share of its size. */
const MIN_SCALE = 0.4;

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
      shrinkToFit(betweenGames);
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
  main.append(betweenGames, pause, keepAwake(), fullScreenButton());

  /** @type {Set<number>} */
  const peopleDead = new Set();

  return poll(500, async () => {
    const content = await fetchScreenContent(server);
    const snapshot = gameView.start?.game === watchedGame ? gameView.snapshot : undefined;
    const current = chooseGame(content.live, watchedGame, snapshot, peopleDead);
    // If another game has started, the result stays up for half as long, during its countdown.
    const showingResult = resultShownUntil - performance.now() > (current ? RESULT_MS / 2 : 0);
    render(pause, pauseNotice(content.paused));
    render(betweenGames, content.betweenGames);
    shrinkToFit(betweenGames);
    render(gameView.belowScores, content.aside);
    // A game can leave the list just before its `end` message arrives, so wait one more poll.
    const awaitingEnd = running && current?.game !== watchedGame;
    if (awaitingEnd) running = false;
    else if (!current) spectator.stop();
    if (showingResult || awaitingEnd) return;
    if (current) {
      if (current.game !== watchedGame) spectator.watch({ game: current.game });
      gameView.setTitle(current.title);
    } else {
      gameView.element.hidden = true;
      betweenGames.hidden = false;
      shrinkToFit(betweenGames);
    }
    watchedGame = current?.game;
  });
}

/**
 * Stays with the watched game, unless no person is alive in it and people are playing another.
 * @param {LiveChoice[]} live
 * @param {number | undefined} watchedGame
 * @param {Snapshot | undefined} snapshot The watched game's.
 * @param {Set<number>} peopleDead The running games in which every person was seen to be dead.
 */
function chooseGame(live, watchedGame, snapshot, peopleDead) {
  const watched = live.find(({ game }) => game === watchedGame);
  if (watched?.humans?.some((id) => snapshot?.snakes[id - 1]?.alive ?? true)) return watched;
  if (watched) peopleDead.add(watched.game);
  for (const id of peopleDead) if (!live.some(({ game }) => game === id)) peopleDead.delete(id);
  const withPeople = live.find(({ game, humans }) => humans?.length && !peopleDead.has(game));
  return withPeople ?? watched ?? live[0];
}

/**
 * Makes the page's text smaller until all of `section` is on the screen.
 * @param {HTMLElement} section
 */
function shrinkToFit(section) {
  const { style } = document.documentElement;
  // Unlike `scrollHeight`, these offsets leave out the podium's animation.
  const overflows = () => {
    const last = section.lastElementChild;
    const bottom = (/** @type {HTMLElement} */ element) => element.offsetTop + element.offsetHeight;
    return last instanceof HTMLElement && bottom(last) > bottom(section);
  };
  style.removeProperty("--scale");
  for (let scale = 0.95; scale >= MIN_SCALE && overflows(); scale -= 0.05) {
    style.setProperty("--scale", String(scale));
  }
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
