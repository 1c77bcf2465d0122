/**
 * What the code editor knows about each language.
 *
 * @import {LanguageId} from "./api-types.js"
 *
 * @typedef {object} Syntax
 * @property {number} indent The spaces in one level of indentation.
 * @property {string} lineComment
 * @property {RegExp} comment
 * @property {RegExp} string
 * @property {RegExp} opensBlock Matches a line's code if the next line is indented further.
 * @property {RegExp | null} endsBlock Matches a line's code if the next line is indented less.
 * @property {Set<string>} keywords
 * @property {Set<string>} constants
 */

/** @param {string} list */
const words = (list) => new Set(list.split(/\s+/));

// A comment or string that is not closed yet still matches, so no pattern has to backtrack.
const C_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const QUOTED = /"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?/.source;
const TRIPLE_QUOTED = /"""(?:\\[^]?|[^\\])*?(?:"""|$)/.source;
const TEMPLATE = /`(?:\\[^]|[^`\\])*`?/.source;

/** @type {Record<LanguageId, Syntax>} */
export const SYNTAX = {
  python: {
    indent: 4,
    lineComment: "#",
    comment: /#.*/,
    string: new RegExp(
      `[bfrBFR]{0,2}(?:${TRIPLE_QUOTED}|${TRIPLE_QUOTED.replaceAll('"', "'")}|${QUOTED})`,
    ),
    opensBlock: /[:([{]$/,
    endsBlock: /^(?:return|raise|pass|break|continue)\b/,
    keywords: words(`and as assert async await break class continue def del elif else except
      finally for from global if import in is lambda nonlocal not or pass raise return try while
      with yield`),
    constants: words("True False None"),
  },
  javascript: {
    indent: 2,
    lineComment: "//",
    comment: C_COMMENT,
    string: new RegExp(`${TEMPLATE}|${QUOTED}`),
    opensBlock: /(?:[([{]|=>)$/,
    endsBlock: null,
    keywords: words(`async await break case catch class const continue default delete do else
      export extends finally for from function if import in instanceof let new of return static
      super switch this throw try typeof var void while yield`),
    constants: words("true false null undefined NaN Infinity"),
  },
  java: {
    indent: 4,
    lineComment: "//",
    comment: C_COMMENT,
    string: new RegExp(`${TRIPLE_QUOTED}|${QUOTED}`),
    opensBlock: /(?:[([{]|->)$/,
    endsBlock: null,
    keywords: words(`abstract assert boolean break byte case catch char class continue default do
      double else enum extends final finally float for if implements import instanceof int
      interface long new package private protected public record return short static super switch
      synchronized this throw throws try var void volatile while yield`),
    constants: words("true false null"),
  },
};
