/**
 * The projector's page. It needs no hand on it: it shows a game when one is on, and between games
 * what the room wants to know.
 *
 * @import {Child} from "../dom.js"
 * @import {Fest} from "../fest/view.js"
 * @import {Ladder} from "../ladder/view.js"
 * @import {Message} from "../protocol.js"
 * @import {Pits, Server} from "../server.js"
 *
 * @typedef {object} Programme
 * @property {{game: number, title: string}[]} live The games that can be shown, best first.
 * @property {Child} interval What is shown otherwise.
 * @property {Child} [aside] Beside a game.
 * @property {string | null} [paused]
 */

import { api, poll } from "../api.js";
import { h, setTitle, show } from "../dom.js";
import { festProgramme } from "../fest/programme.js";
import { icon } from "../icons.js";
import { ratings } from "../ladder/view.js";
import { pauseNotice } from "../parts.js";
import { Live, Spectator, resultCard } from "../pit/live.js";
import { Stage } from "../pit/stage.js";
import { invitation, pitName } from "../server.js";
import { count } from "../words.js";

/** How long a result stays up, unless another game has started. */
const RESULT_MS = 4000;
const LADDER_ROWS = 9;

/**
 * @param {HTMLElement} main
 * @param {Server} server
 */
export default function screenPage(main, server) {
  const stage = new Stage();
  const live = new Live(stage);
  const interval = h("section", "interval");
  const pause = h("div", "contents");
  const spectator = new Spectator(receive);
  /** @type {number | undefined} */
  let watched;
  let running = false;
  let heldUntil = 0;

  /** @param {Message} message */
  function receive(message) {
    live.receive(message);
    if (message.type === "start") {
      [running, stage.element.hidden, interval.hidden] = [true, false, true];
    } else if (message.type === "end") {
      stage.cover(resultCard(message, null));
      [running, heldUntil] = [false, performance.now() + RESULT_MS];
    }
  }

  setTitle("Big screen");
  document.documentElement.classList.add("screen");
  stage.mount(main);
  stage.element.hidden = true;
  main.append(interval, pause, fullScreenButton());

  return poll(500, async () => {
    const programme = await programmeOf(server);
    const current = programme.live.find(({ game }) => game === watched) ?? programme.live[0];
    // The next game's countdown leaves a moment for the last one's result.
    const held = heldUntil - performance.now() > (current ? RESULT_MS / 2 : 0);
    show(pause, pauseNotice(programme.paused));
    show(interval, programme.interval);
    show(stage.extras, programme.aside);
    // A game can leave the programme just before its end arrives.
    const awaited = running && current?.game !== watched;
    if (awaited) running = false;
    if (held || awaited) return;
    if (current) {
      if (current.game !== watched) spectator.watch({ game: current.game });
      stage.setTitle(current.title);
    } else {
      spectator.stop();
      [stage.element.hidden, interval.hidden] = [true, false];
    }
    watched = current?.game;
  });
}

/**
 * @param {Server} server
 * @returns {Promise<Programme>}
 */
async function programmeOf({ contest, join }) {
  if (contest?.kind === "fest")
    return festProgramme(/** @type {Fest} */ (await api("/fest")), join);
  if (contest?.kind === "ladder") {
    // A ladder's games are over in a blink, so its table is the thing to watch.
    const { name, games, standings, paused } = /** @type {Ladder} */ (await api("/ladder"));
    const heading = h(
      "header",
      "heading",
      h("h1", {}, name),
      h("p", "muted", count(games, "game")),
    );
    return { live: [], paused, interval: [heading, ratings(standings.slice(0, LADDER_ROWS))] };
  }
  const { games } = /** @type {Pits} */ (await api("/pits"));
  return {
    live: games.map(({ game, pit }) => ({ game, title: `${pitName(pit)} · Game ${game}` })),
    interval: h("div", "welcome", h("h1", {}, "Come and play"), invitation(join)),
    aside: join.open && invitation(join),
  };
}

function fullScreenButton() {
  const button = h(
    "button",
    { class: "button round enlarge", "aria-label": "Full screen" },
    icon("screen"),
  );
  button.addEventListener("click", () => document.documentElement.requestFullscreen());
  return button;
}
