/**
 * Watches a pit from game to game. The default is the exhibition pit, where built-in bots start to
 * play when someone watches.
 */

import { h, setTitle } from "../dom.js";
import { EXHIBITION, pitName, playUrl } from "../pit-names.js";
import { GameView } from "../pit/game-view.js";
import { LiveGame } from "../pit/live-game.js";
import { resultCard } from "../pit/result-card.js";
import { Spectator } from "../pit/spectator.js";

/** @param {HTMLElement} main */
export default function watchPage(main) {
  const pit = new URLSearchParams(location.search).get("pit") ?? EXHIBITION;
  const gameView = new GameView();
  const liveGame = new LiveGame(gameView);
  setTitle(pitName(pit));
  gameView.mount(main);
  const showWaiting = () => {
    gameView.setTitle(pitName(pit));
    gameView.showIdle();
    gameView.setOverlay(h("div", "card", h("p", {}, "Waiting for the next game…")));
  };
  showWaiting();
  const href = pit === EXHIBITION ? "/play" : playUrl(pit);
  gameView.belowScores.append(h("a", { class: "button primary", href }, "Take them on"));

  new Spectator((message) => {
    liveGame.receive(message);
    if (message.type === "start") {
      gameView.setTitle(h("span", "tag live", "Live"), ` ${pitName(pit)} · Game ${message.game}`);
    } else if (message.type === "end") {
      const replay = h("a", { class: "button", href: `/games/${message.game}` }, "Replay");
      gameView.setOverlay(resultCard(message, null, replay));
    } else if (message.type === "welcome") {
      showWaiting();
    }
  }).watch({ pit });
}
