/**
 * Levels, the classic game and friends' pits.
 *
 * @import {Page} from "playwright-core"
 */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  MARKUP,
  SMALL_PHONE,
  STILL,
  assertLasts,
  assertMarkupIsText,
  assertNoHorizontalScroll,
  launchBrowser,
  openPage,
  startServer,
  waitUntil,
} from "./harness.js";

/** Each tick waits for a press, so that no test races a clock. */
const LOCKSTEP_FLAGS = "serve --pace lockstep --tick-ms 0 --countdown 0 --seed 1";

const browser = await launchBrowser();
after(() => browser.close());

/**
 * @param {Page} page
 * @param {string} name
 */
const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * Circles until the game is over. A snake shorter than five cells survives that.
 * @param {...Page} pages
 */
function playToTheEnd(...pages) {
  return waitUntil(async () => {
    for (const page of pages) await page.keyboard.press("l");
    const counts = await Promise.all(pages.map((page) => page.locator(".card.result").count()));
    return counts.every(Boolean);
  });
}

test("the level starts on easy, chooses the bots, and is remembered", async (t) => {
  const { url } = await startServer(t, `${LOCKSTEP_FLAGS} --wait 0.1 --players 2`);
  const page = await openPage(t, browser, STILL);
  await page.goto(url);
  assert(await page.getByLabel("Easy").isChecked());
  await page.getByLabel("Hard").check();
  await button(page, "Play").click();
  await page.locator(".scores li", { hasText: "pathfinder" }).waitFor();
  await page.goto(url);
  assert(await page.getByLabel("Hard").isChecked());
});

test("the host's choice of bot holds until the player chooses a level", async (t) => {
  const { url, api } = await startServer(t, `${LOCKSTEP_FLAGS} --wait 600 --house champion`);
  const page = await openPage(t, browser, STILL);
  const lobby = async () => (await api("/pits")).waiting[0];
  await page.goto(`${url}/play`);
  assert(await page.getByLabel("Host's choice").isChecked());
  assert.equal((await lobby()).level, undefined);
  await page.getByLabel("Normal").check();
  await waitUntil(async () => (await lobby()).level === "normal");
});

test("Join keeps the name that was typed, and a death keeps the rival's", async (t) => {
  const { url } = await startServer(t, `${LOCKSTEP_FLAGS} --wait 600 --players 2 --max-ticks 1`);
  const [rival, page] = [await openPage(t, browser, STILL), await openPage(t, browser, STILL)];
  // No short game is sure to end in a collision, so the server's account of this one is changed.
  await page.routeWebSocket(/\/ws$/, (socket) => {
    socket.connectToServer().onMessage((text) => {
      const message = JSON.parse(String(text));
      if (message.type === "end") message.results[1].death = { tick: 1, cause: "body", by: 1 };
      socket.send(JSON.stringify(message));
    });
  });
  await rival.goto(url);
  await rival.getByLabel("Your name").fill("Evil itself");
  await button(rival, "Play").click();
  await page.goto(url);
  await page.getByLabel("Your name").fill("Ada");
  await page.getByRole("link", { name: "Join" }).click();
  await page.locator(".scores .you", { hasText: "Ada" }).waitFor();
  await playToTheEnd(rival, page);
  await page.getByText("You ran into Evil itself.").waitFor();
});

test("the classic game pauses by key, by touch and when its tab is hidden", async (t) => {
  const { url } = await startServer(t, "serve --countdown 600");
  const page = await openPage(t, browser, SMALL_PHONE);
  await page.goto(url);
  await page.getByRole("link", { name: "Play alone" }).tap();
  const hide = () => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    Reflect.deleteProperty(document, "hidden");
  };
  const space = () => page.keyboard.press("Space");
  const tap = (/** @type {string} */ name) => () => button(page, name).tap();
  for (const [pause, resume] of /** @type {const} */ ([
    [space, space],
    [tap("Pause"), tap("Resume")],
  ])) {
    await page.locator(".countdown").waitFor();
    await pause();
    await button(page, "Resume").waitFor();
    await resume();
  }
  await page.locator(".countdown").waitFor();
  await page.evaluate(hide);
  await assertLasts(page, "Paused");
  await page.reload();
  await button(page, "Resume").waitFor();
  await assertNoHorizontalScroll(page);
});

