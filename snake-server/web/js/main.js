/**
 * Reads the address, and hands the page to the module for it.
 *
 * @import {Server} from "./server.js"
 * @typedef {(main: HTMLElement, server: Server, id: number) => unknown} Page
 */

import { api, poll } from "./api.js";
import { h, show } from "./dom.js";
import { hostSecret, token } from "./memory.js";

/**
 * The server has the same list, and answers any other address itself.
 * @type {Record<string, () => Promise<{default: Page}>>}
 */
const PAGES = {
  "/": () => import("./pages/home.js"),
  "/play": () => import("./pages/play.js"),
  "/watch": () => import("./pages/watch.js"),
  "/games": () => import("./pages/games.js"),
  "/games/ID": () => import("./pages/game.js"),
  "/fest": () => import("./pages/fest.js"),
  "/screen": () => import("./pages/screen.js"),
  "/ladder": () => import("./pages/ladder.js"),
  "/ladder/ID": () => import("./pages/bot.js"),
  "/me": () => import("./pages/me.js"),
  "/host": () => import("./pages/host.js"),
  "/host/slips": () => import("./pages/slips.js"),
};

/** @param {Server} server */
function links({ contest }) {
  const all = [
    ["/play", contest?.kind === "fest" ? "Practice" : "Play"],
    !contest && ["/watch", "Watch"],
    contest && [`/${contest.kind}`, contest.kind === "fest" ? "Fest" : "Ladder"],
    ["/games", "Games"],
    contest && ["/me", token.get() ? "Me" : "Sign in"],
    hostSecret.get() !== null && ["/host", "Console"],
  ];
  const here = location.search === "?heat" ? "/me" : location.pathname;
  return all
    .filter((link) => !!link)
    .map(([href = "", title]) =>
      h("a", { href, "aria-current": here.startsWith(href) && "page" }, title),
    );
}

const [, section, id] = /^(\/games|\/ladder)\/(.+)$/.exec(location.pathname) ?? [];
const loading = PAGES[section ? `${section}/ID` : location.pathname]?.();
const [main, nav] = [document.querySelector("main"), document.querySelector("nav")];

void poll(1000, async () => {
  /** @type {Server} */
  const server = await api("/server");
  const page = await loading;
  if (!main || !nav || !page) return false;
  void page.default(main, server, Number(id));
  show(nav, links(server));
  return false;
});
