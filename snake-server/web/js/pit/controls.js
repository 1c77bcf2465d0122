/**
 * Keys, swipes and the on-screen pad. Every press is sent at once: the server queues and judges them.
 *
 * @import {Direction} from "../protocol.js"
 */

import { h } from "../dom.js";
import { icon } from "../icons.js";

/** By position, so that WASD is the same four keys on any layout. @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "north",
  ArrowRight: "east",
  ArrowDown: "south",
  ArrowLeft: "west",
  KeyW: "north",
  KeyD: "east",
  KeyS: "south",
  KeyA: "west",
  KeyJ: "left",
  KeyL: "right",
};
/** @type {[Direction, string][]} */
const PAD = [
  ["north", "Up"],
  ["west", "Left"],
  ["east", "Right"],
  ["south", "Down"],
];
const SWIPE_PIXELS = 22;

/**
 * @param {HTMLElement} surface Where swipes count.
 * @param {(to: string) => boolean} turn Returns whether there was a snake to steer.
 * @returns {HTMLElement} The pad, and a key to the keys. The style sheet shows one of them.
 */
export function controls(surface, turn) {
  addEventListener("keydown", (event) => {
    const to = KEYS[event.code];
    const other = event.ctrlKey || event.metaKey || event.altKey;
    if (!to || other || event.target instanceof HTMLInputElement) return;
    if (event.repeat || turn(to)) event.preventDefault();
  });
  onSwipe(surface, turn);

  const buttons = PAD.map(([to, label]) => {
    const button = h("button", { class: to, "aria-label": label }, icon("up"));
    // A click would wait for the finger to lift.
    button.addEventListener("pointerdown", () => turn(to));
    return button;
  });
  const keys = (/** @type {string} */ names) => [...names].map((name) => h("kbd", {}, name));
  return h(
    "div",
    "controls",
    h("div", "pad", buttons),
    h(
      "dl",
      "keys",
      [h("dt", {}, keys("←↑↓→")), h("dd", {}, "steer")],
      [h("dt", {}, keys("WASD")), h("dd", {}, "steer")],
      [h("dt", {}, keys("JL")), h("dd", {}, "turn left, right")],
    ),
  );
}

/**
 * One stroke can hold several turns, so a finger need never lift.
 * @param {HTMLElement} surface
 * @param {(to: string) => unknown} turn
 */
function onSwipe(surface, turn) {
  /** @type {{x: number, y: number, to?: Direction} | undefined} */
  let anchor;
  surface.addEventListener("pointerdown", ({ clientX, clientY }) => {
    anchor = { x: clientX, y: clientY };
  });
  surface.addEventListener("pointermove", ({ clientX, clientY, buttons }) => {
    if (!anchor || !buttons) return;
    const [dx, dy] = [clientX - anchor.x, clientY - anchor.y];
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
    const across = Math.abs(dx) > Math.abs(dy);
    const to = across ? (dx > 0 ? "east" : "west") : dy > 0 ? "south" : "north";
    if (to !== anchor.to) turn(to);
    anchor = { x: clientX, y: clientY, to };
  });
}
