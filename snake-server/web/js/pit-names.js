/**
 * The names that users see for pits.
 *
 * @import {StoredGame} from "./api-types.js"
 */

export const EXHIBITION = "exhibition";

/** @param {string} pit */
export function pitName(pit) {
  if (pit === EXHIBITION) return "House bots";
  return pit === "main" ? "Main pit" : pit;
}

/** @param {StoredGame} game */
export function contestOrPitName({ contest, pit }) {
  return contest ?? pitName(pit ?? "main");
}
