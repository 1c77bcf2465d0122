/**
 * A casual pit, which starts by itself with house bots in the empty seats.
 *
 * @import {Lobby} from "../protocol.js"
 */

import { h, render } from "../dom.js";
import { pitName } from "../pit-names.js";
import { nameField } from "../pit/guest-name.js";
import { PlayerView, playForm } from "../pit/player-view.js";

/**
 * @param {HTMLElement} main
 * @param {string} pit
 */
export function playInPit(main, pit) {
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let lobbyTimer;
  const view = new PlayerView(main, {
    title: pitName(pit),
    login: { ready: () => ({ pit }) },
    afterDeath: () => playForm("Play again"),
    afterGame: (end) =>
      playForm(
        "Play again",
        nameField(),
        end && h("a", { class: "button", href: `/games/${end.game}` }, "Replay"),
      ),
    receive: (message) => {
      clearInterval(lobbyTimer);
      if (message.type === "lobby") showLobby(message);
    },
  });

  /** @param {Lobby} lobby */
  function showLobby({ players, seats, starts_in_ms }) {
    const startsAt = performance.now() + (starts_in_ms ?? 0);
    const title = h("h2");
    const updateCountdown = () => {
      const seconds = Math.ceil((startsAt - performance.now()) / 1000);
      render(title, seconds > 0 ? `Starting in ${seconds}` : "Starting…");
    };
    const names = players.map((name) => h("bdi", "tag good", name));
    view.showIdle(
      title,
      h("p", "seats", names),
      h("p", "muted", `${players.length} of ${seats} seats taken`),
    );
    updateCountdown();
    lobbyTimer = setInterval(updateCountdown, 200);
  }
}
