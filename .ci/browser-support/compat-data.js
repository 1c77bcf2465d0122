/**
 * The oldest browsers that the web arena supports, and what they lack according to MDN's data.
 *
 * @import {Identifier, SimpleSupportStatement} from "@mdn/browser-compat-data"
 */

import { createRequire } from "node:module";

/** snake-server/web/js/browser-check.js and docs/reference/web-arena.md state the same versions. */
const OLDEST = /** @type {const} */ ({ chrome: 100, firefox: 100, safari: 15, safari_ios: 15 });

/** @type {Identifier} */
const DATA = createRequire(import.meta.url)("@mdn/browser-compat-data");

/**
 * @param {...string} path Such as "api", "AbortSignal", "timeout_static".
 * @returns {Identifier | undefined}
 */
export function feature(...path) {
  /** @type {Identifier | undefined} */
  let found = DATA;
  for (const key of path) found = found && Object.hasOwn(found, key) ? found[key] : undefined;
  return found;
}

/**
 * The first feature called `name` at any depth inside `parent`, the shallowest first.
 * @param {Identifier | undefined} parent
 * @param {string} name
 */
export function featureWithin(parent, name) {
  const queue = parent ? [parent] : [];
  for (const next of queue) {
    if (Object.hasOwn(next, name)) return next[name];
    queue.push(
      ...Object.keys(next).flatMap((key) => (key === "__compat" ? [] : (next[key] ?? []))),
    );
  }
  return undefined;
}

/**
 * Returns an error message if a supported browser lacks the feature.
 * @param {string} name
 * @param {Identifier | undefined} found
 * @param {string} [prefix] A vendor prefix with which the feature is used too.
 */
export function lackOf(name, found, prefix) {
  const support = found?.__compat?.support;
  if (!support) return undefined;
  const lacking = Object.entries(OLDEST).filter(([browser, version]) => {
    const statements = [support[/** @type {keyof OLDEST} */ (browser)] ?? []].flat();
    return !statements.some((statement) => covers(statement, version, prefix));
  });
  if (lacking.length === 0) return undefined;
  return `${name} is missing from ${lacking.map((pair) => pair.join(" ")).join(", ")}.`;
}

/**
 * @param {SimpleSupportStatement} statement
 * @param {number} version
 * @param {string} [prefix]
 */
function covers(statement, version, prefix) {
  const number = (/** @type {unknown} */ text) => Number.parseFloat(String(text).replace("≤", ""));
  return (
    number(statement.version_added) <= version &&
    !(number(statement.version_removed) <= version) &&
    !statement.flags &&
    !statement.alternative_name &&
    (!statement.prefix || statement.prefix === prefix)
  );
}
