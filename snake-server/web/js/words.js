/** @import {Death, Placing, Seated} from "./protocol.js" */

/** @param {number} value */
export function figure(value, decimals = 0) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString("en", digits).replace("-", "−");
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  return whole === 0 ? "–" : `${figure((100 * part) / whole)}%`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 0.001) return "< 1 µs";
  return ms < 1 ? `${figure(ms * 1000)} µs` : `${figure(ms, ms < 10 ? 1 : 0)} ms`;
}

/** @param {number} rank */
export function ordinal(rank) {
  const teen = Math.floor(rank / 10) % 10 === 1;
  return `${rank}${(!teen && ["", "st", "nd", "rd"][rank % 10]) || "th"}`;
}

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.ceil(ms / 1000);
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** @param {Date} then */
export function ago(then) {
  const minutes = Math.floor((Date.now() - then.getTime()) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return then.toLocaleDateString("en", { day: "numeric", month: "short", year: "numeric" });
}

/** Makes a sentence of one of the server's messages. @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/** @param {string[]} names */
export function list(names) {
  return new Intl.ListFormat("en-GB").format(names);
}

/**
 * @param {Death} death
 * @param {Seated[]} snakes
 */
export function describeDeath({ cause, by }, snakes) {
  const rival = snakes.find(({ id }) => id === by)?.name;
  /** @type {Record<string, string>} */
  const causes = {
    starved: "starved",
    wall: "hit the wall",
    self: "ran into itself",
    body: `ran into ${rival ?? "another snake"}`,
    head_on: rival ? `met ${rival} head-on` : "died in a head-on",
  };
  return causes[cause] ?? "died";
}

/** @param {Placing[]} results */
export function verdict(results) {
  const first = results.filter(({ rank }) => rank === 1).map(({ name }) => name);
  if (results.length === 1) return `${first[0]} ate ${count(results[0]?.score ?? 0, "apple")}`;
  if (first.length === 1) return `${first[0]} wins`;
  return first.length > 3 ? `${first.length} snakes tie` : `${list(first)} tie`;
}
