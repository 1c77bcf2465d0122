/**
 * Fetches the drawings that the server has of a game, and that this tab may see.
 *
 * @import {GameDrawings, SnakeDrawings} from "./api-types.js"
 */

import { ApiError, api } from "../api.js";
import { storedGuestSecret, storedHostSecret, storedToken } from "../storage.js";

/**
 * `own` is the one snake that only a secret of this tab shows, if there is just one.
 * @param {string} source
 * @returns {Promise<{snakes: SnakeDrawings[], own: number | undefined}>}
 */
export async function fetchDrawings(source) {
  const path = `${source}/drawings`;
  const stored = [storedHostSecret, storedToken, storedGuestSecret(source)];
  // The key in a temporary replay's address already shows all of its drawings.
  const secrets = source.startsWith("/games/") ? stored.flatMap((item) => item.get() ?? []) : [];
  /** @type {[GameDrawings, ...(GameDrawings | null)[]]} */
  const [open, ...withSecrets] = await Promise.all([
    api(path),
    ...secrets.map((secret) => api(path, { secret }).catch(ignoreStaleSecret)),
  ]);
  const snakes = [...open.snakes];
  for (const snake of withSecrets.flatMap((drawings) => drawings?.snakes ?? [])) {
    if (!snakes.some(({ id }) => id === snake.id)) snakes.push(snake);
  }
  const [own, ...others] = snakes.slice(open.snakes.length);
  return { snakes, own: others.length === 0 ? own?.id : undefined };
}

/**
 * A secret that no longer works leaves what everyone may see.
 * @param {unknown} error
 */
function ignoreStaleSecret(error) {
  if (error instanceof ApiError && [401, 403].includes(error.status)) return null;
  throw error;
}
