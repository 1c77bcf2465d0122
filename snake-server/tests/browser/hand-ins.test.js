/** @import {Locator, Page} from "playwright-core" */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  LAPTOP,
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

const COURSE = new URL("../../../examples/course/", import.meta.url);
const GOOD_BOT = readFileSync(new URL("handins/Adders.py", COURSE), "utf8");

const browser = await launchBrowser();
after(() => browser.close());

/**
 * Starts a ladder with hand-ins, and returns it with the link that signs Ada in.
 * @param {import("./harness.js").TestContext} testContext
 * @param {string} settings Keys of `[submissions]`.
 */
async function startCourse(testContext, settings) {
  const file = contestFile(
    `name = "Course"\n[rules]\nwidth = 12\nheight = 12\nmax_ticks = 40\n[submissions]\n${settings}`,
    [{ name: "Ada" }, { name: MARKUP }],
  );
  const server = await startServer(testContext, "ladder contest.toml", file);
  const { slips } = await server.api("/host/slips");
  const { token } = slips.find((/** @type {any} */ { name }) => name === "Ada");
  return { ...server, adaLink: `${server.url}/me#${token}` };
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string | Buffer} content
 */
async function handIn(page, name, content) {
  const file = { name, mimeType: "text/plain", buffer: Buffer.from(content) };
  await page.getByLabel("Choose or drop").setInputFiles(file);
  await page.getByRole("button", { name: "Hand in" }).press("Enter");
}

/**
 * Clicks a link or button, and returns the name and content of the file that it saves.
 * @param {Locator} control
 */
async function download(control) {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
}

test("an entrant hands in from a phone and reads each verdict", async (t) => {
  const { adaLink, api } = await startCourse(t, 'rivals = ["random"]');
  const page = await openPage(t, browser, PHONE);
  const latest = page.getByRole("article", { name: "Latest hand-in" });
  await page.goto(adaLink);
  await page.getByText("Nothing has been handed in yet").waitFor();
  const [starter] = await download(page.getByRole("link", { name: "Python" }));
  assert.equal(starter, "my-bot-python.zip");

  await handIn(page, "syntax.py", `${MARKUP}\n`);
  await latest.getByRole("group", { name: "Compiler output" }).getByText("SyntaxError").waitFor();
  await page.getByText("you have no bot playing").waitFor();
  await assertMarkupIsText(page);

  await handIn(page, "good & #1.py", GOOD_BOT);
  await latest.getByText("is the one that plays").waitFor();
  const { submissions } = await api("/host/submissions?name=Ada");
  const [{ wins, games }] = submissions[0].scores;
  await latest.locator(".stat-tiles").getByText(`${wins} of ${games}`).waitFor();

  await handIn(page, "crash.py", `raise ValueError("${MARKUP}")\n`);
  const report = latest.getByRole("group", { name: "Tests" });
  await report.getByText(`ValueError: ${MARKUP}`).waitFor();
  await report.locator(".error-text", { hasText: "FAIL" }).first().waitFor();
  await page.getByText("Still playing: good & #1.py").waitFor();
  await assertMarkupIsText(page);
  await assertNoHorizontalScroll(page);

  const earlier = page.locator("details", { hasText: "good & #1.py" });
  await earlier.locator("summary").press("Enter");
  const saved = await download(earlier.getByRole("button", { name: "Download" }));
  assert.deepEqual(saved, ["good & #1.py", GOOD_BOT]);
});

test("a dropped file is sent, and an unusable one gets the server's error", async (t) => {
  const { adaLink } = await startCourse(t, "");
  const page = await openPage(t, browser);
  await page.goto(adaLink);
  await page.getByLabel("Choose or drop").waitFor();
  /** @param {string[]} names */
  const drop = async (...names) => {
    const dataTransfer = await page.evaluateHandle((names) => {
      const transfer = new DataTransfer();
      for (const name of names) transfer.items.add(new File(["not a zip"], name));
      return transfer;
    }, names);
    await page.dispatchEvent("h1", "drop", { dataTransfer });
  };

  await drop("a.py", "b.py");
  await page.getByRole("alert").getByText("put these in a zip").waitFor();
  await drop("bot.zip");
  const [response] = await Promise.all([
    page.waitForResponse("**/api/me/submissions?filename=bot.zip"),
    page.keyboard.press("Enter"),
  ]);
  assert.equal(response.status(), 400);
  const { error } = await response.json();
  await page.getByRole("alert").getByText(error).waitFor();

  await handIn(page, "big.py", Buffer.alloc(2 ** 23 + 1));
  await page.getByRole("alert").getByText("over the limit of 8 MiB").waitFor();
});

