/**
 * The edits that the code editor's keys make. Each function takes the text with its selection,
 * and returns one replacement, so that one undo takes it back. Null leaves the key to the browser.
 *
 * @import {Syntax} from "./syntax.js"
 *
 * @typedef {{text: string, start: number, end: number}} Selection
 *
 * @typedef {object} Edit Replaces the text between `from` and `to` with `insert`.
 * @property {number} from
 * @property {number} to
 * @property {string} insert
 * @property {number} start Where the selection starts afterwards.
 * @property {number} end
 *
 * @typedef {{column: number, remove: number, insert: string}} LineChange
 */

import { highlight } from "./highlight.js";

/** @type {Record<string, string>} */
const CLOSERS = { "(": ")", "[": "]", "{": "}" };
/** @type {LineChange} */
const NO_CHANGE = { column: 0, remove: 0, insert: "" };

/**
 * Tab: spaces up to the next level at the caret, or one more level for the selected lines.
 * @param {Selection} selection
 * @param {Syntax} syntax
 */
export function indent(selection, { indent: width }) {
  const { text, start, end } = selection;
  const toNextLevel = (/** @type {number} */ column) => " ".repeat(width - (column % width));
  if (start === end) return replace(start, end, toNextLevel(start - lineStart(text, start)));
  return changeLines(selection, (line) =>
    line === "" ? NO_CHANGE : { ...NO_CHANGE, insert: " ".repeat(width) },
  );
}

/**
 * Shift-Tab: one level less for the selected lines.
 * @param {Selection} selection
 * @param {Syntax} syntax
 */
export function dedent(selection, { indent: width }) {
  return changeLines(selection, (line) => ({
    ...NO_CHANGE,
    remove: line.startsWith("\t") ? 1 : Math.min(width, line.search(/[^ ]|$/)),
  }));
}

/**
 * Enter: a new line, indented as the code before the caret calls for.
 * @param {Selection} selection
 * @param {Syntax} syntax
 * @returns {Edit}
 */
export function newLine({ text, start, end }, syntax) {
  const before = text.slice(lineStart(text, start), start);
  const after = text.slice(end, lineEnd(text, end));
  const margin = indentation(before);
  if (margin === before) return replace(start, end, `\n${margin}`);

  const to = end + indentation(after).length;
  const code = withoutCommentsAndStrings(before, syntax).trim();
  if (syntax.opensBlock.test(code)) {
    const edit = replace(start, to, `\n${margin}${" ".repeat(syntax.indent)}`);
    const isBetweenBrackets = text[to] !== undefined && text[to] === CLOSERS[code.slice(-1)];
    return isBetweenBrackets ? { ...edit, insert: `${edit.insert}\n${margin}` } : edit;
  }
  const isComplete = after.trim() === "" && !hasOpenBracket(code) && !code.endsWith("\\");
  const endsBlock = isComplete && syntax.endsBlock?.test(code);
  return replace(start, to, `\n${endsBlock ? margin.slice(0, -syntax.indent) : margin}`);
}

/**
 * Backspace in a line's indentation: back to the previous level.
 * @param {Selection} selection
 * @param {Syntax} syntax
 */
export function deleteIndent({ text, start, end }, { indent: width }) {
  const before = text.slice(lineStart(text, start), start);
  if (start !== end || !/^ +$/.test(before)) return null;
  return replace(start - (before.length % width || width), end, "");
}

/**
 * A `}` typed on a blank line: it lines up with the line of its `{`.
 * @param {Selection} selection
 * @param {Syntax} syntax
 */
export function closeBlock({ text, start, end }, syntax) {
  const from = lineStart(text, start);
  if (!/^[ \t]+$/.test(text.slice(from, start))) return null;
  /** @type {string[]} */
  const margins = [];
  for (const line of withoutCommentsAndStrings(text.slice(0, from), syntax).split("\n")) {
    for (const [brace] of line.matchAll(/[{}]/g)) {
      if (brace === "{") margins.push(indentation(line));
      else margins.pop();
    }
  }
  const margin = margins.pop();
  return margin === undefined ? null : replace(from, end, `${margin}}`);
}

/**
 * Comments the selected lines out, or back in if all of them are comments.
 * @param {Selection} selection
 * @param {Syntax} syntax
 */
