/** Follows a pit from game to game. With none named it is the house bots', which watching starts. */

import { h, setTitle } from "../dom.js";
import { Live, Spectator, resultCard } from "../pit/live.js";
import { Stage } from "../pit/stage.js";
import { EXHIBITION, pitName } from "../server.js";
import { sentence } from "../words.js";

/** @param {HTMLElement} main */
export default function watchPage(main) {
  const pit = new URLSearchParams(location.search).get("pit") ?? EXHIBITION;
  const stage = new Stage();
  const live = new Live(stage);
  setTitle(pitName(pit));
  stage.mount(main);
  stage.setTitle(pitName(pit));
  stage.idle();
  stage.cover(h("div", "card", h("p", {}, "Waiting for the next game…")));
  const play = pit === EXHIBITION ? "/play" : `/play?${new URLSearchParams({ pit })}`;
  stage.extras.append(h("a", { class: "button primary", href: play }, "Take them on"));

  new Spectator((message) => {
    live.receive(message);
    if (message.type === "start") {
      stage.setTitle(h("span", "tag live", "Live"), ` ${pitName(pit)} · Game ${message.game}`);
    } else if (message.type === "end") {
      const replay = h("a", { class: "button", href: `/games/${message.game}` }, "Replay");
      stage.cover(resultCard(message, null, replay));
    } else if (message.type === "error") {
      stage.cover(h("div", "card", h("p", {}, sentence(message.message))));
    }
  }).watch({ pit });
}
