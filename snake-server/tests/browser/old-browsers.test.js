import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, openPage, startServer } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/** @param {string} version */
const safari = (version) =>
  `Mozilla/5.0 (iPad) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/${version} Safari/604.1`;
/** @param {number} version */
const chrome = (version) =>
  `Mozilla/5.0 (X11; CrOS) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${version}.0 Safari/537.36`;

test("only a browser older than those supported is told that it is too old", async (t) => {
  const { url } = await startServer(t, "serve");
  const expected = {
    [safari("14.1")]: 1,
    [safari("15.0")]: 0,
    [chrome(99)]: 1,
    [chrome(100)]: 0,
  };
  for (const [userAgent, notices] of Object.entries(expected)) {
    const page = await openPage(t, browser, { userAgent });
    await page.goto(`${url}/games`);
    assert.equal(await page.getByText("This browser is too old").count(), notices, userAgent);
  }
  const page = await openPage(t, browser);
  await page.addInitScript(() => Reflect.deleteProperty(window, "CSS"));
  await page.goto(`${url}/games`);
  await page.getByText("This browser is too old").waitFor();
});
