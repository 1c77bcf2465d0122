// Accepted. It avoids cells that a rival's head can reach, and dead ends of under six moves.

import { createInterface } from "node:readline";

/**
 * @typedef {[x: number, y: number]} Cell
 * @typedef {{id: number, body: Cell[], growth: number}} Snake
 */

/** @type {Record<string, Cell>} */
const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

/** @type {(a: Cell, b: Cell) => number} */
const distance = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);

/**
 * @param {{you: number, rules: {width: number, height: number}}} start
 * @param {{snakes: Snake[], apples: Cell[]}} snapshot
 */
function choose({ you, rules }, { snakes, apples }) {
  const staying = snakes.flatMap(({ body, growth }) => (growth ? body : body.slice(0, -1)));
  const blocked = new Set(staying.map(String));
  /** @type {(cell: Cell, moves: number) => boolean} */
  const lasts = ([x, y], moves) => {
    if (x < 0 || y < 0 || x >= rules.width || y >= rules.height) return false;
    if (blocked.has(`${x},${y}`)) return false;
    blocked.add(`${x},${y}`);
    const found =
      moves === 1 || Object.values(STEPS).some(([dx, dy]) => lasts([x + dx, y + dy], moves - 1));
    blocked.delete(`${x},${y}`);
    return found;
  };
  const [x, y] = snakes[you - 1]?.body[0] ?? [0, 0];
  const rivalHeads = snakes.flatMap(({ id, body }) => (id === you ? [] : body.slice(0, 1)));
  const moves = Object.entries(STEPS).map(([direction, [dx, dy]]) => {
    /** @type {Cell} */
    const cell = [x + dx, y + dy];
    const contested = rivalHeads.some((head) => distance(head, cell) === 1);
    const danger = !lasts(cell, 1) ? 3 : !lasts(cell, 6) ? 2 : Number(contested);
    const toApple = Math.min(999, ...apples.map((apple) => distance(apple, cell)));
    return { direction, cost: 1000 * danger + toApple };
  });
  return moves.reduce((best, move) => (move.cost < best.cost ? move : best)).direction;
}

/** @param {object} message */
const send = (message) => console.log(JSON.stringify(message));

send({ type: "hello", protocol: 1 });
let start;
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const { type, game, tick } = message;
  if (type === "welcome" || type === "end") send({ type: "ready" });
  if (type === "start") start = message;
  if (type === "snapshot") send({ type: "turn", to: choose(start, message), game, tick });
}
