/**
 * The menu beside the playback controls, which saves a replay's files and adds its drawings.
 *
 * @import {ReplayedGame, SnakeDrawings} from "./api-types.js"
 */

import { saveFile } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { DRAWINGS_FORMAT } from "./drawings-file.js";
import { openFilesButton } from "./open-files.js";

/**
 * @param {string} source
 * @param {ReplayedGame} game
 * @param {() => SnakeDrawings[]} drawings
 * @param {AbortSignal} signal
 */
export function fileMenu(source, { game, seed }, drawings, signal) {
  const label = { title: "Download", "aria-label": "Download" };
  const opener = h("summary", { class: "button icon-only", ...label }, icon("download"));
  const saveReplay = h(
    "a",
    { class: "button small", href: `/api${source}/replay`, download: true },
    "Download the replay",
  );
  const saveDrawings = h("button", "button small", "Download its drawings");
  const items = h(
    "div",
    "panel",
    saveReplay,
    saveDrawings,
    openFilesButton("Add a drawings file…"),
  );
  const menu = h("details", "file-menu", opener, items);

  const close = () => {
    menu.open = false;
    opener.focus();
  };
  opener.addEventListener("click", () => (saveDrawings.hidden = drawings().length === 0));
  items.addEventListener("click", close);
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  const closeIfOutside = (/** @type {Event} */ event) => {
    if (!event.composedPath().includes(menu)) menu.open = false;
  };
  addEventListener("pointerdown", closeIfOutside, { signal });

  saveDrawings.addEventListener("click", () => {
    const content = { ...DRAWINGS_FORMAT, game, seed, snakes: drawings() };
    saveFile(JSON.stringify(content), `game-${game}.drawings`);
  });
  return menu;
}
