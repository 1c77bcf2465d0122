/**
 * How well the house bots play against this player.
 *
 * @import {ServerInfo} from "../api-types.js"
 */

import { h } from "../dom.js";
import { storedLevel } from "../storage.js";

/**
 * The level to ask for. Undefined leaves the choice to the host's `--house`.
 * @param {ServerInfo} server
 */
export function chosenLevel({ levels, house }) {
  return levels.find((level) => level === storedLevel.get()) ?? (house ? undefined : levels[0]);
}

/**
 * Radio buttons that store the level. It is hidden on a server that has no house bots.
 * @param {ServerInfo} server
 */
export function levelPicker(server) {
  const chosen = chosenLevel(server) ?? "";
  const option = (/** @type {string} */ value, /** @type {string} */ label) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "level", value, checked: value === chosen }),
      h("span", {}, label),
    );
  const picker = h(
    "div",
    { class: "level-picker", role: "radiogroup", "aria-label": "Level of the bots" },
    h("span", "muted", "Bots"),
    server.house && option("", "Host's choice"),
    server.levels.map((level) => option(level, level.charAt(0).toUpperCase() + level.slice(1))),
  );
  picker.hidden = server.levels.length === 0;
  picker.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) storedLevel.set(target.value || null);
  });
  return picker;
}