test("after the deadline, only an entrant who is given longer can hand in", async (t) => {
  const { adaLink, link, api } = await startCourse(t, "deadline = 2020-03-04T12:00:00Z");
  const ada = await openPage(t, browser);
  const host = await openPage(t, browser, { ...LAPTOP, timezoneId: "Asia/Tokyo" });
  await ada.goto(adaLink);
  await ada.locator(".hand-ins .warning", { hasText: "deadline" }).waitFor();
  assert.equal(await ada.getByRole("button", { name: "Hand in" }).count(), 0);

  await host.goto(link);
  await assertMarkupIsText(host);
  await host.getByRole("button", { name: "Ada" }).press("Enter");
  const until = host.getByLabel("New deadline");
  assert.equal(await until.inputValue(), "2020-03-04T21:00");
  await until.fill("2099-01-02T09:00");
  await until.press("Enter");
  await host.getByRole("dialog").getByText("Deadline: 2 Jan 2099, 09:00").waitFor();
  const { entrants } = await api("/host/submissions");
  assert.deepEqual(
    Object.fromEntries(entrants.map((/** @type {any} */ it) => [it.name, it.deadline_ms])),
    { Ada: Date.parse("2099-01-02T00:00Z"), [MARKUP]: Date.parse("2020-03-04T12:00Z") },
  );

  await handIn(ada, "late.py", GOOD_BOT);
  await host.getByRole("dialog").getByText("late.py").waitFor();
  await host.keyboard.press("Escape");
  await host.getByRole("row", { name: /Ada Has until 2 Jan 2099/ }).waitFor();
});

test("the console shows the example course's whole class", async (t) => {
  const { link, api } = await startServer(t, "ladder course.toml", COURSE);
  const host = await openPage(t, browser);
  const row = (/** @type {string} */ name) =>
    host.locator(".class-hand-ins").getByRole("row", { name });
  await host.goto(link);
  const expected = {
    Adders: /Student 1, Student 2.*Python\s*Yes\s*Qualified/,
    Boas: /Java\s*Yes\s*Qualified/,
    Cobras: /JavaScript\s*Yes\s*Qualified/,
    Kraits: /C\s*Yes\s*Qualified/,
    Mambas: /Java\s*No\s*Rejected/,
    Rattlers: /Python\s*Yes\s*Rejected/,
    Taipans: /JavaScript\s*Yes\s*Rejected/,
    Vipers: /Nothing/,
  };
  for (const [name, hasText] of Object.entries(expected)) {
    await row(name).filter({ hasText }).waitFor({ timeout: 120_000 });
  }
  const scores = await waitUntil(async () => {
    const { entrants } = await api("/host/submissions");
    const { current } = entrants.find((/** @type {any} */ { name }) => name === "Adders");
    return current.scores.length === 2 && current.scores;
  });
  const shares = scores.map((/** @type {any} */ it) => Math.round((100 * it.wins) / it.games));
  await row(`Qualified ${shares[0]}% ${shares[1]}%`).filter({ hasText: "Adders" }).waitFor();

  await host.getByRole("button", { name: "Mambas" }).click();
  const dialog = host.getByRole("dialog", { name: "Mambas" });
  await dialog.getByText("cannot find symbol").waitFor();
  assert.deepEqual(await download(dialog.getByRole("button", { name: "Download" })), [
    "Mambas.java",
    readFileSync(new URL("handins/Mambas.java", COURSE), "utf8"),
  ]);
  await dialog.getByRole("button", { name: "Close" }).click();
  await host.setViewportSize(PHONE.viewport);
  await assertNoHorizontalScroll(host);
});
