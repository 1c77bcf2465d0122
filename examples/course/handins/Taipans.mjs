// Rejected, on purpose: it runs, but it only goes straight on, and so it fails the tests.

import { createInterface } from "node:readline";

/** @param {object} message */
const send = (message) => console.log(JSON.stringify(message));

send({ type: "hello", protocol: 1 });
for await (const line of createInterface({ input: process.stdin })) {
  const { type, game, tick } = JSON.parse(line);
  if (type === "welcome" || type === "end") send({ type: "ready" });
  if (type === "snapshot") send({ type: "turn", to: "straight", game, tick });
}
