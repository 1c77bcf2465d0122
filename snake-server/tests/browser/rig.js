/**
 * A real server and a real Chromium.
 *
 * SNAKE_SERVER names the binary, and CHROMIUM the browser if it is not on the PATH.
 *
 * @import {Browser, BrowserContextOptions, Page} from "playwright-core"
 * @typedef {{after: (cleanUp: () => unknown) => void}} Scope
 */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const SERVER = resolve(process.env.SNAKE_SERVER ?? "target/debug/snake-server");
const PATIENCE_MS = 30_000;

export const MARKUP = "<img src=x onerror=a()>";
export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
export const LAPTOP = { viewport: { width: 1280, height: 760 } };
export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert(executablePath, "install Chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Starts a server in a folder of its own, until the end of the test.
 * @param {Scope} scope
 * @param {string} flags
 * @param {Record<string, string>} files
 */
export async function serve(scope, flags, files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "snake-fest-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const env = { ...process.env, RUST_LOG: "debug" };
  const server = spawn(SERVER, [...flags.split(" "), "--port", "0"], { cwd, env });
  const exited = once(server, "exit");
  scope.after(async () => {
    server.kill("SIGKILL");
    await exited;
    rmSync(cwd, { recursive: true });
  });
  /** @type {string[]} */
  const output = [];
  for (const input of [server.stdout, server.stderr]) {
    createInterface({ input }).on("line", (line) => output.push(line));
  }
  const [link, url = "", secret = ""] = await until(() => {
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
  if (!flags.startsWith("serve")) await until(async () => (await api("/server")).contest);
  return { url, link, secret, api, output, cwd };
}

/**
 * A visitor with a browser of their own. An uncaught error or a breach of the
 * Content-Security-Policy fails the test.
 * @param {Scope} scope
 * @param {Browser} browser
 * @param {BrowserContextOptions} device
 * @returns {Promise<Page>}
 */
export async function visitor(scope, browser, device = LAPTOP) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (line) => /Security Policy/i.test(line.text()) && faults.push(line.text()));
  scope.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/**
 * Every message that a page's WebSockets receive from now on.
 * @param {Page} page
 */
export function overhear(page) {
  /** @type {any[]} */
  const messages = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => messages.push(JSON.parse(String(payload)))),
  );
  return messages;
}

/**
 * Waits for `find` to give something.
 * @template T
 * @param {() => T | Promise<T>} find
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(find) {
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(20)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`never happened: ${find}`);
}

/**
 * A contest's file.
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
export async function showsMarkupAsText(page) {
  await page.getByText(MARKUP).filter({ visible: true }).first().waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
}

/** @param {Page} page */
export async function fitsItsWidth(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width, `${page.url()} scrolls sideways`);
}
