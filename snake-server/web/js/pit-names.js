/**
 * The names that users see for pits.
 *
 * @import {StoredGame} from "./api-types.js"
 */

export const EXHIBITION = "exhibition";
const SOLO = "solo";

/** @param {string} pit */
export function pitName(pit) {
  if (pit === EXHIBITION) return "House bots";
  if (pit === SOLO) return "Classic";
  return pit === "main" ? "Main pit" : pit;
}

/**
 * The address at which to play in a pit. A friends' pit has a flag, so that its link works even if
 * the server has forgotten the pit.
 * @param {string} pit
 */
export function playUrl(pit, isFriendsPit = false) {
  return `/play?${new URLSearchParams({ pit })}${isFriendsPit ? "&friends" : ""}`;
}

/** @param {StoredGame} game */
export function contestOrPitName({ contest, pit }) {
  return contest ?? pitName(pit ?? "main");
}
