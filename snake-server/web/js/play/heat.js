/**
 * An entrant's seat, through all of its heats.
 *
 * @import {Entrant} from "../fest/api-types.js"
 */

import { ApiError, api, poll } from "../api.js";
import { pauseNotice } from "../components.js";
import { h, render } from "../dom.js";
import { nextHeatSummary } from "../fest/next-heat.js";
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
  void poll(1000, async () => {
    render(pause, pauseNotice((await api("/fest")).paused));
    if (!nextHeat.isConnected) return true;
    try {
      /** @type {Entrant} */
      const entrant = await api("/me", { secret: token });
      render(nextHeat, nextHeatSummary(entrant));
      return true;
    } catch (error) {
      // The socket is refused too, and its card says why.
      if (error instanceof ApiError && error.status === 401) return false;
      throw error;
    }
  });
}
