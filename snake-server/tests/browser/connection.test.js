/**
 * What pages show a few seconds after something happens to their connection.
 *
 * @import {Page} from "playwright-core"
 */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  STILL,
  assertLasts,
  contestFile,
  launchBrowser,
  openPage,
  startServer,
  waitUntil,
} from "./harness.js";

/** A game starts at once, and each of its ticks waits for a press. */
const LOCKSTEP_FLAGS = "serve --pace lockstep --tick-ms 0 --countdown 0 --wait 0.1 --players 1";

const browser = await launchBrowser();
after(() => browser.close());

/** @param {Page} page */
const liveTags = (page) => page.locator(".tag.live").filter({ visible: true });

test("a stopped server is said to have stopped, until it is started again", async (t) => {
  const { url, stop } = await startServer(t, LOCKSTEP_FLAGS);
  const player = await openPage(t, browser, STILL);
  const home = await openPage(t, browser, STILL);
  await player.goto(`${url}/play`);
  await player.locator(".scores .you").waitFor();
  await home.goto(url);
  await home.locator(".game-preview .tag.live").waitFor();

  await stop("SIGINT");
  assert.doesNotMatch(await assertLasts(player, "The server has stopped."), /Trying again/);
  await home.locator(".error-banner").waitFor();
  assert.equal(await liveTags(home).count(), 0);

  await startServer(t, `${LOCKSTEP_FLAGS} --web-port ${new URL(url).port}`);
  await player.getByRole("button", { name: "Play again" }).click();
  await player.locator(".scores .you").waitFor();
  for (const page of [player, home])
    await page.locator(".error-banner").waitFor({ state: "hidden" });
});

test("no board is marked Live once the server is killed", async (t) => {
  const { url, stop } = await startServer(t, LOCKSTEP_FLAGS);
  const player = await openPage(t, browser, STILL);
  await player.goto(`${url}/play`);
  await player.locator(".scores .you").waitFor();
  const [watch, game] = [await openPage(t, browser, STILL), await openPage(t, browser, STILL)];
  await watch.goto(`${url}/watch?pit=main`);
  await game.goto(`${url}/games/1`);
  for (const page of [watch, game]) await liveTags(page).waitFor();

  await stop("SIGKILL");
  const notice = "The server is not answering. Trying again…";
  await Promise.all([player, watch, game].map((page) => assertLasts(page, notice)));
  for (const page of [watch, game]) assert.equal(await liveTags(page).count(), 0);

  await startServer(t, `${LOCKSTEP_FLAGS} --web-port ${new URL(url).port}`);
  await player.getByText("It ended while this page had no connection.").waitFor();
  await watch.getByText("Waiting for the next game…").waitFor();
  assert.equal(await liveTags(watch).count(), 0);
});

test("the reason for a refusal stays, and names what is at fault", async (t) => {
  const { url } = await startServer(t, `${LOCKSTEP_FLAGS} --max-games 1`);
  const first = await openPage(t, browser, STILL);
  const second = await openPage(t, browser, STILL);
  await first.goto(`${url}/play`);
  await first.locator(".scores .you").waitFor();
  await second.goto(`${url}/play`);
  assert.doesNotMatch(await assertLasts(second, "(--max-games)"), /Trying again/);
  await second.getByRole("button", { name: "Try again" }).waitFor();

  const pit = "x".repeat(25);
  await first.goto(`${url}/watch?pit=${pit}`);
  await second.goto(`${url}/play?pit=${pit}`);
  const texts = [first, second].map((page) => assertLasts(page, "The pit's name"));
  for (const text of await Promise.all(texts))
    assert.doesNotMatch(text, /Your name|Trying|Waiting/);
});

test("a player who leaves a game by a link gets the lobby that they asked for", async (t) => {
  const flags = "serve --pace lockstep --tick-ms 0 --countdown 600 --wait 600 --players 2";
  const { url, api } = await startServer(t, flags);
  const [ada, bo] = [await openPage(t, browser, STILL), await openPage(t, browser, STILL)];
  for (const page of [ada, bo]) await page.goto(`${url}/play`);
  for (const page of [ada, bo]) await page.locator(".scores .you").waitFor();

  await ada.getByRole("link", { name: "Play", exact: true }).click();
  await bo.goto(`${url}/play?pit=other`);
  await Promise.all([ada, bo].map((page) => assertLasts(page, "1 of 2 seats taken")));
  const { waiting } = await api("/pits");
  assert.deepEqual(waiting.map((/** @type {any} */ { pit }) => pit).sort(), ["main", "other"]);
});

test("an entrant is told of a pause, a void game and a new token", async (t) => {
  const settings = `name = "Cup"\ngames = 1\nseed = 1\ncountdown = 0\ntick_ms = 2000`;
  /** @type {Record<string, string>[]} */
  const entrants = ["Ada", "Bo"].map((name) => ({ name, division: "human" }));
  const { url, api } = await startServer(t, "fest contest.toml", contestFile(settings, entrants));
  const command = async (/** @type {object} */ body) =>
    assert.equal((await api("/host/commands", body)).error, undefined);
  const [ada, bo] = [await openPage(t, browser, STILL), await openPage(t, browser, STILL)];
  const { slips } = await api("/host/slips");
  for (const [index, page] of [ada, bo].entries()) {
    await page.goto(`${url}/me#${slips[index].token}`);
    await page.getByRole("link", { name: "Take your seat" }).first().click();
    await page.getByRole("heading", { name: "Ready" }).waitFor();
  }
  await command({ command: "start" });
  const { game } = await waitUntil(async () => (await api("/pits")).games[0]);
  await command({ command: "pause" });

  await ada.getByRole("heading", { name: "Paused" }).waitFor();
  let newSockets = 0;
  ada.on("websocket", () => newSockets++);
  // A page would give up on a socket that was silent for this long in a running game.
  for (const page of [ada, bo]) await assertLasts(page, /^Paused$/);
  assert.equal(newSockets, 0);

  await command({ command: "replay", game });
  assert.doesNotMatch(await assertLasts(ada, "does not count"), /wins|You win|You came|You tied/);

  await command({ command: "reissue", name: "Ada" });
  await ada.locator(".card").getByRole("link", { name: "Sign in" }).waitFor();
  assert.doesNotMatch(
    await assertLasts(ada, "that token no longer works"),
    /Trying again|the slip/,
  );
  assert.equal(newSockets, 0);
});

test("a request is repeated only if its error can pass", async (t) => {
  const { url, api } = await startServer(t, `${LOCKSTEP_FLAGS} --max-ticks 1`);
  const page = await openPage(t, browser, STILL);
  await page.goto(`${url}/play`);
  await page.locator(".scores .you").waitFor();
  await page.keyboard.press("l");
  await waitUntil(async () => (await api("/games")).games[0]);

  let status = 0;
  let requests = 0;
  await page.route(/\/api\/games(\?|\/1\/snapshots)/, (route) => {
    requests += 1;
    return status
      ? route.fulfill({ status, json: { error: `error ${status}` } })
      : route.fallback();
  });
  status = 429;
  await page.goto(`${url}/games/1`);
  await page.getByText("Error 429. Trying again…").waitFor();
  status = 503;
  await page.getByText("Error 503. Trying again…").waitFor();
  status = 0;
  await page.getByText("Tick 1").waitFor();
  await page.locator(".error-banner").waitFor({ state: "hidden" });

  status = 500;
  for (const path of ["/games/1", "/"]) {
    requests = 0;
    await page.goto(url + path);
    assert.doesNotMatch(await assertLasts(page, "Error 500."), /Trying again/);
    assert.equal(requests, 1);
  }
});
