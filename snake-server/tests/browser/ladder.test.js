import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  MARKUP,
  PHONE,
  contestFile,
  fitsItsWidth,
  launch,
  serve,
  showsMarkupAsText,
  until,
  visitor,
} from "./rig.js";

const browser = await launch();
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
  const { url, link, api, cwd } = await serve(t, "ladder contest.toml", files);
  const [host, phone] = [await visitor(t, browser), await visitor(t, browser, PHONE)];
  await until(async () => (await api("/ladder")).games >= 10);
  await host.goto(link);
  await host.getByRole("button", { name: "Pause" }).click();
  await host.getByRole("button", { name: "Resume" }).waitFor();
  await until(async () => (await api("/ladder")).running.length === 0);

  await phone.goto(`${url}/ladder`);
  const { standings } = await api("/standings");
  const { rating, uncertainty, player } = standings.find(
    (/** @type {any} */ { name }) => name === MARKUP,
  );
  await phone
    .getByRole("row", { name: `${MARKUP} ${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}` })
    .waitFor();
  await fitsItsWidth(phone);
  await phone.getByRole("link", { name: MARKUP, exact: true }).tap();

  const bot = await api(`/ladder/${player}`);
  const { above, level, below } = bot.head_to_head.find(
    (/** @type {any} */ { name }) => name === "Ada",
  );
  await phone.getByRole("row", { name: `Ada ${above} ${level} ${below}` }).waitFor();
  assert.equal(
    (await phone.locator(".plot .line").getAttribute("points"))?.split(" ").length,
    bot.history.length,
  );
  await phone.getByText("Thinking time").waitFor();
  await showsMarkupAsText(phone);
  await fitsItsWidth(phone);
  await phone.locator(".games a").first().tap();
  await phone.getByText(`Replay · League · Game ${bot.losses[0].game}`).waitFor();
  assert.equal((await phone.goto(`${url}/ladder/99`))?.status(), 404);

  const { token } = (await api("/host/slips")).slips.find(
    (/** @type {any} */ { name }) => name === "Broken",
  );
  await phone.goto(`${url}/me#${token}`);
  await phone.locator(".log", { hasText: `oh ${MARKUP}` }).waitFor();
  await showsMarkupAsText(phone);

  appendFileSync(join(cwd, "contest.toml"), "\nnonsense = 1\n");
  await host.getByRole("button", { name: "Read the file again" }).click();
  await host.locator(".warning .log", { hasText: "nonsense" }).waitFor();
});

test("a ladder's page lists its workers, and says when there are none", async (t) => {
  const entrants = ["Ada", "Bo"].map((name) => ({ name, bot: "random" }));
  const { url, api } = await serve(
    t,
    "ladder contest.toml",
    contestFile('name = "League"', entrants),
  );
  const [page, view] = [await visitor(t, browser), await api("/ladder")];
  assert.equal(view.workers, null);
  // The broker has tests of its own. Here its part of the view is filled in.
  await page.route("**/api/ladder", (route) => route.fulfill({ json: view }));
  view.workers = [];
  await page.goto(`${url}/ladder`);
  await page.getByText("No workers are connected").waitFor();
  view.workers = [{ name: "attic", jobs: 4, playing: 3, played: 1200, problem: null }];
  await page.getByRole("row", { name: "attic 3 of 4 1,200" }).waitFor();
});
