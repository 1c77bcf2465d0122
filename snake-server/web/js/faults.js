/**
 * The faults of bots, such as crashes, with the last lines that they printed.
 *
 * @import {Outcome} from "./protocol.js"
 *
 * @typedef {{game: number, snake: number, stored_ms: number, reason: string, log: string[]}} Fault
 */

import { ApiError, api } from "./api.js";
import { pageSection } from "./components.js";
import { h, render } from "./dom.js";
import { formatSentence, formatTimeAgo } from "./format.js";
import { storedHostSecret, storedToken } from "./storage.js";

const FAULTS_SHOWN = 10;
const REFRESH_MS = 5000;

/**
 * Returns a function that gives the section of /me that lists an entrant's latest faults. It
 * fetches them again when the entrant has played another game, or after a while.
 * @param {string} token
 */
export function ownFaultsSection(token) {
  /** @type {Fault[]} */
  let faults = [];
  let fetched = { games: -1, at: 0 };
  return async (/** @type {{name: string, games: number}} */ { name, games }) => {
    if (games !== fetched.games || performance.now() - fetched.at > REFRESH_MS) {
      ({ faults } = await api(`/me/faults?limit=${FAULTS_SHOWN}`, { secret: token }));
      fetched = { games, at: performance.now() };
    }
    if (faults.length === 0) return null;
    const all = `/games?${new URLSearchParams({ name, result: "fault" })}`;
    return pageSection(
      "Latest faults",
      h("a", { href: all }, "All its games with a fault"),
      faults.map(ownFault),
    );
  };
}

/**
 * @param {Fault} fault
 * @param {number} index
 */
function ownFault({ game, stored_ms, reason, log }, index) {
  return h(
    "article",
    { class: "panel fault", "data-key": game },
    h(
      "div",
      "title-row",
      h("b", "error-text", formatSentence(reason)),
      h(
        "a",
        { class: "muted", href: `/games/${game}` },
        `Game ${game} · ${formatTimeAgo(new Date(stored_ms))}`,
      ),
    ),
    // Only the newest is unfolded.
    index === 0 && log.length > 0 ? h("pre", "log", log.join("\n")) : lastLines(log),
  );
}

/**
 * The faults of one game, for its replay. The lines of each are added for its author and the host.
 * @param {Outcome} outcome
 */
export function replayFaults({ game, results }) {
  const atFault = results.filter(({ fault }) => fault !== undefined);
  const list = h("ul", { class: "replay-faults", "aria-label": "Faults" });
  if (atFault.length === 0) return [];
  const show = (/** @type {Fault[]} */ faults) => {
    const rows = atFault.map(({ id, name, fault }) =>
      h(
        "li",
        {},
        h("p", "error-text", h("b", {}, h("bdi", {}, name)), ` ${fault}.`),
        lastLines(faults.find(({ snake }) => snake === id)?.log ?? []),
      ),
    );
    render(list, rows);
  };
  show([]);
  void readableFaults(game).then(show);
  return [list];
}

/**
 * @param {number} game
 * @returns {Promise<Fault[]>}
 */
async function readableFaults(game) {
  const secrets = { host: storedHostSecret.get(), me: storedToken.get() };
  for (const [route, secret] of Object.entries(secrets)) {
    try {
      if (secret !== null) return (await api(`/${route}/faults?game=${game}`, { secret })).faults;
    } catch (error) {
      // A secret that no longer works leaves what everyone may see.
      if (!(error instanceof ApiError)) throw error;
    }
  }
  return [];
}

/** @param {string[]} log */
function lastLines(log) {
  if (log.length === 0) return null;
  return h("details", {}, h("summary", {}, "Its last lines"), h("pre", "log", log.join("\n")));
}
