/**
 * Follows the signed-in entrant. One loop of requests serves every part of the page.
 *
 * @import {EntrantState, OwnView} from "./state.js"
 *
 * @typedef {object} Follower
 * @property {(state: EntrantState, entrant: OwnView) => unknown} update
 * @property {(reason: string) => void} [onRefused] Called once if the token does not work. It is
 *   then forgotten, and not tried again.
 */

import { ApiError, api, poll } from "../api.js";
import { storedToken } from "../storage.js";
import { entrantState } from "./state.js";

/** @type {Follower[]} */
const followers = [];

/**
 * @param {string} token
 * @param {Follower} follower
 */
export function followEntrant(token, follower) {
  followers.push(follower);
  // A call must reach a student who is looking at another tab.
  if (followers.length === 1) void poll(1000, () => refresh(token), { whileHidden: true });
}

/** @param {string} secret */
async function refresh(secret) {
  try {
    /** @type {OwnView} */
    const entrant = await api("/me", { secret });
    const state = entrantState(entrant);
    await Promise.all(followers.map(({ update }) => update(state, entrant)));
    return true;
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    storedToken.set(null);
    for (const { onRefused } of followers) onRefused?.(error.message);
    return false;
  }
}
