/**
 * The entry point. It loads the page module for the current URL, and fills in the navigation.
 *
 * @import {ServerInfo} from "./api-types.js"
 *
 * @typedef {(main: HTMLElement, server: ServerInfo, id: number) => unknown} Page
 */

import { api, poll } from "./api.js";
import { ConnectionState } from "./connection-state.js";
import { h, render } from "./dom.js";
import { showCalls } from "./entrant/call-banner.js";
import { acceptDroppedFiles } from "./replay/open-files.js";
import { storedHostSecret, storedToken } from "./storage.js";

/**
 * The server has the same list of routes, and serves its error page for any other path.
 * @type {Record<string, () => Promise<{default: Page}>>}
 */
const PAGES = {
  "/": () => import("./pages/home.js"),
  "/play": () => import("./pages/play.js"),
  "/watch": () => import("./pages/watch.js"),
  "/games": () => import("./pages/games.js"),
  "/games/ID": () => import("./pages/game.js"),
  "/replays/ID": () => import("./pages/replay.js"),
  "/editor": () => import("./pages/editor.js"),
  "/fest": () => import("./pages/fest.js"),
  "/screen": () => import("./pages/big-screen.js"),
  "/ladder": () => import("./pages/ladder.js"),
  "/ladder/ID": () => import("./pages/ladder-bot.js"),
  "/me": () => import("./pages/entrant.js"),
  "/host": () => import("./pages/host-console.js"),
  "/host/slips": () => import("./pages/token-slips.js"),
};

const currentPath = location.search === "?heat" ? "/me" : location.pathname;

/** @param {ServerInfo} server */
function navLinks({ contest, editor }) {
  const all = [
    ["/play", contest?.kind === "fest" ? "Practice" : "Play"],
    !contest && ["/watch", "Watch"],
    contest && [`/${contest.kind}`, contest.kind === "fest" ? "Fest" : "Ladder"],
    editor && ["/editor", "Code"],
    ["/games", "Games"],
    contest && ["/me", storedToken.get() ? "Me" : "Sign in"],
    storedHostSecret.get() !== null && ["/host", "Console"],
  ];
  return all
    .filter((link) => !!link)
    .map(([href = "", title]) =>
      h("a", { href, "aria-current": currentPath.startsWith(href) && "page" }, title),
    );
}

// A path such as /games/7 is the route /games/ID, with the id 7.
const [, section, id] = /^(\/games|\/ladder|\/replays)\/(.+)$/.exec(location.pathname) ?? [];
const pageModule = PAGES[section ? `${section}/ID` : location.pathname]?.().catch((error) => {
  new ConnectionState("http").refused("this page could not be loaded: try reloading it");
  console.error(error);
});
const main = document.querySelector("main");
const nav = document.querySelector("nav");
acceptDroppedFiles(location.pathname === "/play");

// Polling retries until the server has answered once.
void poll(1000, async () => {
  /** @type {ServerInfo} */
  const server = await api("/server");
  const page = await pageModule;
  if (!main || !nav || !page) return false;
  void page.default(main, server, Number(id));
  if (server.contest?.kind === "fest") showCalls(main, currentPath === "/me");
  render(nav, navLinks(server));
  return false;
});
