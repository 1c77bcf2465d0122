/**
 * How snakes are told apart: eight colours and eight markings give each of 64 seats its own pair.
 *
 * @typedef {(context: CanvasRenderingContext2D) => void} Marking Adds one cell's marking to the
 *   path, for a snake that faces along x.
 * @typedef {{colour: string, marking: Marking}} Skin
 */

/**
 * Based on Okabe and Ito's colour-blind-safe palette, lightened for a dark board. Red is kept for
 * apples.
 */
const COLOURS = [
  "#56b4e9",
  "#f5a81c",
  "#e58bbd",
  "#f0e442",
  "#1fc496",
  "#eef0ea",
  "#6f80ff",
  "#e8732c",
];

/** @type {Record<string, Marking>} */
const MARKINGS = {
  spots(context) {
    context.moveTo(0.18, 0);
    context.arc(0, 0, 0.18, 0, 2 * Math.PI);
  },
  bands: (context) => context.rect(-0.15, -0.38, 0.3, 0.76),
  diamonds: (context) => polygon(context, [0.38, 0, 0, 0.25, -0.38, 0, 0, -0.25]),
  chevrons: (context) =>
    polygon(context, [0.3, 0, 0, 0.33, -0.26, 0.33, 0, 0, -0.26, -0.33, 0, -0.33]),
  dashes: (context) => context.rect(-0.34, -0.08, 0.68, 0.16),
  checks(context) {
    context.rect(-0.32, -0.32, 0.32, 0.32);
    context.rect(0, 0, 0.32, 0.32);
  },
  rings(context) {
    context.moveTo(0.27, 0);
    context.arc(0, 0, 0.27, 0, 2 * Math.PI);
    context.moveTo(0.14, 0);
    context.arc(0, 0, 0.14, 0, 2 * Math.PI, true);
  },
  plain() {},
};

/**
 * @param {number} id
 * @returns {Skin}
 */
export function skinOf(id) {
  const markings = Object.values(MARKINGS);
  const seat = id - 1;
  const colourCycle = Math.floor(seat / COLOURS.length);
  return {
    colour: /** @type {string} */ (COLOURS[seat % COLOURS.length]),
    marking: /** @type {Marking} */ (markings[(seat + colourCycle) % markings.length]),
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} corners Alternating x and y coordinates.
 */
function polygon(context, corners) {
  for (let index = 0; index < corners.length; index += 2) {
    const x = corners[index] ?? 0;
    const y = corners[index + 1] ?? 0;
    if (index === 0) context.moveTo(x, y);
    else context.lineTo(x, y);
  }
  context.closePath();
}
