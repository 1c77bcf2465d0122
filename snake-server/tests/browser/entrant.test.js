/** @import {TestContext} from "./harness.js" */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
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

const STARTER = readFileSync(
  new URL("../../../starters/javascript/bot.js", import.meta.url),
  "utf8",
);
const SMALL_GAMES = "[rules]\nwidth = 12\nheight = 12\nmax_ticks = 30";

/**
 * The starter bot, which first runs `code` on each tick.
 * @param {string} code
 */
function botThat(code) {
  const start = "function choose(pit) {";
  assert(STARTER.includes(start));
  return STARTER.replace(start, `${start}\n${code}\n`);
}

/**
 * Starts a contest, and adds `linkOf`, which gives the link that signs an entrant in.
 * @param {TestContext} testContext
 * @param {string} command
 * @param {Record<string, string> | URL} files
 */
async function startContest(testContext, command, files) {
  const server = await startServer(testContext, `${command} contest.toml`, files);
  const linkOf = async (/** @type {string} */ entrant) => {
    const { entrants } = (await server.api("/host")).contest;
    const { token } = entrants.find((/** @type {any} */ { name }) => name === entrant);
    return `${server.url}/me#${token}`;
  };
  return { ...server, linkOf };
}

test("a crash outlasts later games and a restart, and only its author and the host read its lines", async (t) => {
  const settings = `name = "Cup"\ngames = 2\nseed = 1\ncountdown = 0\nmin_tick_ms = 0\ntick_ms = 20000
    tests = "secret.txt"\n${SMALL_GAMES}`;
  const bot = botThat(`const fs = require("node:fs");
    if (pit.width === 5) console.error("the secret position");
    if (fs.existsSync("crashed")) for (let line = 0; line < 50; line++) console.error("all is well");
    else if (fs.existsSync("armed") && pit.tick === 2) {
      fs.writeFileSync("crashed", "");
      console.error("oh ${MARKUP}");
      process.exit(3);
    }`);
  const first = await startContest(t, "fest", {
    ...contestFile(settings, [
      { name: "Crashy", bot: `cmd:'${process.execPath}' bot.cjs` },
      { name: "Rival", bot: "pathfinder" },
    ]),
    "bot.cjs": bot,
    "secret.txt": `test: a corner\nexpect: survive 2\n${". . . . .\n".repeat(4)}. . > > A\n`,
  });
  await waitUntil(async () => {
    const [{ standings }] = (await first.api("/fest")).divisions;
    return standings.every((/** @type {any} */ row) => row.qualification === "passed");
  });
  writeFileSync(join(first.cwd, "armed"), "");
  await first.api("/host/commands", { command: "start" });
  await waitUntil(async () => (await first.api("/fest")).over);
  const { game } = (await first.api("/games?result=fault")).games[0];

  await first.stop("SIGINT");
  const folder = new URL(`file://${first.cwd}/`);
  const { url, link, api, linkOf } = await startContest(t, "fest", folder);
  const author = await openPage(t, browser, PHONE);
  await author.goto(await linkOf("Crashy"));
  const fault = author.locator(".fault", { hasText: "Exited with status 3 at tick 2" });
  await fault.getByText(`oh ${MARKUP}`).waitFor();
  await assertMarkupIsText(author);
  await assertNoHorizontalScroll(author);
  assert(!JSON.stringify(await api(`/host/faults?game=${game}`)).includes("secret position"));
  await fault.getByRole("link", { name: `Game ${game}` }).tap();

  const other = await openPage(t, browser);
  await other.goto(await linkOf("Rival"));
  await other.getByRole("heading", { name: "Rival" }).waitFor();
  const reply = other.waitForResponse("**/api/me/faults?game=*");
  await other.goto(`${url}/games/${game}?tick=999`);
  assert.deepEqual(await (await reply).json(), { faults: [] });
  await other.getByText("Crashy exited with status 3 at tick 2.").waitFor();
  await other.locator(".snake-status", { hasText: "exited with status 3" }).waitFor();
  assert.equal((await fetch(`${url}/api/host/faults?game=${game}`)).status, 401);
  assert(!JSON.stringify(await api(`/games/${game}`)).includes(MARKUP));

  await other.goto(link);
  await other.getByRole("link", { name: "Game 1", exact: true }).click();
  for (const page of [author, other]) {
    // The replay is playing, and its notes show the same line as it passes tick 2.
    const lastLines = page.locator("details", { hasText: "Its last lines" });
    await lastLines.getByText("Its last lines").click();
    await lastLines.getByText(`oh ${MARKUP}`).waitFor();
  }
});

