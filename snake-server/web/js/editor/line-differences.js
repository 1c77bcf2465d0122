/** Finds the lines in which two versions of some code differ. */

/** Above this many pairs of lines to compare, everything after the first difference is marked. */
const MAX_PAIRS = 9_000_000;

/**
 * For each of `lines`, whether it is outside its longest common subsequence with `others`.
 * @param {string[]} lines
 * @param {string[]} others
 */
export function differingLines(lines, others) {
  if (lines.length * others.length > MAX_PAIRS) {
    const first = lines.findIndex((line, index) => line !== others[index]);
    return lines.map((_, index) => first >= 0 && index >= first);
  }
  const width = others.length + 1;
  const table = new Uint16Array((lines.length + 1) * width);
  /** The length of the longest common subsequence of `lines` from `i` and `others` from `j`. */
  const common = (/** @type {number} */ i, /** @type {number} */ j) => table[i * width + j] ?? 0;
  for (let i = lines.length - 1; i >= 0; i--) {
    for (let j = others.length - 1; j >= 0; j--) {
      table[i * width + j] =
        lines[i] === others[j]
          ? common(i + 1, j + 1) + 1
          : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  let j = 0;
  return lines.map((line, i) => {
    while (j < others.length && line !== others[j] && common(i, j + 1) > common(i + 1, j)) j++;
    if (line !== others[j]) return true;
    j++;
    return false;
  });
}
