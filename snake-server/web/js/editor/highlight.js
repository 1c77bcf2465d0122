/**
 * Splits code into the tokens that are coloured.
 *
 * @import {Syntax} from "./syntax.js"
 *
 * @typedef {"plain" | "comment" | "string" | "number" | "keyword" | "call"} TokenKind
 * @typedef {{kind: TokenKind, text: string}} Token
 */

const NUMBER = /\d\w*(?:\.\d\w*)?/.source;
const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/u.source;

/**
 * The tokens of the lines from `first` up to but not including `last`, counted from 0. The code
 * is read from its start, since a comment or string may have begun on any earlier line.
 * @param {string} code
 * @param {Syntax} syntax
 * @returns {Token[][]}
 */
export function highlight(code, syntax, first = 0, last = Infinity) {
  /** @type {Token[][]} */
  const lines = [];
  /** @type {Token[]} */
  let line = [];
  let index = 0;
  for (const { kind, text } of tokens(code, syntax)) {
    for (const [partIndex, part] of text.split("\n").entries()) {
      if (partIndex > 0) {
        if (index >= first) lines.push(line);
        line = [];
        if (++index >= last) return lines;
      }
      if (part === "" || index < first) continue;
      const previous = line[line.length - 1];
      if (previous?.kind === kind) previous.text += part;
      else line.push({ kind, text: part });
    }
  }
  return index >= first ? [...lines, line] : lines;
}

/**
 * @param {string} code
 * @param {Syntax} syntax
 * @returns {Generator<Token>}
 */
function* tokens(code, syntax) {
  const parts = [syntax.comment.source, syntax.string.source, NUMBER, WORD];
  const pattern = new RegExp(parts.map((part) => `(${part})`).join("|"), "gu");
  let position = 0;
  for (const match of code.matchAll(pattern)) {
    const [text, comment, string, number] = match;
    if (match.index > position) yield { kind: "plain", text: code.slice(position, match.index) };
    position = match.index + text.length;
    if (comment) yield { kind: "comment", text };
    else if (string) yield { kind: "string", text };
    else if (number || syntax.constants.has(text)) yield { kind: "number", text };
    else if (syntax.keywords.has(text)) yield { kind: "keyword", text };
    else yield { kind: code[position] === "(" ? "call" : "plain", text };
  }
  yield { kind: "plain", text: code.slice(position) };
}
