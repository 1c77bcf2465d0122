/**
 * Steering by keyboard, swipe and on-screen direction pad. Every press is sent at once, because the
 * server queues the turns and decides which are valid.
 *
 * @import {Direction} from "../protocol.js"
 */

import { h } from "../dom.js";
import { icon } from "../icons.js";

/**
 * Keyed by physical key, so that WASD is the same four keys on any keyboard layout.
 * @type {Record<string, string>}
 */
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
const DPAD_BUTTONS = [
  ["north", "Up"],
  ["west", "Left"],
  ["east", "Right"],
  ["south", "Down"],
];
const SWIPE_PIXELS = 22;

/**
 * @param {HTMLElement} surface The element that listens for swipes.
 * @param {(to: string) => boolean} turn Returns whether there was a snake to steer.
 * @param {[key: string, action: string][]} otherKeys More rows for the key legend.
 * @returns {HTMLElement} The direction pad and the key legend. The style sheet shows one of them.
 */
export function steeringControls(surface, turn, otherKeys = []) {
  addEventListener("keydown", (event) => {
    const to = KEYS[event.code];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!to || modified || event.target instanceof HTMLInputElement) return;
    if (event.repeat || turn(to)) event.preventDefault();
  });
  onSwipe(surface, turn);

  const buttons = DPAD_BUTTONS.map(([to, label]) => {
    const button = h("button", { class: to, "aria-label": label }, icon("up"));
    // A click event would not fire until the finger lifts.
    button.addEventListener("pointerdown", () => turn(to));
    return button;
  });
  const keys = (/** @type {string} */ names) => [...names].map((name) => h("kbd", {}, name));
  return h(
    "div",
    "steering-controls",
    h("div", "dpad", buttons),
    h(
      "dl",
      "key-legend",
      [h("dt", {}, keys("←↑↓→")), h("dd", {}, "steer")],
      [h("dt", {}, keys("WASD")), h("dd", {}, "steer")],
      [h("dt", {}, keys("JL")), h("dd", {}, "turn left, right")],
      otherKeys.map(([key, action]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, action)]),
    ),
  );
}

/**
 * One continuous swipe can make several turns, so the player need not lift their finger.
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
    const dx = clientX - anchor.x;
    const dy = clientY - anchor.y;
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
    const horizontal = Math.abs(dx) > Math.abs(dy);
    const eastOrWest = dx > 0 ? "east" : "west";
    const northOrSouth = dy > 0 ? "south" : "north";
    const to = horizontal ? eastOrWest : northOrSouth;
    if (to !== anchor.to) turn(to);
    anchor = { x: clientX, y: clientY, to };
  });
}
