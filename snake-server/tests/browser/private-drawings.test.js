import assert from "node:assert/strict";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import {
  SMALL_PHONE,
  assertNoHorizontalScroll,
  launchBrowser,
  openPage,
  startServer,
  waitUntil,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/**
 * Plays a game as a guest that writes a note on every tick, and returns its `resume` secret.
 * @param {string} address
 */
async function playAsGuest(address) {
  const socket = connect(Number(address.split(":").at(-1)), "127.0.0.1");
  const send = (/** @type {object} */ message) => socket.write(`${JSON.stringify(message)}\n`);
  send({ type: "hello", protocol: 1, name: "Ada" });
  send({ type: "ready" });
  let secret = "";
  for await (const line of createInterface({ input: socket })) {
    const { type, game, tick, resume } = JSON.parse(line);
    assert.notEqual(type, "error", line);
    if (type === "end") break;
    if (type === "welcome") secret = resume;
    if (type !== "snapshot") continue;
    send({ type: "draw", game, tick, notes: [`private ${tick}`] });
    send({ type: "turn", game, tick, to: "straight" });
  }
  socket.destroy();
  return secret;
}

test("a replay shows a bot's drawings only to its author and the host", async (t) => {
  const flags =
    "serve --pace lockstep --tick-ms 20000 --wait 0 --countdown 0 --house pathfinder --max-ticks 3 --seed 1";
  const { url, link, api } = await startServer(t, flags);
  const guestSecret = await playAsGuest((await api("/server")).join.game);
  await waitUntil(async () => (await api("/games")).games.length);
  const address = `${url}/games/1?tick=1`;
  const page = await openPage(t, browser, SMALL_PHONE);
  const choice = page.getByLabel("Whose drawings");

  // A token that no longer works leaves the built-in bots' drawings.
  await page.addInitScript(() => sessionStorage.setItem("token", "stale"));
  await page.goto(`${url}/games/1?tick=0`);
  await choice.waitFor();
  assert.match(await choice.innerText(), /pathfinder/);
  assert.doesNotMatch(await choice.innerText(), /Ada/);
  await assertNoHorizontalScroll(page);

  await page.goto(`${address}#${guestSecret}`);
  await page.getByText("private 1").waitFor();
  assert.equal(page.url(), address);

  const host = await openPage(t, browser, SMALL_PHONE);
  await host.goto(link);
  await host.getByRole("link", { name: "Console" }).waitFor();
  await host.goto(address);
  await host.getByText("private 1").waitFor();
});
