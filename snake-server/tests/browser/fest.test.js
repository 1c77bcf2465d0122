/** @import {Page} from "playwright-core" */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  MARKUP,
  PHONE,
  PROJECTOR,
  assertMarkupIsText,
  assertNoHorizontalScroll,
  contestFile,
  launchBrowser,
  openPage,
  startServer,
  waitUntil,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/**
 * @param {Page} host
 * @param {string} name
 */
const clickButton = (host, name) => host.getByRole("button", { name, exact: true }).first().click();

test("the host runs a fest by mouse, and the room follows it to its podium", async (t) => {
  const settings = `name = "Cup"\nformat = "knockout"\ngames = 1\nseed = 1\ncountdown = 2\nmin_tick_ms = 20
    [rules]\nwidth = 14\nheight = 14\nmax_ticks = 60`;
  const entrants = [MARKUP, "Bo", "Cy", "Di", "Ed"].map((name) => ({ name, bot: "greedy" }));
  const { url, link, api } = await startServer(
    t,
    "fest contest.toml",
    contestFile(settings, entrants),
  );
  const host = await openPage(t, browser);
  const screen = await openPage(t, browser, PROJECTOR);
  const phone = await openPage(t, browser, PHONE);
  await host.goto(link);
  await screen.goto(`${url}/screen`);
  await phone.goto(`${url}/fest`);
  await screen.getByRole("heading", { name: "Up next" }).waitFor();
  assert.equal(host.url(), `${url}/host`, "the secret is still in the address bar");
  await assertMarkupIsText(host);
  await assertMarkupIsText(phone);

  const headers = { "If-None-Match": (await fetch(`${url}/api/fest`)).headers.get("ETag") ?? "" };
  const conditionalStatus = async () => (await fetch(`${url}/api/fest`, { headers })).status;
  assert.equal(await conditionalStatus(), 304);

  await clickButton(host, "Start the whole round");
  const final = host.locator(".heat.drawn", { hasText: "Final" });
  await final.waitFor();
  await waitUntil(async () => (await api("/pits")).games.length === 0);
  // The final is paused in its countdown, so that it cannot end before a slow screen shows it.
  const pauseFinal = async () => {
    await waitUntil(async () => (await api("/pits")).games.length > 0);
    await api("/host/commands", { command: "pause" });
  };
  await Promise.all([final.getByRole("button", { name: "Start" }).click(), pauseFinal()]);
  await screen.locator(".game-header", { hasText: "Final" }).waitFor();
  await api("/host/commands", { command: "resume" });
  await phone.locator(".podium").waitFor();

  assert.equal(await conditionalStatus(), 200);
  const { podium } = (await api("/fest")).divisions[0];
  for (const page of [phone, screen]) {
    await page.locator(".podium").waitFor();
    const shown = await page.locator(".podium .name").allTextContents();
    assert.deepEqual(
      shown,
      podium.map((/** @type {any} */ { name }) => name),
    );
    await assertNoHorizontalScroll(page);
  }
  const steps = await screen
    .locator(".podium-block")
    .evaluateAll((all) => all.map((step) => step.getBoundingClientRect().x));
  assert(Number(steps[1]) < Number(steps[0]) && Number(steps[0]) < Number(steps[2]));

  host.on("dialog", (dialog) => dialog.accept());
  await clickButton(host, "Redo game 1");
  await phone.locator(".replays .void").first().waitFor();
});

test("entrants sign in, see their heat and play it, and no secret leaks", async (t) => {
  const settings = `name = "Cup"\ngames = 1\nseed = 1\ncountdown = 0\ntick_ms = 100`;
  const entrants = ["Ada", MARKUP].map((name) => ({ name, division: "human" }));
  const { url, link, secret, api, output } = await startServer(
    t,
    "fest contest.toml",
    contestFile(settings, entrants),
  );
  const host = await openPage(t, browser);
  const ada = await openPage(t, browser, PHONE);
  const rival = await openPage(t, browser, PHONE);
  await host.goto(link);
  await host.getByRole("link", { name: "Token slips" }).click();
  const tokenOf = (/** @type {string} */ name) =>
    waitUntil(() => host.locator(".slip", { hasText: name }).locator(".token").textContent());
  const tokens = [await tokenOf("Ada"), await tokenOf(MARKUP)];
  await assertMarkupIsText(host);
  assert(
    await host
      .locator("img.qr")
      .first()
      .evaluate((/** @type {HTMLImageElement} */ qr) =>
        qr.decode().then(() => qr.naturalWidth > 20),
      ),
  );
  const logged = output.length;

  await ada.goto(`${url}/me`);
  await ada.getByLabel("Token").fill("2222222222");
  await ada.keyboard.press("Enter");
  await ada.getByText("That token is not an entrant's").waitFor();
  await ada.getByLabel("Token").fill(`${tokens[0]?.toUpperCase().replace(/(.{5})/, "$1 ")}`);
  await ada.keyboard.press("Enter");
  await ada.getByText(`against ${MARKUP}`).waitFor();
  await rival.goto(`${url}/me#${tokens[1]}`);
  await rival.getByText("against Ada").waitFor();
  await assertNoHorizontalScroll(rival);
  for (const page of [ada, rival]) await page.getByRole("link", { name: "Take your seat" }).tap();

  await host.goto(`${url}/host`);
  await waitUntil(async () => (await host.getByText("Ready", { exact: true }).count()) === 2);
  await clickButton(host, "Pause");
  await ada.getByText("Paused.").waitFor();
  await clickButton(host, "Resume");
  await clickButton(host, "Start");
  await ada.locator(".scores .you", { hasText: "Ada" }).waitFor();
  const game = await waitUntil(async () => (await api("/games")).games[0]);
  assert.equal(game.contest, "Cup");

  const replies = await Promise.all(
    ["/server", "/fest", "/standings", "/games", "/pits"].map((path) => api(path)),
  );
  const seen = JSON.stringify([replies, output.slice(logged)]);
  for (const hidden of [secret, ...tokens]) assert(!seen.includes(hidden), seen);

  host.on("dialog", (dialog) => dialog.accept());
  await host.getByRole("row", { name: "Ada" }).getByRole("button", { name: "New token" }).click();
  await ada.locator(".card").getByRole("link", { name: "Sign in" }).waitFor();
});

test("the console shows nothing and does nothing without the secret", async (t) => {
  const entrants = ["Ada", "Bo"].map((name) => ({ name, bot: "greedy" }));
  const { url, link, api } = await startServer(
    t,
    "fest contest.toml",
    contestFile('name = "Cup"', entrants),
  );
  const page = await openPage(t, browser);
  for (const path of ["/host", "/host/slips#guess"]) {
    await page.goto(url + path);
    await page.getByRole("heading", { name: "For the host" }).waitFor();
    assert.equal(await page.getByText("Ada").count(), 0);
  }
  await page.getByText("That is not the host's secret").waitFor();
  const status = await page.evaluate(async () => {
    const post = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: '{"command":"pause"}',
    };
    return (await fetch("/api/host/commands", post)).status;
  });
  assert.deepEqual([status, (await api("/fest")).paused], [401, null]);
  assert.match(
    (await api("/host/commands", { command: "add", name: "Cy", bot: "cmd:true" })).error,
    /unknown field `bot`/,
  );

  await page.goto(`${url}/host`);
  await page.getByLabel("Link or secret").fill(link);
  await page.keyboard.press("Enter");
  await page.getByLabel("A latecomer's name").fill("Cy");
  await clickButton(page, "Add");
  await page.getByRole("row", { name: "Cy" }).waitFor();
});
