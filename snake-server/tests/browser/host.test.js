/** @import {Page} from "playwright-core" */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { contestFile, launchBrowser, openPage, startServer, waitUntil } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const SMALL_PROJECTOR = { viewport: { width: 1280, height: 720 } };
const SMALL_GAMES = "[rules]\nwidth = 12\nheight = 12\nmax_ticks = 20";

/**
 * Whether each element that `selector` matches is wholly on the screen.
 * @param {Page} page
 * @param {string} selector
 */
function isOnScreen(page, selector) {
  return page.locator(selector).evaluateAll((all) => {
    const boxes = all.map((element) => element.getBoundingClientRect());
    return all.length > 0 && boxes.every(({ top, bottom }) => top >= 0 && bottom <= innerHeight);
  });
}

test("the console takes a double click as one, keeps a new token, and keeps focus on its row", async (t) => {
  const broken = { name: "Cy", bot: `cmd:'${process.execPath}' -e 0` };
  const file = (/** @type {string[]} */ names) =>
    contestFile('name = "League"', [
      ...names.map((name) => ({ name })),
      broken,
      { name: "Zed", bot: "random" },
    ]);
  const { link, api, cwd } = await startServer(t, "ladder contest.toml", file(["Bo"]));
  const host = await openPage(t, browser);
  await host.clock.install();
  await host.goto(link);
  /** @type {string[]} */
  const commands = [];
  host.on("request", (request) => {
    if (request.method() === "POST") commands.push(request.postDataJSON().command);
  });

  const reason = host.locator("td .error-text", { hasText: "Could not start" });
  const colour = await reason.evaluate((element) => getComputedStyle(element).color);
  assert.equal(colour, "rgb(255, 113, 102)");

  await host.getByRole("button", { name: "Pause" }).click();
  await host.getByRole("button", { name: "Resume" }).hover();
  await host.mouse.down({ clickCount: 2 });
  await host.mouse.up({ clickCount: 2 });

  host.on("dialog", (dialog) => dialog.accept());
  const row = host.getByRole("row", { name: /^Bo/ });
  const tokenOfBo = async () =>
    (await api("/host/slips")).slips.find((/** @type {any} */ { name }) => name === "Bo").token;
  const oldToken = await tokenOfBo();
  await row.getByRole("button", { name: "New token" }).press("Enter");
  await waitUntil(async () => (await tokenOfBo()) !== oldToken);
  await row.getByText(await tokenOfBo()).waitFor();
  assert.deepEqual(commands, ["pause", "reissue"]);

  writeFileSync(join(cwd, "contest.toml"), file(["Ada", "Bo"])["contest.toml"]);
  await host.getByRole("row", { name: /^Ada/ }).waitFor();
  const focused = await host.evaluate(() => document.activeElement?.getAttribute("data-command"));
  assert.deepEqual(JSON.parse(focused ?? "null"), { command: "reissue", name: "Bo" });
  await host.clock.runFor(7000);
  await host.locator(".toast p").waitFor({ state: "detached" });
  await row.getByText(await tokenOfBo()).waitFor();
});

test("the big screen leaves house bots for a person's newer game", async (t) => {
  const { url } = await startServer(t, "serve --tick-ms 60000 --countdown 0 --players 1");
  const screen = await openPage(t, browser, SMALL_PROJECTOR);
  const visitor = await openPage(t, browser);
  const watcher = await visitor.context().newPage();
  await watcher.goto(`${url}/watch`);
  await screen.goto(`${url}/screen`);
  await screen.locator(".game-header", { hasText: "House bots" }).waitFor();
  await visitor.goto(`${url}/play`);
  await screen.locator(".game-header", { hasText: "Main pit" }).waitFor();
});

test("the big screen pages through a ladder, and keeps the display awake or says that it cannot", async (t) => {
  const entrants = Array.from({ length: 12 }, (_, index) => ({ name: `Bot ${index}` }));
  const { url } = await startServer(
    t,
    "ladder contest.toml",
    contestFile('name = "League"', entrants),
  );
  const screen = await openPage(t, browser, SMALL_PROJECTOR);
  // As on plain HTTP at a network address, unless the address asks for a lock.
  await screen.addInitScript(() => {
    Reflect.deleteProperty(Navigator.prototype, "wakeLock");
    const request = async (/** @type {string} */ type) => ((document.body.dataset.lock = type), {});
    if (location.search) Object.assign(navigator, { wakeLock: { request } });
  });
  await screen.goto(`${url}/screen?lock`);
  await screen.locator("body[data-lock=screen]").waitFor();
  await screen.getByText("Season 1 · 0 games · 1 to 9 of 12").waitFor();
  assert(await screen.getByText("cannot keep the screen awake").isHidden());
  await waitUntil(() => isOnScreen(screen, "tbody tr"));

  await screen.goto(`${url}/screen`);
  await screen.getByText("cannot keep the screen awake").waitFor();
  await screen.getByText("10 to 12 of 12").waitFor();
  await screen.getByRole("row", { name: "Bot 9" }).waitFor();
});

test("under --auto, a podium of large teams fits the big screen and outlasts the server", async (t) => {
  const teams = ["Adders", "Boas", "Cobras", "Diamondback Rattlesnakes"];
  const rows = teams.flatMap((team) =>
    Array.from(
      { length: 8 },
      (_, index) => `Student ${index} of the ${team},${team},${team === "Adders" ? "" : "greedy"}`,
    ),
  );
  const settings = `name = "Cup"\nroster = "class.csv"\nformat = "knockout"\nseats = 2\ngames = 1\ngrace = 600\n${SMALL_GAMES}`;
  const { url, api } = await startServer(t, "fest contest.toml --auto", {
    ...contestFile(settings, []),
    "class.csv": ["name,team,bot", ...rows].join("\n"),
  });
  const screen = await openPage(t, browser, SMALL_PROJECTOR);
  await screen.goto(`${url}/screen`);
  // The fest waits for the one team that must connect.
  await screen.getByText("Waiting for Adders").waitFor();
  await api("/host/commands", { command: "forfeit" });
  await screen.waitForEvent("requestfailed");
  await screen.waitForEvent("requestfailed");
  await screen.locator(".podium").waitFor();
  await waitUntil(() => isOnScreen(screen, "h1, .podium li"));
  assert(await screen.locator(".error-banner").isHidden());
});
