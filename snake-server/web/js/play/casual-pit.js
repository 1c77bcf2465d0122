/**
 * A casual pit, which starts by itself with house bots in the empty seats.
 *
 * @import {ServerInfo} from "../api-types.js"
 * @import {Lobby} from "../protocol.js"
 */

import { h, render } from "../dom.js";
import { pitName, playUrl } from "../pit-names.js";
import { nameField } from "../pit/guest-name.js";
import { PlayerView, playForm, replayLink } from "../pit/player-view.js";
import { chosenLevel, levelPicker } from "./level.js";

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 * @param {string} pit
 */
export function playInPit(main, server, pit) {
  const heading = h("h2");
  const details = h("div", "contents");
  let startsAt = 0;
  const view = new PlayerView(main, {
    title: pitName(pit),
    login: { ready: () => ({ pit, level: chosenLevel(server) }) },
    afterDeath: () => playForm("Play again"),
    afterGame: (end) => playForm("Play again", [nameField(), levelPicker(server)], replayLink(end)),
    receive: (message) => {
      if (message.type !== "lobby") return;
      if (message.friends) location.replace(playUrl(pit, true));
      else showLobby(message);
    },
  });
  setInterval(updateCountdown, 200);

  function updateCountdown() {
    const seconds = Math.ceil((startsAt - performance.now()) / 1000);
    render(heading, seconds > 0 ? `Starting in ${seconds}` : "Starting…");
  }

  /** @param {Lobby} lobby */
  function showLobby({ players, seats, starts_in_ms, level }) {
    startsAt = performance.now() + (starts_in_ms ?? 0);
    updateCountdown();
    const names = players.map((name) => h("bdi", "tag good", name));
    const isOverruled = players.length > 1 && level !== undefined && level !== chosenLevel(server);
    render(
      details,
      h("p", "seats", names),
      h("p", "muted", `${players.length} of ${seats} seats taken`),
      isOverruled && h("p", "muted", `The bots will play on ${level}, as another player chose.`),
    );
    // A card that is already shown is kept, and so is the keyboard's focus in it.
    if (heading.isConnected) return;
    const picker = levelPicker(server);
    picker.addEventListener("change", () => view.session.play());
    view.showIdle(heading, details, picker);
  }
}
