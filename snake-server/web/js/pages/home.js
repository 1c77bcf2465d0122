/**
 * The home page: the Play button, a game preview, and the running and recent games.
 *
 * @import {Pits, ServerInfo, StoredGame, WaitingPit} from "../api-types.js"
 * @import {Fest} from "../fest/api-types.js"
 * @import {Ladder} from "../ladder/api-types.js"
 */

import { api, poll } from "../api.js";
import { pageSection } from "../components.js";
import { h, onSubmit, render } from "../dom.js";
import { heatName } from "../fest/names.js";
import { unfinishedHeats } from "../fest/unfinished-heats.js";
import { formatCount, formatList } from "../format.js";
import { gameList, runningGameTile } from "../game-list.js";
import { icon } from "../icons.js";
import { joinInstructions } from "../join-instructions.js";
import { pitName, playUrl } from "../pit-names.js";
import { GamePreview } from "../pit/game-preview.js";
import { nameField } from "../pit/guest-name.js";
import { levelPicker } from "../play/level.js";

const STARTER_LANGUAGES = ["Python", "Java", "JavaScript", "C", "Rust"];

/**
 * @param {HTMLElement} main
 * @param {ServerInfo} server
 */
export default function homePage(main, server) {
  const { contest, join } = server;
  const preview = new GamePreview();
  const banner = h("div", "contents");
  const lists = h("div", "contents");
  const form = h(
    "form",
    "page-section",
    nameField(),
    levelPicker(server),
    h(
      "p",
      "actions",
      h("button", "button primary large", icon("play"), "Play"),
      h("a", { class: "button large", href: "/watch" }, icon("eye"), "Watch bots play"),
    ),
    h(
      "p",
      "other-games",
      server.editor &&
        gameChoice("/editor", "Write a bot", "Code it here in the browser, and watch it play."),
      gameChoice("/play?solo", "Play alone", "The classic game. It speeds up as you eat."),
      gameChoice("/play?friends", "Play with friends", "Send a link, and start when all are in."),
    ),
  );
  onSubmit(form, () => location.assign("/play"));
  const intro = h(
    "div",
    "intro",
    h("h1", {}, "Eat apples.", h("br"), h("em", {}, "Outwit everyone.")),
    h("p", "muted", "Snakes for a whole room, people and bots in one pit."),
    form,
  );
  const terminalCommands = h(
    "div",
    {},
    h("p", "overline", "Or from a terminal"),
    h("pre", "log", `snake-client ${join.game}\nsnake-bot ${join.game}`),
  );
  const starters = h(
    "div",
    {},
    h("p", "overline", "Write a bot at home: download a starter"),
    h(
      "p",
      "actions starters",
      ...STARTER_LANGUAGES.map((language) =>
        h("a", { class: "button", href: `/starters/${language.toLowerCase()}.zip` }, language),
      ),
    ),
  );
  main.replaceChildren(
    banner,
    h("section", "hero", intro, preview.element),
    h("section", "panel join-panel", joinInstructions(join), terminalCommands, starters),
    lists,
  );

  return poll(2000, async () => {
    /** @type {[Pits, {games: StoredGame[]}, Fest | Ladder | null]} */
    const [pits, { games }, contestState] = await Promise.all([
      api("/pits?limit=8"),
      api("/games?limit=6"),
      contest && api(`/${contest.kind}`),
    ]);
    preview.chooseGame(pits.games);
    render(banner, contestState && contestBanner(contestState));
    const tiles = [...pits.waiting.map(waitingTile), ...pits.games.map(runningGameTile)];
    render(
      lists,
      pageSection(
        "Live pits",
        pits.running > 0 && h("p", "muted", `${formatCount(pits.running, "game")} running`),
        tiles.length > 0
          ? h("div", "tiles", tiles)
          : h("p", "empty", "No game is running. Yours could be."),
      ),
      games.length > 0 &&
        pageSection("Recent games", h("a", { href: "/games" }, "All games"), gameList(games)),
    );
  });
}

/**
 * @param {string} href
 * @param {string} title
 * @param {string} text
 */
function gameChoice(href, title, text) {
  return h("a", { class: "panel", href }, h("b", {}, title), h("small", "muted", text));
}

/** @param {WaitingPit} waiting */
function waitingTile({ pit, players, seats }) {
  return h(
    "a",
    { class: "panel", href: playUrl(pit) },
    h("div", "title-row", h("h3", "name", pitName(pit)), h("span", "tag good", "Join")),
    h("p", {}, `${formatList(players.slice(0, 4))} waiting`),
    h("small", "muted", `${players.length} of ${seats} seats taken`),
  );
}

/** @param {Fest | Ladder} contestState */
function contestBanner(contestState) {
  const isFest = "divisions" in contestState;
  return h(
    "section",
    "panel contest-banner",
    icon("crown"),
    h(
      "div",
      {},
      h("h2", {}, contestState.name),
      h("p", "muted", isFest ? festSummary(contestState) : ladderSummary(contestState)),
    ),
    h(
      "p",
      "actions",
      h(
        "a",
        { class: "button highlight", href: isFest ? "/fest" : "/ladder" },
        isFest ? "Follow the fest" : "See the ladder",
      ),
      h("a", { class: "button", href: "/me" }, "Sign in"),
    ),
  );
}

/** @param {Fest} fest */
function festSummary(fest) {
  const [next] = unfinishedHeats(fest);
  const champions = fest.divisions.flatMap(({ podium }) => podium.filter(({ rank }) => rank === 1));
  if (!next) {
    return champions.length > 0 ? `Won by ${formatList(champions.map(({ name }) => name))}` : "";
  }
  const names = formatList(next.heat.entrants.map(({ name }) => name));
  return `${next.heat.state === "playing" ? "Now" : "Next"}: ${heatName(next)}, with ${names}`;
}

/** @param {Ladder} ladder */
function ladderSummary({ games, standings: [leader] }) {
  return games > 0 && leader
    ? `${leader.name} leads after ${formatCount(games, "game")}`
    : "No games yet";
}
