/**
 * How snakes are told apart: eight colours and eight markings give each of 64 seats its own pair.
 *
 * @typedef {(pen: CanvasRenderingContext2D) => void} Marking Draws on one cell, facing along x.
 * @typedef {{colour: string, marking: Marking}} Skin
 */

/** After Okabe and Ito's colour-blind-safe set, lightened for a dark board. Red is for apples. */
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
  spots(pen) {
    pen.moveTo(0.18, 0);
    pen.arc(0, 0, 0.18, 0, 2 * Math.PI);
  },
  bands: (pen) => pen.rect(-0.15, -0.38, 0.3, 0.76),
  diamonds: (pen) => polygon(pen, [0.38, 0, 0, 0.25, -0.38, 0, 0, -0.25]),
  chevrons: (pen) => polygon(pen, [0.3, 0, 0, 0.33, -0.26, 0.33, 0, 0, -0.26, -0.33, 0, -0.33]),
  dashes: (pen) => pen.rect(-0.34, -0.08, 0.68, 0.16),
  checks(pen) {
    pen.rect(-0.32, -0.32, 0.32, 0.32);
    pen.rect(0, 0, 0.32, 0.32);
  },
  rings(pen) {
    pen.moveTo(0.27, 0);
    pen.arc(0, 0, 0.27, 0, 2 * Math.PI);
    pen.moveTo(0.14, 0);
    pen.arc(0, 0, 0.14, 0, 2 * Math.PI, true);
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
  const lap = Math.floor(seat / COLOURS.length);
  return {
    colour: /** @type {string} */ (COLOURS[seat % COLOURS.length]),
    marking: /** @type {Marking} */ (markings[(seat + lap) % markings.length]),
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} corners x and y in turn.
 */
function polygon(pen, corners) {
  for (let at = 0; at < corners.length; at += 2) {
    pen[at ? "lineTo" : "moveTo"](corners[at] ?? 0, corners[at + 1] ?? 0);
  }
  pen.closePath();
}
