import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  assertNoHorizontalScroll,
  contestFile,
  launchBrowser,
  openPage,
  startServer,
  waitUntil,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const NARROW_PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const LONG_NAME = "W".repeat(24);

/** A bot that exits as soon as it is shown a game. */
const CRASHER = `console.log('{"type":"hello","protocol":1}\\n{"type":"ready"}');
  process.stdin.on("data", (text) => String(text).includes('"snapshot"') && process.exit(3));`;

test("a ladder's games, seasons, rules and losses can be found, after a change of capitals too", async (t) => {
  const file = (/** @type {string} */ name, /** @type {number} */ width) =>
    contestFile(
      `name = "League"\nseats = 2\nseed = 1\ntick_ms = 20000\ngames_per_hour = 72000\n[rules]\nwidth = ${width}\nheight = 12\nmax_ticks = 30\nwinner = "survival"`,
      [
        { name, bot: `cmd:'${process.execPath}' crasher.cjs` },
        { name: LONG_NAME, bot: "pathfinder" },
        { name: "Ada", bot: "pathfinder" },
      ],
    );
  const files = { ...file("Crashy", 12), "crasher.cjs": CRASHER };
  const { url, api, cwd } = await startServer(t, "ladder contest.toml", files);
  await waitUntil(async () => {
    const { standings, benched } = await api("/ladder");
    const established = standings.filter((/** @type {any} */ bot) => !bot.provisional);
    return benched.length === 1 && established.length === 2;
  });
  writeFileSync(join(cwd, "contest.toml"), file("CRASHY", 13)["contest.toml"]);
  await waitUntil(async () => (await api("/games?contest=League&season=2")).games?.length);
  await api("/host/commands", { command: "pause" });
  await waitUntil(async () => (await api("/ladder")).running.length === 0);

  const page = await openPage(t, browser, NARROW_PHONE);
  await page.goto(`${url}/ladder`);
  await page.locator(".season-dates", { hasText: /^Since \d+ \w+/ }).waitFor();
  await page
    .locator(".season-rules .changed", { hasText: "13 × 12" })
    .getByText("Season 1: 12 × 12")
    .waitFor();
  await page.getByRole("link", { name: "Season 1" }).click();
  await page.locator(".season-dates", { hasText: /\d\d:\d\d to \d+ \w+/ }).waitFor();
  await page.getByText("Bots are ranked by their floor").waitFor();
  const { standings } = await api("/standings?season=1");
  const { floor } = standings.find((/** @type {any} */ { name }) => name === LONG_NAME);
  const cell = page
    .getByRole("row", { name: LONG_NAME })
    .getByRole("cell", { name: floor.toFixed(1), exact: true });
  const { x, width } = await waitUntil(() => cell.first().boundingBox());
  assert(x + width <= 360, `the floor ends at ${x + width}`);
  await assertNoHorizontalScroll(page);

  await page.getByRole("link", { name: "CRASHY" }).click();
  await page.locator(".game-list").waitFor();
  for (const loss of await page.locator(".game-summary b").allTextContents()) {
    assert.match(loss, /^2nd: exited with status 3 at tick \d+$/);
  }

  const all = [];
  for (let before = ""; before !== "&before=null"; ) {
    const { games, next } = await api(`/games?limit=200${before}`);
    all.push(...games);
    before = `&before=${next}`;
  }
  const expected = all
    .filter(({ detail }) => detail.season === 1)
    .filter(({ results }) =>
      results.some((/** @type {any} */ { name, rank }) => name === "Crashy" && rank > 1),
    )
    .map(({ game }) => `/games/${game}`);
  assert(expected.length > 0 && expected.length < all.length);
  await page.goto(`${url}/games`);
  await page.getByLabel("Contest").selectOption("League");
  await page.getByLabel("Season").selectOption("1");
  await page.getByLabel("Bot or player").fill("crashy");
  await page.getByLabel("Result").selectOption("lost");
  await page.getByRole("button", { name: "Find" }).click();
  await page.getByRole("link", { name: "Clear" }).waitFor();
  await page.locator(".game-list").waitFor();
  const shown = await page
    .locator(".game-list a")
    .evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  assert.deepEqual(shown, expected);
  await assertNoHorizontalScroll(page);
  await page.getByLabel("Result").selectOption("won");
  await page.getByRole("button", { name: "Find" }).click();
  await page.getByText("No game matches.").waitFor();
});

test("a long replay fits a phone, shows each of two deaths on one tick, and plays on Space", async (t) => {
  const settings = `name = "League"\nseats = 3\n[rules]\nmax_ticks = 5`;
  const entrants = ["Ada", "Bo", "Cy"].map((name) => ({ name, bot: "random" }));
  const { url, api } = await startServer(t, "ladder contest.toml", contestFile(settings, entrants));
  const game = await waitUntil(async () => (await api("/games")).games.at(-1));
  const [snapshot] = (await api(`/games/${game.game}/snapshots?limit=1`)).snapshots;

  // A real game this long would take minutes, so this test stretches a short one.
  game.ticks = 100_000;
  [50_000, 50_000, 100_000].forEach((tick, seat) => {
    game.results[seat].death = { tick, cause: "wall", by: null };
  });
  const page = await openPage(t, browser, NARROW_PHONE);
  await page.route(`**/api/games/${game.game}`, (route) => route.fulfill({ json: game }));
  await page.route("**/snapshots?*", (route) => {
    const query = new URL(route.request().url()).searchParams;
    const tickAt = (/** @type {number} */ index) => Number(query.get("from")) + index;
    const snapshots = Array.from({ length: Number(query.get("limit")) }, (_, index) => ({
      ...snapshot,
      tick: tickAt(index),
    }));
    return route.fulfill({ json: { snapshots } });
  });
  await page.goto(`${url}/games/${game.game}?tick=100000`);
  await page.getByText("Tick 100,000 of 100,000").waitFor();
  await assertNoHorizontalScroll(page);

  // A click fails if another element covers its target.
  for (const { name, death } of game.results.toReversed()) {
    await page.getByRole("button", { name: `${name} hit the wall` }).click();
    await page.getByText(`Tick ${(death.tick - 1).toLocaleString("en")} of`).waitFor();
  }
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await waitUntil(async () => Number(await page.getByRole("slider").inputValue()) > 50_000);
});
