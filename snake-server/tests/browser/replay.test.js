import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launchBrowser, openPage, startServer, waitUntil } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("bots are watched, and their replay is scrubbed, stepped, linked and saved", async (t) => {
  const { url, api } = await startServer(
    t,
    "serve --tick-ms 5 --countdown 0 --house greedy --width 16 --height 12 --seed 1",
  );
  const page = await openPage(t, browser);
  await page.goto(url);
  await page.getByRole("link", { name: "Watch bots play" }).click();
  await page.locator(".scores li").first().waitFor();
  const game = await waitUntil(async () => (await api("/games")).games.at(-1));

  /**
   * Waits for a tick, and checks the scoreboard against the server's.
   * @param {number} tick
   */
  const assertShowsTick = async (tick) => {
    await page.getByText(`Tick ${tick} of ${game.ticks}`).waitFor();
    const [{ snakes }] = (await api(`/games/1/snapshots?from=${tick}&limit=1`)).snapshots;
    const scores = snakes.map((/** @type {{score: number}} */ { score }) => String(score));
    assert.deepEqual(await page.locator(".score").allTextContents(), scores);
  };
  await page.goto(`${url}/games/1?tick=12`);
  await assertShowsTick(12);
  await page.keyboard.press("ArrowRight");
  await assertShowsTick(13);
  await page.getByRole("button", { name: "Step back" }).click();
  await assertShowsTick(12);

  const scrubber = page.getByRole("slider");
  const { x, y, width, height } = await waitUntil(() => scrubber.boundingBox());
  await page.mouse.move(x + 0.2 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.75 * width, y + height / 2, { steps: 8 });
  await page.mouse.up();
  const scrubbed = Number(await scrubber.inputValue());
  assert(Math.abs(scrubbed - 0.75 * game.ticks) < 2, `${scrubbed} of ${game.ticks}`);
  await assertShowsTick(scrubbed);
  await page.waitForURL(`${url}/games/1?tick=${scrubbed}`);

  const { death } = game.results.find((/** @type {any} */ result) => result.death);
  await page
    .getByRole("button", { name: `at tick ${death.tick}` })
    .first()
    .press("Enter");
  await assertShowsTick(death.tick - 1);
  assert.equal(await page.locator(".timeline > svg path").count(), 4);

  await page.getByLabel("Speed").selectOption("4");
  await page.getByRole("button", { name: "Play" }).click();
  await assertShowsTick(game.ticks);
  await page.getByText("1st").first().waitFor();

  const download = page.waitForEvent("download");
  await page.getByLabel("Download").click();
  await page.getByRole("button", { name: "Download the replay" }).click();
  assert.equal(readFileSync(await (await download).path(), "latin1").slice(0, 8), "SNAKEPIT");

  assert.equal((await page.goto(`${url}/games/9999`))?.status(), 404);
  await page.getByText("there is no game 9999").waitFor();
});
