/** @import {Page} from "playwright-core" */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  IS_FIREFOX,
  MARKUP,
  PHONE,
  assertMarkupIsText,
  assertNoHorizontalScroll,
  launchBrowser,
  openPage,
  recordMessages,
  startServer,
  waitUntil,
} from "./harness.js";

/** Each tick waits for a press, so that no test races a clock. */
const LOCKSTEP_FLAGS =
  "serve --pace lockstep --tick-ms 0 --countdown 0 --wait 0.1 --start-length 6 --seed 1";
const DIRECTIONS = ["north", "east", "south", "west"];

const browser = await launchBrowser();
after(() => browser.close());

/**
 * Turns right by calling `press`, and checks that the snake turned on the server.
 * @param {any[]} messages
 * @param {(directionIndex: number) => Promise<unknown>} press
 */
async function turnRight(messages, press) {
  const newest = () => messages.findLast(({ type }) => type === "snapshot");
  const before = await waitUntil(newest);
  const wanted = (DIRECTIONS.indexOf(before.snakes[0].heading) + 1) % 4;
  await press(wanted);
  await waitUntil(() => newest().tick > before.tick);
  assert.equal(newest().snakes[0].heading, DIRECTIONS[wanted]);
  return newest().snakes[0];
}

/** @param {Page} page */
const arrowKeys = (page) => (/** @type {number} */ directionIndex) =>
  page.keyboard.press(`Arrow${["Up", "Right", "Down", "Left"][directionIndex]}`);

test("a newcomer joins built-in bots in one click, steers, dies and plays again", async (t) => {
  const { url } = await startServer(t, `${LOCKSTEP_FLAGS} --max-ticks 60`);
  const page = await openPage(t, browser);
  const messages = recordMessages(page);
  await page.goto(url);
  await page.getByRole("button", { name: "Play" }).click();
  await page.locator(".scores li", { hasText: "greedy 3" }).waitFor();

  await turnRight(messages, arrowKeys(page));
  await turnRight(messages, () => page.keyboard.press("l"));
  const { body } = await turnRight(messages, arrowKeys(page));
  await page.waitForFunction(([x, y]) => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const cell = canvas.width / 40;
    const pixels = canvas.getContext("2d")?.getImageData(x * cell, y * cell, cell, cell).data;
    return pixels?.join().includes("86,180,233,255");
  }, body[0]);

  const { death } = await turnRight(messages, arrowKeys(page));
  assert.equal(death.cause, "self");
  await page.locator(".scores .you", { hasText: "4th · ran into itself" }).waitFor();
  await page.getByRole("heading", { name: "You came 4th of 4" }).waitFor();
  assert.match(await page.locator(".card").innerText(), /^You came 4th of 4\s+with 0 apples/);
  await page.keyboard.press("Enter");
  await page.getByText("Game 2").waitFor();
});

test("a reload and a dropped connection both take the seat back", async (t) => {
  const { url, api } = await startServer(t, `${LOCKSTEP_FLAGS} --players 1`);
  const page = await openPage(t, browser);
  const messages = recordMessages(page);
  await page.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      constructor(/** @type {string | URL} */ address) {
        super(address);
        addEventListener("cut", () => this.close());
      }
    };
  });
  await page.goto(`${url}/play`);
  await page.locator(".scores .you").waitFor();
  await turnRight(messages, arrowKeys(page));
  for (const interrupt of [
    () => page.reload(),
    () => page.evaluate(() => dispatchEvent(new Event("cut"))),
  ]) {
    messages.length = 0;
    await interrupt();
    const start = await waitUntil(() => messages.find(({ type }) => type === "start"));
    assert.deepEqual([start.game, start.you], [1, 1]);
    await page.locator(".scores .you").waitFor();
    await page.locator(".card").waitFor({ state: "detached" });
    await turnRight(messages, arrowKeys(page));
  }
  assert.equal((await api("/pits")).running, 1);
});

const needsTouch = { skip: IS_FIREFOX && "only Chromium can be sent touches" };

test("a phone steers by pad and by swipe, under a name made of markup", needsTouch, async (t) => {
  const { url, link } = await startServer(t, `${LOCKSTEP_FLAGS} --players 1`);
  const phone = await openPage(t, browser, PHONE);
  const other = await openPage(t, browser, PHONE);
  const messages = recordMessages(phone);
  await phone.goto(url);
  await phone.getByLabel("Your name").fill(MARKUP);
  await phone.getByRole("button", { name: "Play" }).tap();
  await assertMarkupIsText(phone);
  for (const address of [url, `${url}/games/1`, link]) {
    await other.goto(address);
    await assertMarkupIsText(other);
    await assertNoHorizontalScroll(other);
  }

  const touch = await phone.context().newCDPSession(phone);
  const swipe = async (/** @type {number} */ directionIndex) => {
    const offsets = [
      [0, -60],
      [60, 0],
      [0, 60],
      [-60, 0],
    ];
    const [dx = 0, dy = 0] = offsets[directionIndex] ?? [];
    await touch.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ x: 190, y: 230 }],
    });
    await touch.send("Input.dispatchTouchEvent", {
      type: "touchMove",
      touchPoints: [{ x: 190 + dx, y: 230 + dy }],
    });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const pad = (/** @type {number} */ directionIndex) =>
    phone.locator(`.dpad .${DIRECTIONS[directionIndex]}`).tap();
  for (const press of [pad, swipe, pad, swipe]) await turnRight(messages, press);
  await phone.getByRole("heading", { name: "You ate" }).waitFor();
  for (const path of ["/games", "/games/1"]) {
    await other.goto(url + path);
    await assertMarkupIsText(other);
    await assertNoHorizontalScroll(other);
  }
});

test("a name that the server refuses can be corrected", async (t) => {
  const { url } = await startServer(t, `${LOCKSTEP_FLAGS} --players 1`);
  const page = await openPage(t, browser);
  await page.goto(url);
  await page.getByLabel("Your name").fill("Ada\u202e");
  await page.keyboard.press("Enter");
  await page.locator(".card").getByLabel("Your name").fill("Ada");
  await page.keyboard.press("Enter");
  await page.locator(".scores .you", { hasText: "Ada" }).waitFor();
});
