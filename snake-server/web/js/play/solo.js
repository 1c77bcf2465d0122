/**
 * The classic game: one snake, which speeds up as it eats, with a pause and a best score.
 *
 * @import {Message} from "../protocol.js"
 */

import { h, onClick, render } from "../dom.js";
import { icon } from "../icons.js";
import { PlayerView, playForm, replayLink } from "../pit/player-view.js";
import { storedBestScore } from "../storage.js";

const PAUSE_KEYS = ["Space", "KeyP", "Escape"];

/** @param {HTMLElement} main */
export function playSolo(main) {
  const bestScore = () => Number(storedBestScore.get()) || 0;
  let isNewBest = false;
  /** @type {number | undefined} */
  let game;
  const best = h("b", {}, bestScore());
  const pauseButton = h(
    "button",
    { class: "button icon-only", "data-pause": "true", "aria-label": "Pause", disabled: true },
    icon("pause"),
  );
  const view = new PlayerView(main, {
    title: "Classic",
    login: { ready: () => ({ solo: true }) },
    otherKeys: [["Space", "pause"]],
    describePause: () => h("button", { class: "button primary", "data-pause": "false" }, "Resume"),
    afterGame: (end) => [
      isNewBest
        ? h("p", "own-score", "A new best score!")
        : h("p", "muted", `Your best is ${bestScore()}.`),
      playForm("Play again", null, replayLink(end)),
    ],
    receive,
  });
  const { gameView, liveGame, session } = view;
  gameView.element.classList.add("solo");
  gameView.header.append(
    h("p", "figure best-score", h("small", {}, "Best"), " ", best),
    pauseButton,
  );

  /** @param {boolean} paused */
  function setPaused(paused) {
    if (session.alive) session.send({ type: "pause", paused });
  }

  /** @param {Message} message */
  function receive(message) {
    pauseButton.disabled = !session.alive || liveGame.state !== "running";
    if (message.type === "start") {
      if (message.game !== game) isNewBest = false;
      game = message.game;
      if (document.hidden) setPaused(true);
    }
    // It is stored at once, so that a player who leaves in the middle of a game keeps it.
    const score = message.type === "snapshot" ? (message.snakes[0]?.score ?? 0) : 0;
    if (score > bestScore()) {
      isNewBest = true;
      storedBestScore.set(String(score));
      render(best, score);
    }
  }

  onClick(gameView.element, "pause", (paused) => setPaused(paused === "true"));
  addEventListener("keydown", (event) => {
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (!PAUSE_KEYS.includes(event.code) || isModified || !session.alive) return;
    event.preventDefault();
    if (!event.repeat) setPaused(liveGame.state !== "paused");
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && liveGame.state === "running") setPaused(true);
  });
}
