/** Finds the lines in which two versions of some code differ. */

/**
 * For each of `lines`, whether to mark it as missing from `others`.
 * @param {string[]} lines
 * @param {string[]} others
 */
export function differingLines(lines, others) {
  const shorter = Math.min(lines.length, others.length);
  let head = 0;
  while (head < shorter && lines[head] === others[head]) head++;
  let tail = 0;
  while (
    tail < shorter - head &&
    lines[lines.length - 1 - tail] === others[others.length - 1 - tail]
  ) {
    tail++;
  }
  const end = lines.length - tail;
  const between = new Set(others.slice(head, others.length - tail));
  // The first and last lines between the shared start and end are marked even if they only moved.
  return lines.map(
    (line, index) =>
      index >= head && index < end && (!between.has(line) || index === head || index === end - 1),
  );
}