export function toggleComment(selection, { lineComment }) {
  const filled = selectedLines(selection).lines.filter((line) => line.trim() !== "");
  const marker = `${lineComment} `;
  if (filled.length === 0) return replace(selection.end, selection.end, marker);
  const areComments = filled.every((line) => line.trimStart().startsWith(lineComment));
  const margin = filled.reduce(
    (least, line) => Math.min(least, indentation(line).length),
    Infinity,
  );
  return changeLines(selection, (line) => {
    if (line.trim() === "") return NO_CHANGE;
    if (!areComments) return { column: margin, remove: 0, insert: marker };
    const column = line.indexOf(lineComment);
    const remove = line.startsWith(marker, column) ? marker.length : lineComment.length;
    return { column, remove, insert: "" };
  });
}

/**
 * Pasted text, with its indentation in spaces. Python refuses a mix of tabs and spaces, and every
 * language refuses some of the spaces that web pages indent with.
 * @param {Selection} selection
 * @param {Syntax} syntax
 * @param {string} pasted
 */
export function paste({ start, end }, { indent: width }, pasted) {
  const text = pasted.replace(/\r\n?/g, "\n");
  const spaced = text.replace(/^[ \t\u00a0]+/gm, (margin) =>
    margin.replaceAll("\t", " ".repeat(width)).replaceAll("\u00a0", " "),
  );
  return spaced === text ? null : replace(start, end, spaced);
}

/**
 * Where the code of a line begins. Lines are counted from 1.
 * @param {string} text
 * @param {number} number
 */
export function startOfCode(text, number) {
  const lines = text.split("\n", Math.max(number, 1));
  const line = lines.pop() ?? "";
  return lines.reduce((sum, { length }) => sum + length + 1, indentation(line).length);
}

/**
 * @param {number} from
 * @param {number} to
 * @param {string} insert
 * @returns {Edit} With the caret after the new text.
 */
export function replace(from, to, insert) {
  return { from, to, insert, start: from + insert.length, end: from + insert.length };
}

/**
 * Changes each selected line, and keeps the selection on the same characters.
 * @param {Selection} selection
 * @param {(line: string) => LineChange} changeOf
 * @returns {Edit}
 */
function changeLines(selection, changeOf) {
  const { from, to, lines } = selectedLines(selection);
  let { start, end } = selection;
  let offset = from;
  const changed = lines.map((line) => {
    const { column, remove, insert } = changeOf(line);
    const at = offset + column;
    const shift = (/** @type {number} */ position) => {
      // A selection of whole lines must still begin at the start of its first line.
      const stays = position < at || (position === at && selection.start !== selection.end);
      return stays ? 0 : insert.length - Math.min(remove, position - at);
    };
    start += shift(selection.start);
    end += shift(selection.end);
    offset += line.length + 1;
    return line.slice(0, column) + insert + line.slice(column + remove);
  });
  return { from, to, insert: changed.join("\n"), start, end };
}

/**
 * A selection that ends at the very start of a line does not include that line.
 * @param {Selection} selection
 */
function selectedLines({ text, start, end }) {
  const from = lineStart(text, start);
  const to = lineEnd(text, end > start && text[end - 1] === "\n" ? end - 1 : end);
  return { from, to, lines: text.slice(from, to).split("\n") };
}

/**
 * Each line of a string leaves one quote mark, so that the code does not seem to end before it.
 * @param {string} code
 * @param {Syntax} syntax
 */
function withoutCommentsAndStrings(code, syntax) {
  /** @type {Record<string, string>} */
  const replacements = { comment: "", string: '"' };
  return highlight(code, syntax)
    .map((line) => line.map(({ kind, text }) => replacements[kind] ?? text).join(""))
    .join("\n");
}

/** @param {string} code */
function hasOpenBracket(code) {
  return code.split(/[([{]/).length > code.split(/[)\]}]/).length;
}

/** @param {string} line */
function indentation(line) {
  return line.slice(0, line.search(/[^ \t]|$/));
}

/**
 * @param {string} text
 * @param {number} position
 */
function lineStart(text, position) {
  return position === 0 ? 0 : text.lastIndexOf("\n", position - 1) + 1;
}

/**
 * @param {string} text
 * @param {number} position
 */
function lineEnd(text, position) {
  const found = text.indexOf("\n", position);
  return found < 0 ? text.length : found;
}
