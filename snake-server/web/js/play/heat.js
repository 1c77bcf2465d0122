/** An entrant's seat, through all of its heats. */

import { pauseNotice } from "../components.js";
import { h, render } from "../dom.js";
import { followEntrant } from "../entrant/follow.js";
import { stateSummary } from "../entrant/state.js";
import { PlayerView } from "../pit/player-view.js";

/**
 * @param {HTMLElement} main
 * @param {string} token
 */
export function playHeats(main, token) {
  const nextHeat = h("div", "next-heat");
  const view = new PlayerView(main, {
    title: "Your heat",
    login: { token },
    afterGame: () => nextHeat,
    receive: (message) => {
      if (message.type === "welcome")
        view.showIdle(h("h2", {}, `Ready, ${message.name}`), nextHeat);
    },
  });
  const pause = main.appendChild(h("div", "contents"));
  followEntrant(token, {
    update(state, entrant) {
      render(pause, "paused" in entrant && pauseNotice(entrant.paused));
      render(nextHeat, stateSummary(state));
    },
  });
}
