/**
 * Starts a real server and a real browser for the browser tests, and checks what pages show.
 *
 * SNAKE_SERVER names the binary, and SNAKE_BROWSER is "chromium" (the default) or "firefox".
 * CHROMIUM and FIREFOX name a browser that is not on the PATH.
 *
 * @import {Browser, BrowserContextOptions, Page} from "playwright-core"
 * @typedef {{after: (cleanUp: () => unknown) => void}} TestContext
 */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

export const SERVER = resolve(process.env.SNAKE_SERVER ?? "target/debug/snake-server");
const TIMEOUT_MS = 30_000;
/** Longer than the page's slowest retry, so that one which overwrites a notice is seen to. */
const LASTING_MS = 3000;

export const IS_FIREFOX = process.env.SNAKE_BROWSER === "firefox";

export const MARKUP = "<img src=x onerror=a()>";
export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
export const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 480 } };
export const LAPTOP = { viewport: { width: 1280, height: 760 } };
/** Without animations, which keep a processor busy when a test has several pages open. */
export const STILL = { ...LAPTOP, reducedMotion: /** @type {const} */ ("reduce") };
export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };

const DISABLED_FEATURES = [
  // Even without a screen, each window would start a process to draw its address bar's menus.
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
  // Chromium obeys only the last such list, so this repeats what the tests need of Playwright's.
  "AimEnabled",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "BlockOriginHeaderModificationOnRedirect",
  "DestroyProfileOnBrowserClose",
  "DialMediaRouteProvider",
  "HttpsUpgrades",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "ThirdPartyStoragePartitioning",
  "Translate",
].join(",");

export function launchBrowser() {
  if (IS_FIREFOX) {
    // This channel drives an ordinary Firefox over WebDriver BiDi.
    const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath = findBrowser("CHROMIUM", names);
  const args = ["--disable-gpu", "--disable-quic", `--disable-features=${DISABLED_FEATURES}`];
  return chromium.launch({ executablePath, args });
}

/**
 * @param {string} variable
 * @param {string[]} names
 */
function findBrowser(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] ?? paths.find(existsSync);
  assert(path, `install ${names[0]}, or name it in ${variable}`);
  return path;
}

/**
 * Starts a server in a folder of its own, until the end of the test.
 * @param {TestContext} testContext
 * @param {string} flags
 * @param {Record<string, string> | URL} files The files by name, or a folder to copy.
 */
export async function startServer(testContext, flags, files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "snake-fest-"));
  if (files instanceof URL) cpSync(files, cwd, { recursive: true });
  else for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const env = { ...process.env, RUST_LOG: "debug" };
  const server = spawn(SERVER, [...flags.split(" "), "--port", "0"], { cwd, env });
  const exited = once(server, "exit");
  testContext.after(async () => {
    server.kill("SIGKILL");
    await exited;
    rmSync(cwd, { recursive: true });
  });
  /** @type {string[]} */
  const output = [];
  for (const input of [server.stdout, server.stderr]) {
    createInterface({ input }).on("line", (line) => output.push(line));
  }
  const [link, url = "", secret = ""] = await waitUntil(() => {
    assert.equal(server.exitCode, null, output.join("\n"));
    return /(http:\S+)\/host#(\w+)/.exec(output.join("\n"));
  });
  /**
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<any>}
   */
  const api = async (path, body) => {
    const headers = { Authorization: `Bearer ${secret}`, "Content-Type": "application/json" };
    const post = body && { method: "POST", body: JSON.stringify(body) };
    return (await fetch(`${url}/api${path}`, { headers, ...post })).json();
  };
  if (!flags.startsWith("serve")) await waitUntil(async () => (await api("/server")).contest);
  const stop = (/** @type {NodeJS.Signals} */ signal) => {
    server.kill(signal);
    return exited;
  };
  return { url, link, secret, api, output, cwd, stop };
}

/**
 * Opens a page in a browser context of its own. An uncaught error or a breach of the
 * Content-Security-Policy fails the test.
 * @param {TestContext} testContext
 * @param {Browser} browser
 * @param {BrowserContextOptions} device
 * @returns {Promise<Page>}
 */
export async function openPage(testContext, browser, device = LAPTOP) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  if (IS_FIREFOX) await page.addInitScript(logMessages);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (line) => {
    if (/Security Policy/i.test(line.text())) errors.push(line.text());
  });
  testContext.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

/**
 * Returns a list that collects every message the page's WebSockets receive from now on.
 * @param {Page} page
 */
export function recordMessages(page) {
  /** @type {any[]} */
  const messages = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => messages.push(JSON.parse(String(payload)))),
  );
  page.on("console", (line) => {
    if (line.type() === "debug") messages.push(JSON.parse(line.text()));
  });
  return messages;
}

/** Runs in the page. WebDriver BiDi does not report WebSocket messages, but does report the console. */
function logMessages() {
  window.WebSocket = class extends WebSocket {
    constructor(/** @type {string | URL} */ address) {
      super(address);
      this.addEventListener("message", ({ data }) => console.debug(data));
    }
  };
}

/**
 * Waits until `find` returns a truthy value, and returns it.
 * @template T
 * @param {() => T | Promise<T>} find
 * @returns {Promise<NonNullable<T>>}
 */
export async function waitUntil(find) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (Date.now() < deadline) {
    const found = await find();
    if (found) return found;
    await sleep(20);
  }
  throw new Error(`never happened: ${find}`);
}

/**
 * Builds a contest.toml, in the form that `startServer` takes.
 * @param {string} settings
 * @param {Record<string, string>[]} entrants
 */
export function contestFile(settings, entrants) {
  const table = (/** @type {Record<string, string>} */ keys) =>
    Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const lines = entrants.flatMap((keys) => ["[[entrant]]", ...table(keys)]);
  return { "contest.toml": [settings, ...lines].join("\n") };
}

/**
 * Waits for a page to show `MARKUP` as text, and checks that it is nowhere an element.
 * @param {Page} page
 */
export async function assertMarkupIsText(page) {
  await page.getByText(MARKUP).filter({ visible: true }).first().waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
}

/** @param {Page} page */
export async function assertNoHorizontalScroll(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width, `${page.url()} scrolls sideways`);
}

/**
 * Waits for a page to show `text`, and checks that it does so all through the next few seconds.
 * @param {Page} page
 * @param {string | RegExp} text
 * @returns {Promise<string>} All the text that the page then shows.
 */
export async function assertLasts(page, text) {
  const shown = page.getByText(text).filter({ visible: true }).first();
  await shown.waitFor();
  for (const until = Date.now() + LASTING_MS; Date.now() < until; await sleep(250)) {
    assert(await shown.isVisible(), `${text} did not last`);
  }
  return page.locator("body").innerText();
}
