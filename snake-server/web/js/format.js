/**
 * Formats numbers, times, lists and results as English text.
 *
 * @import {Death, SnakeName, SnakeResult} from "./protocol.js"
 */

/** @param {number} value */
export function formatNumber(value, decimals = 0) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString("en", digits).replace("-", "−");
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function formatCount(amount, noun) {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatPercent(part, whole) {
  return whole === 0 ? "–" : `${formatNumber((100 * part) / whole)}%`;
}

/** @param {number} ms */
export function formatDuration(ms) {
  if (ms < 0.001) return "< 1 µs";
  return ms < 1 ? `${formatNumber(ms * 1000)} µs` : `${formatNumber(ms, ms < 10 ? 1 : 0)} ms`;
}

/** @param {number} rank */
export function formatOrdinal(rank) {
  const teen = Math.floor(rank / 10) % 10 === 1;
  const suffix = teen ? "th" : (["th", "st", "nd", "rd"][rank % 10] ?? "th");
  return `${rank}${suffix}`;
}

/** @param {number} ms */
export function formatClock(ms) {
  const seconds = Math.ceil(ms / 1000);
  const twoDigits = (/** @type {number} */ part) => String(part).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const minutes = Math.floor(seconds / 60) % 60;
  if (hours === 0) return `${minutes}:${twoDigits(seconds % 60)}`;
  return `${hours}:${twoDigits(minutes)}:${twoDigits(seconds % 60)}`;
}

/** @param {Date} date */
export function formatTimeAgo(date) {
  const minutes = Math.floor((Date.now() - date.getTime()) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return date.toLocaleDateString("en", { day: "numeric", month: "short", year: "numeric" });
}

/**
 * A date and time on the reader's clock.
 * @param {number} ms
 * @param {"short"} [timeZoneName] Adds the time zone.
 */
export function formatDateTime(ms, timeZoneName) {
  const date = new Date(ms);
  return date.toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName,
  });
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1024) return formatCount(bytes, "byte");
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 1024, "KiB"] : [bytes / 2 ** 20, "MiB"];
  return `${formatNumber(size, Number.isInteger(size) ? 0 : 1)} ${unit}`;
}

/**
 * Capitalises one of the server's messages, and ends it with a full stop.
 * @param {string} text
 */
export function formatSentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/** @param {string[]} names */
export function formatList(names) {
  return new Intl.ListFormat("en-GB").format(names);
}

/**
 * @param {Death} death
 * @param {SnakeName[]} snakes
 * @param {"itself" | "yourself"} itself
 */
export function describeDeath({ cause, by }, snakes, itself = "itself") {
  const rival = snakes.find(({ id }) => id === by)?.name;
  /** @type {Record<string, string>} */
  const causes = {
    starved: "starved",
    wall: "hit the wall",
    self: `ran into ${itself}`,
    body: `ran into ${rival ?? "another snake"}`,
    head_on: rival ? `met ${rival} head-on` : "died in a head-on",
  };
  return causes[cause] ?? "died";
}

/** @param {SnakeResult[]} results */
export function describeResult(results) {
  const winners = results.filter(({ rank }) => rank === 1).map(({ name }) => name);
  if (results.length === 1) {
    return `${winners[0]} ate ${formatCount(results[0]?.score ?? 0, "apple")}`;
  }
  if (winners.length === 1) return `${winners[0]} wins`;
  return winners.length > 3 ? `${winners.length} snakes tie` : `${formatList(winners)} tie`;
}
