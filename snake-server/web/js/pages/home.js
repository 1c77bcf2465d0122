/**
 * @import {Fest} from "../fest/view.js"
 * @import {Ladder} from "../ladder/view.js"
 * @import {Pits, Server, StoredGame, Waiting} from "../server.js"
 */

import { api, poll } from "../api.js";
import { h, show } from "../dom.js";
import { fixtures, heatName } from "../fest/view.js";
import { icon } from "../icons.js";
import { part } from "../parts.js";
import { keepName, nameField } from "../pit/name.js";
import { Showcase } from "../pit/showcase.js";
import { gameList, invitation, pitName, pitTile } from "../server.js";
import { count, list } from "../words.js";

/**
 * @param {HTMLElement} main
 * @param {Server} server
 */
export default function homePage(main, { contest, join }) {
  const showcase = new Showcase();
  const [banner, lists] = [h("div", "contents"), h("div", "contents")];
  const form = h(
    "form",
    "part",
    nameField(),
    h(
      "p",
      "actions",
      h("button", "button primary large", icon("play"), "Play"),
      h("a", { class: "button large", href: "/watch" }, icon("eye"), "Watch bots play"),
    ),
  );
  keepName(form, () => location.assign("/play"));
  const pitch = h(
    "div",
    "pitch",
    h("h1", {}, "Eat apples.", h("br"), h("em", {}, "Outwit everyone.")),
    h("p", "muted", "Snakes for a whole room, people and bots in one pit."),
    form,
  );
  const bots = h(
    "div",
    {},
    h("p", "eyebrow", "Or from a terminal"),
    h("pre", "log", `snake-client ${join.game}\nsnake-bot ${join.game}`),
  );
  main.replaceChildren(
    banner,
    h("section", "hero", pitch, showcase.element),
    h("section", "panel join", invitation(join), bots),
    lists,
  );

  return poll(2000, async () => {
    /** @type {[Pits, {games: StoredGame[]}, Fest | Ladder | null]} */
    const [pits, { games }, view] = await Promise.all([
      api("/pits?limit=8"),
      api("/games?limit=6"),
      contest && api(`/${contest.kind}`),
    ]);
    showcase.offer(pits.games);
    show(banner, view && contestBanner(view));
    const tiles = [...pits.waiting.map(waitingTile), ...pits.games.map(pitTile)];
    show(
      lists,
      part(
        "Live pits",
        pits.running > 0 && h("p", "muted", `${count(pits.running, "game")} running`),
        tiles.length > 0
          ? h("div", "tiles", tiles)
          : h("p", "empty", "No game is running. Yours could be."),
      ),
      games.length > 0 &&
        part("Recent games", h("a", { href: "/games" }, "All games"), gameList(games)),
    );
  });
}

/** @param {Waiting} waiting */
function waitingTile({ pit, players, seats }) {
  return h(
    "a",
    { class: "panel", href: `/play?${new URLSearchParams({ pit })}` },
    h("div", "heading", h("h3", "name", pitName(pit)), h("span", "tag good", "Join")),
    h("p", {}, `${list(players.slice(0, 4))} waiting`),
    h("small", "muted", `${players.length} of ${seats} seats taken`),
  );
}

/** @param {Fest | Ladder} view */
function contestBanner(view) {
  const fest = "divisions" in view;
  return h(
    "section",
    "panel banner",
    icon("crown"),
    h("div", {}, h("h2", {}, view.name), h("p", "muted", fest ? festNews(view) : ladderNews(view))),
    h(
      "p",
      "actions",
      h(
        "a",
        { class: "button gold", href: fest ? "/fest" : "/ladder" },
        fest ? "Follow the fest" : "See the ladder",
      ),
      h("a", { class: "button", href: "/me" }, "Sign in"),
    ),
  );
}

/** @param {Fest} fest */
function festNews(fest) {
  const [next] = fixtures(fest);
  const champions = fest.divisions.flatMap(({ podium }) => podium.filter(({ rank }) => rank === 1));
  if (!next) return champions.length > 0 ? `Won by ${list(champions.map(({ name }) => name))}` : "";
  const names = list(next.heat.entrants.map(({ name }) => name));
  return `${next.heat.state === "playing" ? "Now" : "Next"}: ${heatName(next)}, with ${names}`;
}

/** @param {Ladder} ladder */
function ladderNews({ games, standings: [leader] }) {
  return games > 0 && leader
    ? `${leader.name} leads after ${count(games, "game")}`
    : "No games yet";
}
