import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  IS_FIREFOX,
  MARKUP,
  SERVER,
  STILL,
  assertMarkupIsText,
  launchBrowser,
  openPage,
  startServer,
  waitUntil,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/** A bot that goes straight on into the wall. It marks the cell (TICK, 0), and shades a corner. */
const DRAWING_BOT = `
  const send = (message) => console.log(JSON.stringify(message));
  send({ type: "hello", protocol: 1 });
  send({ type: "ready" });
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { type, game, tick } = JSON.parse(line);
    if (type === "end") send({ type: "ready" });
    if (type !== "snapshot") return;
    const marks = [{ cells: [[tick, 0], [-1, 900]], color: "red" }];
    const heat = { rows: ["", "9.3"], min: 0, max: 18 };
    send({ type: "draw", game, tick, marks, heat, notes: ["note " + tick + " ${MARKUP}"] });
    send({ type: "turn", game, tick, to: "straight" });
  });`;
const BOARD = { width: 16, height: 12 };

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
  await page.getByRole("link", { name: "Download the replay" }).click();
  assert.equal(readFileSync(await (await download).path(), "latin1").slice(0, 8), "SNAKEPIT");

  assert.equal((await page.goto(`${url}/games/9999`))?.status(), 404);
  await page.getByText("there is no game 9999").waitFor();
});

test("a game from match is dropped on a page, and shows its drawings and why it was lost", async (t) => {
  const { url, api, cwd } = await startServer(t, "serve", { "bot.cjs": DRAWING_BOT });
  const flags = `match --games 1 --seed 1 --tick-ms 0 --replays . --width ${BOARD.width} --height ${BOARD.height} --winner survival`;
  const bots = ["--bot", `mine=cmd:'${process.execPath}' bot.cjs`, "--bot", "cautious"];
  execFileSync(SERVER, [...flags.split(" "), ...bots], { cwd, stdio: "pipe" });
  const replay = readFileSync(join(cwd, "1.replay"));
  const drawings = JSON.parse(readFileSync(join(cwd, "1.drawings"), "utf8"));
  const page = await openPage(t, browser, STILL);

  /** @param {Record<string, Buffer | object>} files An object is written as JSON. */
  const drop = (files) => {
    const contents = Object.entries(files).map(([name, content]) => ({
      name,
      bytes: [...(content instanceof Buffer ? content : Buffer.from(JSON.stringify(content)))],
    }));
    return page.evaluate((contents) => {
      const dataTransfer = new DataTransfer();
      for (const { name, bytes } of contents) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      }
      const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
      document.body.dispatchEvent(event);
    }, contents);
  };
  const refusal = (/** @type {string} */ text) => page.getByRole("alert").getByText(text).waitFor();
  const save = async (/** @type {string} */ name) => {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name }).click();
    return readFileSync(await (await download).path(), "utf8");
  };
  /** The colour of the middle of a cell. */
  const colourAt = (/** @type {number} */ x, /** @type {number} */ y) =>
    page.locator(".board canvas").evaluate(
      (/** @type {HTMLCanvasElement} */ canvas, { x, y, width }) => {
        const pixel = (/** @type {number} */ cell) => ((cell + 0.5) * canvas.width) / width;
        return canvas.getContext("2d")?.getImageData(pixel(x), pixel(y), 1, 1).data.join();
      },
      { x, y, ...BOARD },
    );
  const RED = "255,107,94,255";

  await page.goto(`${url}/games`);
  await page.getByRole("button", { name: "Open a replay file" }).waitFor();
  await drop({ "1.drawings": drawings });
  await refusal("together with their replay");
  await drop({ "1.replay": replay, "1.drawings": { ...drawings, seed: "7" } });
  await refusal("belong to game 1 with seed 7");
  await drop({ "1.replay": replay, "1.drawings": drawings });
  await page.waitForURL(/\/replays\/\w+$/);
  const source = new URL(page.url()).pathname;

  // The drawings were never sent, and outlast a change of page.
  assert.deepEqual((await api(`${source}/drawings`)).snakes, []);
  await page.goto(`${url}${source}?tick=1`);
  await page.getByLabel("Whose drawings").selectOption("mine");
  await page.getByText("note 1 ").waitFor();
  await assertMarkupIsText(page);
  await waitUntil(async () => (await colourAt(1, 0)) === RED);
  await page.getByRole("button", { name: "Step forward" }).click();
  await page.getByText("note 2 ").waitFor();
  await waitUntil(async () => (await colourAt(2, 0)) === RED && (await colourAt(1, 0)) !== RED);
  const { x, y, width } = await waitUntil(() => page.locator(".board canvas").boundingBox());
  await page.mouse.move(x + (2.5 * width) / BOARD.width, y + (1.5 * width) / BOARD.width);
  await page.locator(".cell-label", { hasText: "x 2, y 1" }).getByText("heat ≈ 6").waitFor();

  const { id } = (await api(source)).results.find((/** @type {any} */ it) => it.name === "mine");
  const { tick, went, routes } = (await api(`${source}/why?snake=${id}`)).last_chance;
  await page.getByRole("button", { name: "Why did mine lose?" }).click();
  await page
    .getByText(
      `Its last chance was at tick ${tick}, where it went ${went} (straight). Going ${routes[0][0]}`,
    )
    .waitFor();
  await page.getByText(`note ${tick} `).waitFor();
  // The champion's search depends on the clock, so a second request could get another direction.
  const advice = page.waitForResponse(/\/advice\?/);
  await page.getByRole("button", { name: "What would champion do?" }).click();
  const { direction } = await (await advice).json();
  await page.getByText(`champion goes ${direction}`).waitFor();
  // Playwright is not told of a download that a script starts in Firefox.
  if (!IS_FIREFOX) {
    const { text } = await api(`${source}/test?tick=${tick}&snake=${id}`);
    assert.equal(await save("Save as a test"), text);
    await page.getByLabel("Download").click();
    assert.deepEqual(JSON.parse(await save("Download its drawings")), drawings);
  }

  const snake = (/** @type {object} */ fields) => ({ ...drawings, snakes: [{ id, ...fields }] });
  /** @type {[Buffer | object, string][]} */
  const refused = [
    [{ ...drawings, version: 2 }, "need a later version"],
    [[1, 2], "neither a replay nor its drawings"],
    [Buffer.from('{"format":'), "damaged or cut short"],
    [snake({ ticks: [{ tick: 1, marks: [{ cells: [null] }] }] }), "drawings are damaged"],
    [snake({ ticks: [{ tick: 9999 }] }), "another game with the same seed"],
  ];
  for (const [content, reason] of refused) {
    await drop({ "1.drawings": content });
    await refusal(reason);
  }
  await drop({ "1.drawings": snake({ dropped_before: tick + 1, ticks: [] }) });
  await page.getByText(`Its drawings begin at tick ${tick + 1}`).waitFor();
});
