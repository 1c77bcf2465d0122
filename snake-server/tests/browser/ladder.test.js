import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  MARKUP,
  PHONE,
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

test("a ladder shows its ratings, each bot's record, and a bot's log to its author", async (t) => {
  const settings = `name = "League"\nseats = 2\nseed = 1\ngames_per_hour = 72000
    [rules]\nwidth = 12\nheight = 12\nmax_ticks = 80`;
  const entrants = [
    { name: "Ada", bot: "pathfinder" },
    { name: MARKUP, bot: "random" },
    { name: "Broken", bot: `cmd:'${process.execPath}' broken.js` },
  ];
  const files = {
    ...contestFile(settings, entrants),
    "broken.js": `console.error("oh ${MARKUP}")`,
  };
  const { url, link, api, cwd } = await startServer(t, "ladder contest.toml", files);
  const host = await openPage(t, browser);
  const phone = await openPage(t, browser, PHONE);
  // After 30 games, neither working bot is provisional.
  await waitUntil(async () => (await api("/ladder")).games >= 30);
  await host.goto(link);
  await host.getByRole("button", { name: "Pause" }).click();
  await host.getByRole("button", { name: "Resume" }).waitFor();
  await waitUntil(async () => (await api("/ladder")).running.length === 0);

  await phone.goto(`${url}/ladder`);
  const { standings } = await api("/standings");
  const { rating, uncertainty, player } = standings.find(
    (/** @type {any} */ { name }) => name === MARKUP,
  );
  await phone
    .getByRole("row", { name: `${MARKUP} ${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}` })
    .waitFor();
  await assertNoHorizontalScroll(phone);
  await phone.getByRole("link", { name: MARKUP, exact: true }).tap();

  const bot = await api(`/ladder/${player}`);
  const { above, level, below } = bot.head_to_head.find(
    (/** @type {any} */ { name }) => name === "Ada",
  );
  await phone.getByRole("row", { name: `Ada ${above} ${level} ${below}` }).waitFor();
  assert.equal(
    (await phone.locator(".rating-chart .line").getAttribute("points"))?.split(" ").length,
    bot.history.length,
  );
  await phone.getByText("Thinking time").waitFor();
  await assertMarkupIsText(phone);
  await assertNoHorizontalScroll(phone);
  await phone.locator(".game-list a").first().tap();
  await phone.getByText(`Replay · League · Game ${bot.losses[0].game}`).waitFor();
  assert.equal((await phone.goto(`${url}/ladder/99`))?.status(), 404);

  const { token } = (await api("/host/slips")).slips.find(
    (/** @type {any} */ { name }) => name === "Broken",
  );
  await phone.goto(`${url}/me#${token}`);
  await phone.locator(".log", { hasText: `oh ${MARKUP}` }).waitFor();
  await assertMarkupIsText(phone);

  appendFileSync(join(cwd, "contest.toml"), "\nnonsense = 1\n");
  await host.getByRole("button", { name: "Read the file again" }).click();
  await host.locator(".warning .log", { hasText: "nonsense" }).waitFor();
});

test("standings come in pages, and a past season keeps its table", async (t) => {
  const entrants = ["Ada", "Bo", "Cy"].map((name) => ({ name, bot: "random" }));
  const file = (/** @type {number} */ width) =>
    contestFile(
      `name = "League"\ngames_per_hour = 72000\n[rules]\nwidth = ${width}\nmax_ticks = 20`,
      entrants,
    );
  const { url, api, cwd } = await startServer(t, "ladder contest.toml", file(12));
  await waitUntil(async () => (await api("/ladder")).games >= 3);
  writeFileSync(join(cwd, "contest.toml"), file(13)["contest.toml"]);
  await waitUntil(async () => (await api("/ladder")).season === 2);
  await api("/host/commands", { command: "pause" });
  await waitUntil(async () => (await api("/ladder")).running.length === 0);

  const { standings } = await api("/standings?season=1");
  assert.deepEqual(await api("/standings?season=1&limit=2"), {
    standings: standings.slice(0, 2),
    next: 2,
  });
  assert.deepEqual(await api("/standings?season=1&offset=2"), {
    standings: standings.slice(2),
    next: null,
  });
  assert.equal((await api("/standings?season=3")).error, "there is no season 3");

  const page = await openPage(t, browser);
  await page.goto(`${url}/ladder`);
  await page.getByRole("link", { name: "Season 1" }).click();
  await page.getByText("Ladder · season 1").waitFor();
  const [{ name, provisional, rating }] = standings;
  await page
    .getByRole("row", { name: `${name} ${provisional ? "Provisional " : ""}${rating.toFixed(1)}` })
    .getByRole("link")
    .click();
  await page.getByRole("link", { name: "League · season 1" }).waitFor();
});

test("a ladder's page lists its workers, and says when there are none", async (t) => {
  const entrants = ["Ada", "Bo"].map((name) => ({ name, bot: "random" }));
  const { url, api } = await startServer(
    t,
    "ladder contest.toml",
    contestFile('name = "League"', entrants),
  );
  const page = await openPage(t, browser);
  const view = await api("/ladder");
  assert.equal(view.workers, null);
  // The broker has tests of its own, so this test fills in the response's `workers` itself.
  await page.route("**/api/ladder", (route) => route.fulfill({ json: view }));
  view.workers = [];
  await page.goto(`${url}/ladder`);
  await page.getByText("No workers are connected").waitFor();
  view.workers = [{ name: "attic", jobs: 4, playing: 3, played: 1200, problem: null }];
  await page.getByRole("row", { name: "attic 3 of 4 1,200" }).waitFor();
});
