/**
 * @import {Page} from "playwright-core"
 * @import {TestContext} from "./harness.js"
 */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  IS_FIREFOX,
  MARKUP,
  SMALL_PHONE,
  STILL,
  assertMarkupIsText,
  assertNoHorizontalScroll,
  contestFile,
  launchBrowser,
  openPage,
  startServer,
  waitUntil,
} from "./harness.js";

const COURSE = contestFile(
  'name = "Course"\n[rules]\nwidth = 12\nheight = 12\nmax_ticks = 40\n[submissions]\nrivals = []',
  [{ name: "Ada" }, { name: "Bob" }],
);
const GOOD_BOT = "from starter import choose, run\nrun(choose)";
const BOT_START = "from starter import run\ndef choose(pit):\n";

const browser = await launchBrowser();
after(() => browser.close());

/** @param {Page} page */
const codeOf = (page) => page.getByRole("textbox", { name: "Code" });
/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).press("Enter");
/** @type {(page: Page, text: string) => Promise<void>} */
const waitForText = (page, text) => page.getByText(text, { exact: true }).waitFor();
/** @type {(page: Page, code: string) => Promise<unknown>} */
const waitForCode = (page, code) =>
  waitUntil(async () => (await codeOf(page).inputValue()) === code);
/** @param {Page} page */
const storedText = (page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

/**
 * With a web name, the browser counts as a visitor from the network, and must sign in to run code.
 * @param {TestContext} testContext
 */
async function startCourse(testContext) {
  const server = await startServer(testContext, "ladder contest.toml --web-name a.test", COURSE);
  /** @type {{slips: {name: string, token: string}[]}} */
  const { slips } = await server.api("/host/slips");
  const tokenOf = (/** @type {string} */ name) =>
    slips.find((slip) => slip.name === name)?.token ?? "";
  /** @type {(page: Page, name: string) => Promise<void>} */
  const signIn = async (page, name) => {
    await page.goto(`${server.url}/me#${tokenOf(name)}`);
    await page.getByRole("link", { name: "Open the editor" }).press("Enter");
    await codeOf(page).waitFor();
  };
  return { ...server, tokenOf, signIn };
}

test("a guest writes and runs a bot from the keyboard, and sees an error at its line", async (t) => {
  const { url } = await startServer(t, "serve");
  const page = await openPage(t, browser, STILL);
  const { keyboard } = page;
  const code = codeOf(page);
  await page.goto(url);
  await page.getByRole("link", { name: "Write a bot" }).press("Enter");
  await code.press("Control+a");
  await keyboard.type(`${BOT_START}if pit.tick == 2:\nraise ValueError("${MARKUP}")\n`);
  await keyboard.type('return "left"\nrun(choose)');
  const raise = `raise ValueError("${MARKUP}")`;
  const crashing = `${BOT_START}    if pit.tick == 2:\n        ${raise}\n    return "left"\nrun(choose)`;
  assert.equal(await code.inputValue(), crashing);
  assert.equal(await page.locator(".code-keyword").last().innerText(), "return");

  await keyboard.press("Control+Enter");
  await page.locator(".code-error").getByText("at tick 2").waitFor();
  await assertMarkupIsText(page);
  assert.equal(await page.locator(".line-numbers .has-error").innerText(), "4");
  await press(page, "Go to line 4");
  await keyboard.press("Control+/");
  await waitForCode(page, crashing.replace("raise", "# raise"));
  assert.equal(await page.locator(".has-error, .code-error > *").count(), 0);
  await keyboard.press("Control+z");
  await waitForCode(page, crashing);

  await keyboard.press("Control+Home");
  for (const key of ["ArrowDown", "ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Delete"]) {
    await keyboard.press(key);
  }
  for (const key of ["Escape", "Tab", "Enter"]) await keyboard.press(key);
  await page
    .locator(".replay-caption", { hasText: /(Won against|Lost to|Tied with) random/ })
    .waitFor();
  await page.locator(".replay-frame canvas").filter({ visible: true }).waitFor();

  const circling = `${BOT_START}    return "left"\nrun(choose)`;
  await code.fill("(");
  await press(page, "Run");
  await page.locator(".replay-caption", { hasText: "An earlier game" }).waitFor();
  await code.fill(
    circling.replace("return", 'if pit.tick == 2: __import__("os")._exit(1)\n    return'),
  );
  await press(page, "Play 20 games");
  const faulted = page.locator(".replay-caption", { hasText: "Game 1" });
  assert.equal(await faulted.innerText(), "Game 1: Stopped against random");
  await page.getByRole("region", { name: "Score" }).getByText("Stopped early.").waitFor();
  await page.locator("[data-action=back]").press("Space");
  assert.equal(await page.locator(".replay-frame:focus-within").count(), 1);
  await code.fill(circling);
  await page.reload();
  await code.press("Enter");
  await code.press("Backspace");
  await page.getByLabel("Language").selectOption("JavaScript");
  const starter = await code.inputValue();
  assert.match(starter, /starter\.cjs/);
  await code.press("Control+z");
  assert.equal(await code.inputValue(), starter, "undo must not reach into another language");
  await page.getByLabel("Language").selectOption("Python");
  await waitForCode(page, circling);
  await press(page, "Start again");
  await press(page, "Replace my code");
  await page.reload();
  assert.match(await code.inputValue(), /pit\.apples/);
  await press(page, "Earlier versions");
  await press(page, "Restore");
  await waitForCode(page, circling);
});

test("undo and redo take back each edit, of one line or of a whole long file", async (t) => {
  const { url } = await startServer(t, "serve --sandbox none");
  const page = await openPage(t, browser, SMALL_PHONE);
  await page.goto(`${url}/editor?source=/me`);
  await page.getByText("You can still write a bot").waitFor();
  await page.getByText("This link does not name a replay").waitFor();
  assert.equal(await page.getByRole("button", { name: "Run" }).count(), 0);
  // Firefox cannot act as a phone, so its scroll bar takes some of the width.
  if (!IS_FIREFOX) await assertNoHorizontalScroll(page);

  const code = codeOf(page);
  const lines = Array.from({ length: 60 }, (_, index) => `if a${index} < b &amp; '${MARKUP}':`);
  await code.fill(lines.join("\n"));
  const versions = [await code.inputValue()];
  for (const keys of [
    ["Control+a", "Tab"],
    ["Control+End", "Enter"],
    ["Backspace"],
    ["Control+a", "Shift+Tab"],
  ]) {
    for (const key of keys) await page.keyboard.press(key);
    versions.push(await code.inputValue());
  }
  const indented = lines.map((line) => `    ${line}`).join("\n");
  const expected = [
    indented,
    `${indented}\n        `,
    `${indented}\n    `,
    `${lines.join("\n")}\n`,
  ];
  assert.deepEqual(versions.slice(1), expected);
  for (const version of versions.slice(0, -1).reverse()) {
    await page.keyboard.press("Control+z");
    assert.equal(await code.inputValue(), version);
  }
  for (const version of expected) {
    await page.keyboard.press("Control+Shift+z");
    assert.equal(await code.inputValue(), version);
  }

  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await code.fill("# with no room to store it");
  await page.getByText(/^Not saved/).waitFor();
  await page.keyboard.press("Control+s");
  assert.match(await page.locator(".save-state").innerText(), /^Not saved/i);
});

test("a series lists its losses, each a click from its cause, and marks a rival beaten", async (t) => {
  const { url, signIn } = await startCourse(t);
  const page = await openPage(t, browser, STILL);
  const score = page.getByRole("region", { name: "Score" });
  const caption = page.locator(".replay-caption");
  await signIn(page, "Ada");
  await codeOf(page).fill(GOOD_BOT);
  await page.getByLabel("Seed").fill("1");
  await press(page, "Play 20 games");
  await score.getByText("Beaten").waitFor();
  await page.reload();
  await page.getByRole("radio", { name: "random, beaten" }).waitFor();
  assert(await page.getByRole("radio", { name: "greedy" }).isChecked());

  await codeOf(page).fill(`${BOT_START}    return "straight"\nrun(choose)`);
  await page.getByLabel("Seed").fill("1");
  await press(page, "Play 20 games");
  await score
    .getByRole("listitem")
    .filter({ hasText: "hit the wall" })
    .getByRole("button")
    .first()
    .press("Enter");
  await caption.getByText("Your snake hit the wall").waitFor();
  await page.locator(".saving-move").first().waitFor();

  await codeOf(page).fill(`${BOT_START}    print("asked", 6 * 7)\n    return "left"\nrun(choose)`);
  await press(page, "Ask my code");
  await page.getByText("asked 42").waitFor();
  await codeOf(page).fill(`${BOT_START}    raise ValueError\nrun(choose)`);
  await press(page, "Ask my code");
  await waitForText(page, "Your code gave no answer.");
  await codeOf(page).fill(GOOD_BOT);
  const timeline = page.waitForRequest("**/timeline");
  await press(page, "Play on from here");
  await caption.getByText("From tick").waitFor();

  const source = /\/replays\/\w+/.exec((await timeline).url());
  await page.goto(`${url}/editor?source=${source}&tick=1&snake=1`);
  await page.getByRole("button", { name: "Ask my code" }).waitFor();
  await page.route("**/api/editor/runs/*?after=*", () => {});
  await press(page, "Run");
  const cancel = page.waitForResponse("**/cancel");
  await page.getByText(/queue…|Building…|Playing…/).waitFor();
  await press(page, "Stop");
  assert((await cancel).ok());
  await waitForText(page, "Stopped.");
});

test("an entrant's draft outlasts an outage, and is not left for the next team", async (t) => {
  const { url, cwd, stop, tokenOf, signIn } = await startCourse(t);
  const page = await openPage(t, browser, STILL);
  const code = codeOf(page);
  await page.goto(`${url}/editor`);
  await page.getByText("only entrants who have signed in may run code").waitFor();
  await code.fill("# written as a guest");
  await page.getByRole("main").getByRole("button", { name: "Sign in" }).press("Enter");
  await page.getByLabel("Token").fill(tokenOf("Ada"));
  await page.keyboard.press("Enter");
  await waitForText(page, "Saved for Ada");
  await waitForCode(page, "# written as a guest");

  await stop("SIGKILL");
  await code.fill("# written in the outage");
  await waitForText(page, "Not saved yet");
  const again = `--db ${join(cwd, "snakefest.db")} --web-port ${new URL(url).port}`;
  const restarted = await startServer(t, `ladder contest.toml ${again}`, COURSE);
  await waitForText(page, "Saved for Ada");

  await page.goto(`${url}/me`);
  await press(page, "Sign out");
  await page.getByLabel("Token").waitFor();
  assert.doesNotMatch(await storedText(page), /written/);
  await page.goto(`${url}/editor`);
  assert.match(await code.inputValue(), /def choose/);
  await code.fill("# by the next guest");
  await signIn(page, "Ada");
  await press(page, "Compare");
  await page.getByRole("dialog").getByText("# by the next guest").waitFor();
  await press(page, "Keep my draft");
  await waitForCode(page, "# written in the outage");
  const question = page.waitForEvent("dialog").then(async (dialog) => {
    await dialog.dismiss();
    return dialog.message();
  });
  await page.goto(`${url}/me#${tokenOf("Bob")}`, { waitUntil: "commit" });
  assert.match(await question, /earlier versions of Ada's code. Sign in as Bob/);
  await page.getByRole("heading", { name: "Ada" }).waitFor();
  page.once("dialog", (dialog) => dialog.accept());
  await page.goto(`${url}/games`);
  await signIn(page, "Bob");
  assert.match(await code.inputValue(), /def choose/);
  assert.doesNotMatch(await storedText(page), /written|next guest/);

  // This tab has typed as a guest before, but this code is from another tab.
  await page.evaluate(() => {
    const draft = { language: "python", code: "# by a stranger", revision: 1, saved_ms: 0 };
    localStorage.setItem("drafts", JSON.stringify([draft]));
  });
  await page.reload();
  await page.getByRole("button", { name: "Compare" }).waitFor();
  assert.match(await code.inputValue(), /def choose/);
  await restarted.stop("SIGKILL");
});

test("two team members are shown a conflict, and an unedited tab follows", async (t) => {
  const { signIn } = await startCourse(t);
  const first = await openPage(t, browser, STILL);
  const second = await openPage(t, browser, STILL);
  await Promise.all([signIn(first, "Ada"), signIn(second, "Ada")]);

  await second.route("**/api/me/drafts", (route) => route.abort());
  await codeOf(second).fill("shared\nby the second");
  await codeOf(first).fill(`shared\n${MARKUP}`);
  await waitForText(first, "Saved for Ada");
  await first.reload();
  await codeOf(first).waitFor();
  await second.unroute("**/api/me/drafts");
  await second.reload();
  await waitForText(second, "Not saved");
  await press(second, "Compare");
  const marked = await second.getByRole("dialog").locator("mark").allTextContents();
  assert.deepEqual(marked, ["by the second\n", `${MARKUP}\n`]);
  await assertMarkupIsText(second);

  await second.getByRole("dialog").getByText("until you close it or sign out").waitFor();
  await press(second, "Keep mine");
  await waitForCode(first, "shared\nby the second");
  await press(first, "Earlier versions");
  await assertMarkupIsText(first);
});

test("an entrant downloads its bot, and hands the same zip in", async (t) => {
  const { signIn, api } = await startCourse(t);
  const page = await openPage(t, browser, STILL);
  await signIn(page, "Ada");
  await codeOf(page).fill(GOOD_BOT);
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(file.suggestedFilename(), "my-bot.zip");
  await page.getByRole("dialog").getByText("snake-server match --bot src:my-bot").waitFor();
  await page.keyboard.press("Escape");

  await press(page, "Hand in");
  await page.getByRole("dialog").getByText("is the one that plays").waitFor();
  const { submissions } = await api("/host/submissions?name=Ada");
  assert.equal(submissions[0].bytes, readFileSync(await file.path()).length);
});