test("the classic game keeps the best score", async (t) => {
  const { url, api } = await startServer(t, "serve --countdown 0");
  const page = await openPage(t, browser, STILL);
  // Steers to the first apple, and then goes straight on.
  await page.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      constructor(/** @type {string | URL} */ address) {
        super(address);
        this.addEventListener("message", ({ data }) => {
          const { type, apples, snakes } = JSON.parse(data);
          if (type !== "snapshot" || !snakes[0].alive || snakes[0].score > 0) return;
          const [dx, dy] = [0, 1].map((axis) => apples[0][axis] - snakes[0].body[0][axis]);
          const wanted = [dx && (dx > 0 ? "east" : "west"), dy && (dy > 0 ? "south" : "north")];
          const reverse = { north: "south", south: "north", east: "west", west: "east" }[
            /** @type {"north"} */ (snakes[0].heading)
          ];
          const to = wanted.find((direction) => direction && direction !== reverse) ?? "left";
          this.send(JSON.stringify({ type: "turn", to }));
        });
      }
    };
  });
  await page.goto(`${url}/play?solo`);
  // A slow machine may miss the apple, and then plays again.
  for (let games = 1; ; games++) {
    await waitUntil(async () => (await api("/games")).games[0]?.game === games);
    await page.locator(`.card a[href="/games/${games}"]`).waitFor();
    if (await page.getByText("A new best score!").isVisible()) break;
    assert(games < 20, "no apple was eaten");
    await button(page, "Play again").click();
  }
  const { score } = (await api("/games")).games[0].results[0];
  await page.getByRole("heading", { name: `You ate ${score} apple` }).waitFor();
  await page.reload();
  // The game that the reload starts may already have done better.
  assert(Number(await page.locator(".best-score b").innerText()) >= score);
});

test("friends share a link, start together, keep a tally and are joined by a latecomer", async (t) => {
  const { url, api } = await startServer(t, `${LOCKSTEP_FLAGS} --wait 0.1 --max-ticks 2`);
  const ada = await openPage(t, browser, STILL);
  const bo = await openPage(t, browser, STILL);
  const late = await openPage(t, browser, STILL);
  await ada.goto(url);
  await ada.getByLabel("Your name").fill(MARKUP);
  await ada.getByRole("link", { name: "Play with friends" }).click();
  const link = await ada.getByLabel("Link to this pit").inputValue();
  await bo.goto(link);
  await assertLasts(ada, "2 of 8 seats taken");
  await assertMarkupIsText(bo);
  assert.equal((await api("/pits")).running, 0);

  await button(bo, "Start").click();
  for (const page of [ada, bo]) await page.locator(".scores .you").waitFor();
  // A link that has lost its flag leads to the same pit.
  await late.goto(link.replace("&friends", ""));
  await late.locator(".scores li", { hasText: MARKUP }).waitFor();
  await assertLasts(late, "Your friends are playing. You are in the next game.");
  assert.equal((await api("/pits")).running, 1);

  await playToTheEnd(ada, bo);
  for (const page of [ada, late]) {
    await page.getByText("3 of 8 seats taken").waitFor();
    const row = page.getByRole("row", { name: MARKUP });
    assert.equal(await row.getByRole("cell").last().innerText(), "1");
  }
  await button(late, "Start").click();
  await ada.locator(".scores li").nth(2).waitFor();
  await late.locator(".scores .you").waitFor();
});

test("the smallest phone shows the player's score, and all of the result card", async (t) => {
  const { url } = await startServer(t, `${LOCKSTEP_FLAGS} --wait 0.1 --max-ticks 1`);
  const page = await openPage(t, browser, SMALL_PHONE);
  /** @param {string} selector */
  const waitUntilUncovered = (selector) =>
    page.waitForFunction((selector) => {
      const element = document.querySelector(selector);
      if (!element) return false;
      const { x, width, top, bottom } = element.getBoundingClientRect();
      const isOnTop = (/** @type {number} */ y) =>
        element.contains(document.elementFromPoint(x + width / 2, y));
      return isOnTop(top + 2) && isOnTop(bottom - 2);
    }, selector);
  await page.goto(`${url}/play`);
  for (const selector of [".own-apples b", ".you .score"]) await waitUntilUncovered(selector);
  await playToTheEnd(page);
  for (const selector of [".card h2", ".card .button"]) await waitUntilUncovered(selector);
  await assertNoHorizontalScroll(page);
});
