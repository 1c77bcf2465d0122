/** Shows a table that is too long for the big screen a page at a time. */

const PAGE_MS = 8000;
/** A longer gap between two calls means that something else was shown meanwhile. */
const LONGEST_GAP_MS = 2000;

/** @type {Map<string, {shownMs: number, lastShownAt: number}>} */
const clocks = new Map();

/**
 * The rows to show now. Each table has its own clock, which runs only while it is asked for, so
 * that tables which take turns on the screen still reach every page.
 * @template Row
 * @param {string} table
 * @param {Row[]} all
 * @param {number} size
 */
export function pageOf(table, all, size) {
  const now = performance.now();
  const { shownMs: before, lastShownAt } = clocks.get(table) ?? { shownMs: 0, lastShownAt: now };
  const shownMs = before + Math.min(now - lastShownAt, LONGEST_GAP_MS);
  clocks.set(table, { shownMs, lastShownAt: now });
  if (all.length <= size) return { rows: all, label: "" };
  const first = size * (Math.floor(shownMs / PAGE_MS) % Math.ceil(all.length / size));
  const rows = all.slice(first, first + size);
  return { rows, label: `${first + 1} to ${first + rows.length} of ${all.length}` };
}
