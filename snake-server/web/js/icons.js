import { svg } from "./dom.js";

/** SVG paths on a 24 by 24 grid. Font symbols would look different from phone to phone. */
const PATHS = {
  up: "M5 15l7-7 7 7",
  arrow: "M4 12h15M13 6l6 6-6 6",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  back: "M18 6v12l-8-6zM6 6v12",
  forward: "M6 6v12l8-6zM18 6v12",
  cross: "M7 7l10 10M17 7L7 17",
  check: "M5 13l5 5 9-12",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 11a1 1 0 0 0 0 2 1 1 0 0 0 0-2",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  fullscreen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  crown: "M5 18L3 7l5.5 4L12 5l3.5 6L21 7l-2 11z",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  const attributes = { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
