/** @import {Page} from "playwright-core" */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  MARKUP,
  PHONE,
  fitsItsWidth,
  launch,
  overhear,
  serve,
  showsMarkupAsText,
  until,
  visitor,
} from "./rig.js";

/** Each tick waits for a press, so that no test races a clock. */
const STEPWISE =
  "serve --pace lockstep --tick-ms 0 --countdown 0 --wait 0.1 --start-length 6 --seed 1";
const COMPASS = ["north", "east", "south", "west"];

const browser = await launch();
after(() => browser.close());

/**
 * Turns right in the way that `press` does, and checks that the server's snake did.
 * @param {any[]} heard
 * @param {(compass: number) => Promise<unknown>} press
 */
async function turnRight(heard, press) {
  const newest = () => heard.findLast(({ type }) => type === "snapshot");
  const before = await until(newest);
  const wanted = (COMPASS.indexOf(before.snakes[0].heading) + 1) % 4;
  await press(wanted);
  await until(() => newest().tick > before.tick);
  assert.equal(newest().snakes[0].heading, COMPASS[wanted]);
  return newest().snakes[0];
}

/** @param {Page} page */
const arrows = (page) => (/** @type {number} */ compass) =>
  page.keyboard.press(`Arrow${["Up", "Right", "Down", "Left"][compass]}`);

test("a newcomer joins house bots in one click, steers, dies and plays again", async (t) => {
  const { url } = await serve(t, `${STEPWISE} --max-ticks 60`);
  const page = await visitor(t, browser);
  const heard = overhear(page);
  await page.goto(url);
  await page.getByRole("button", { name: "Play" }).click();
  await page.locator(".scores li", { hasText: "pathfinder 3" }).waitFor();

  await turnRight(heard, arrows(page));
  await turnRight(heard, () => page.keyboard.press("l"));
  const { body } = await turnRight(heard, arrows(page));
  await page.waitForFunction(([x, y]) => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const cell = canvas.width / 40;
    const pixels = canvas.getContext("2d")?.getImageData(x * cell, y * cell, cell, cell).data;
    return pixels?.join().includes("86,180,233,255");
  }, body[0]);

  const { death } = await turnRight(heard, arrows(page));
  assert.equal(death.cause, "self");
  await page.locator(".scores .you", { hasText: "4th · ran into itself" }).waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("Game 2").waitFor();
});

test("a reload and a dropped connection both take the seat back", async (t) => {
  const { url, api } = await serve(t, `${STEPWISE} --players 1`);
  const page = await visitor(t, browser);
  const heard = overhear(page);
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
  await turnRight(heard, arrows(page));
  for (const interrupt of [
    () => page.reload(),
    () => page.evaluate(() => dispatchEvent(new Event("cut"))),
  ]) {
    heard.length = 0;
    await interrupt();
    const start = await until(() => heard.find(({ type }) => type === "start"));
    assert.deepEqual([start.game, start.you], [1, 1]);
    await page.locator(".scores .you").waitFor();
    await page.locator(".card").waitFor({ state: "detached" });
    await turnRight(heard, arrows(page));
  }
  assert.equal((await api("/pits")).running, 1);
});

test("a phone steers by pad and by swipe, under a name made of markup", async (t) => {
  const { url, link } = await serve(t, `${STEPWISE} --players 1`);
  const [phone, other] = [await visitor(t, browser, PHONE), await visitor(t, browser, PHONE)];
  const heard = overhear(phone);
  await phone.goto(url);
  await phone.getByLabel("Your name").fill(MARKUP);
  await phone.getByRole("button", { name: "Play" }).tap();
  await showsMarkupAsText(phone);
  for (const address of [url, `${url}/games/1`, link]) {
    await other.goto(address);
    await showsMarkupAsText(other);
    await fitsItsWidth(other);
  }

  const touch = await phone.context().newCDPSession(phone);
  const swipe = async (/** @type {number} */ compass) => {
    const [dx = 0, dy = 0] =
      [
        [0, -60],
        [60, 0],
        [0, 60],
        [-60, 0],
      ][compass] ?? [];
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
  const pad = (/** @type {number} */ compass) => phone.locator(`.pad .${COMPASS[compass]}`).tap();
  for (const press of [pad, swipe, pad, swipe]) await turnRight(heard, press);
  await phone.getByRole("heading", { name: `${MARKUP} ate` }).waitFor();
  for (const path of ["/games", "/games/1"]) {
    await other.goto(url + path);
    await showsMarkupAsText(other);
    await fitsItsWidth(other);
  }
});

test("a name that the server refuses can be mended", async (t) => {
  const { url } = await serve(t, `${STEPWISE} --players 1`);
  const page = await visitor(t, browser);
  await page.goto(url);
  await page.getByLabel("Your name").fill("Ada\u202e");
  await page.keyboard.press("Enter");
  await page.locator(".card").getByLabel("Your name").fill("Ada");
  await page.keyboard.press("Enter");
  await page.locator(".scores .you", { hasText: "Ada" }).waitFor();
});