test("a student in a practice game is called with the time left, and told of a forfeit", async (t) => {
  const settings = `name = "Cup"\nformat = "knockout"\ngames = 1\ngrace = 600\ncountdown = 0`;
  const entrants = ["Ada", "Bo"].map((name) => ({ name, division: "human" }));
  const { url, link, api, linkOf } = await startContest(t, "fest", contestFile(settings, entrants));
  const ada = await openPage(t, browser, PHONE);
  const bo = await openPage(t, browser, PHONE);
  await ada.goto(await linkOf("Ada"));
  await ada.getByText("stays in this browser's history").waitFor();
  await ada.getByRole("link", { name: "Practice" }).tap();
  await bo.goto(await linkOf("Bo"));
  await bo.getByText("Final, against Ada").waitFor();
  // Bo's page is in a background tab, where other polling stops.
  await bo.addInitScript(() => Object.defineProperty(document, "hidden", { value: true }));
  await bo.goto(`${url}/games`);
  await bo.waitForResponse("**/api/me");
  await api("/host/commands", { command: "start" });

  const call = ada.locator(".call-banner", {
    hasText: /Take your seat within \d+:\d\d, or you forfeit/,
  });
  const firstCall = await waitUntil(() => call.textContent());
  await waitUntil(async () => (await call.textContent()) !== firstCall);
  assert.match(await ada.title(), /^Your heat is called/);
  await assertNoHorizontalScroll(ada);
  await bo.locator(".call-banner").getByRole("link", { name: "Take your seat" }).tap();
  await bo.getByText(/Waiting for Ada, for at most \d+:\d\d/).waitFor();
  await bo.locator(".call-banner").waitFor({ state: "hidden" });

  // Both students' pages are polling, and the host's countdown must still run.
  const host = await openPage(t, browser);
  await host.goto(link);
  const countdown = host.getByText(/Waiting for Ada · \d+ s/);
  const firstCount = await waitUntil(() => countdown.textContent());
  await waitUntil(async () => (await countdown.textContent()) !== firstCount);
  host.on("dialog", (dialog) => dialog.accept());
  await host.getByRole("button", { name: "Stop waiting" }).click();
  await ada.locator(".call-banner", { hasText: "You have forfeited" }).waitFor();
  await bo.getByText("You are the champion!").waitFor();

  await api("/host/commands", { command: "reissue", name: "Ada" });
  await ada.locator(".call-banner", { hasText: "given this entrant a new one" }).waitFor();
});

test("going through, a bye and being out each read differently", async (t) => {
  const settings = `name = "Cup"\nformat = "knockout"\nseats = 2\ngames = 1\nseed = 1\ncountdown = 0
    min_tick_ms = 0\n${SMALL_GAMES}`;
  const entrants = ["Ada", "Bo", "Cy", "Di", "Ed"].map((name) => ({ name, bot: "greedy" }));
  const { api, linkOf } = await startContest(t, "fest", contestFile(settings, entrants));
  await api("/host/commands", { command: "start", heat: 1 });
  const { heats, byes } = await waitUntil(async () => {
    const [round] = (await api("/fest")).divisions[0].rounds;
    return round.heats[0].state === "over" && round;
  });
  const page = await openPage(t, browser, PHONE);
  for (const [name, headline] of [
    [heats[0].entrants[0].name, "You are through to the next round"],
    [heats[0].entrants[1].name, "You are out"],
    [byes[0], "You have a bye"],
    [heats[1].entrants[0].name, `Round 1, heat 2, against ${heats[1].entrants[1].name}`],
  ]) {
    await page.goto(await linkOf(name));
    await page.getByRole("heading", { name: headline }).waitFor();
  }
});

test("a reissued or retired token is told so, and is not tried again", async (t) => {
  const file = (/** @type {string[]} */ names) =>
    contestFile(
      'name = "League"',
      names.map((name) => ({ name })),
    );
  const { url, api, cwd, linkOf, stop } = await startContest(
    t,
    "ladder",
    file(["Ada", "Bo", "Cy"]),
  );
  const page = await openPage(t, browser);
  await page.clock.install();
  await page.goto(await linkOf("Ada"));
  await page.getByText("Your bot is not connected").waitFor();
  await api("/host/commands", { command: "reissue", name: "Ada" });
  await page.getByText("the host has given this entrant a new one").waitFor();
  let requests = 0;
  page.on("request", (request) => (requests += Number(request.url().includes("/api/me"))));
  await page.clock.runFor(10_000);
  await Promise.all([
    page.waitForRequest("**/healthz"),
    page.evaluate(() => void fetch("/healthz")),
  ]);
  assert.equal(requests, 0);

  const bosLink = await linkOf("Bo");
  writeFileSync(join(cwd, "contest.toml"), file(["Ada", "Cy"])["contest.toml"]);
  await waitUntil(async () => (await api("/host")).contest.entrants.length === 2);
  await stop("SIGINT");
  const restarted = await startContest(t, "ladder", new URL(`file://${cwd}/`));
  await page.goto(bosLink.replace(url, restarted.url));
  await page.getByText("this entrant has retired").waitFor();
});

test("a team that a course's fest left out reads why", async (t) => {
  const settings = `name = "Course"\n${SMALL_GAMES}\n[submissions]`;
  /** @type {Record<string, string>[]} */
  const entrants = [
    { name: "Ada", bot: "greedy" },
    { name: "Bo", bot: "greedy" },
    { name: "Late" },
  ];
  const ladder = await startContest(t, "ladder", contestFile(settings, entrants));
  const link = await ladder.linkOf("Late");
  await ladder.stop("SIGINT");
  const fest = await startContest(t, "fest", new URL(`file://${ladder.cwd}/`));
  const page = await openPage(t, browser, PHONE);
  await page.goto(link.replace(ladder.url, fest.url));
  await page.getByRole("heading", { name: "You were left out of this fest" }).waitFor();
  await page.getByText("None of your hand-ins had been accepted").waitFor();
});
