/**
 * The editor's pure code, which needs no browser.
 *
 * @import {Syntax} from "../../web/js/editor/syntax.js"
 * @import {Edit, Selection} from "../../web/js/editor/text-edits.js"
 */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../web/js/editor/draft.js";
import { highlight } from "../../web/js/editor/highlight.js";
import { differingLines } from "../../web/js/editor/line-differences.js";
import { linkedPosition } from "../../web/js/editor/linked-position.js";
import { SYNTAX } from "../../web/js/editor/syntax.js";
import * as edits from "../../web/js/editor/text-edits.js";

const { python, javascript, java } = SYNTAX;

/**
 * Applies a command to text in which `|` is the caret, or two of them enclose the selection.
 * @param {(selection: Selection, syntax: Syntax) => Edit | null} command
 * @param {Syntax} syntax
 * @param {string} marked
 */
function apply(command, syntax, marked) {
  const start = marked.indexOf("|");
  const end = Math.max(start, marked.lastIndexOf("|") - 1);
  const text = marked.replaceAll("|", "");
  const edit = command({ text, start, end }, syntax);
  if (!edit) return null;
  const result = text.slice(0, edit.from) + edit.insert + text.slice(edit.to);
  const selected = edit.start === edit.end ? "" : `${result.slice(edit.start, edit.end)}|`;
  return `${result.slice(0, edit.start)}|${selected}${result.slice(edit.end)}`;
}

test("Tab and Shift-Tab move the caret or the selected lines by one level", () => {
  assert.equal(apply(edits.indent, python, "a|b"), "a   |b");
  assert.equal(apply(edits.indent, javascript, "|a\n\nb\n|c"), "|  a\n\n  b\n|c");
  assert.equal(apply(edits.indent, python, "\na|b\nc|d"), "\n    a|b\n    c|d");
  assert.equal(apply(edits.dedent, python, "      a|\n  b\n\tc\nd|"), "  a|\nb\nc\nd|");
  assert.equal(apply(edits.dedent, python, "x\n  |  a"), "x\n|a");
  assert.equal(apply(edits.dedent, python, "|\n    a"), "|\n    a");
});

test("Enter indents as the code calls for, whatever comments and strings say", () => {
  /** @type {[Syntax, string, string][]} */
  const cases = [
    [python, "    a|", "    a\n    |"],
    [python, "  |  a", "  \n  |  a"],
    [python, "if a:  # why|", "if a:  # why\n    |"],
    [python, "a  # note:|", "a  # note:\n|"],
    [python, 'a = "b:|', 'a = "b:\n|'],
    [python, 'a = {"b": "c"|', 'a = {"b": "c"\n|'],
    [python, "if a:| b", "if a:\n    |b"],
    [python, "        return a|", "        return a\n    |"],
    [python, "    return f(a,|", "    return f(a,\n    |"],
    [python, "    returned = 1|", "    returned = 1\n    |"],
    [javascript, "  if (a) {|}", "  if (a) {\n    |\n  }"],
    [java, "f(|selected|", "f(\n    |"],
  ];
  for (const [syntax, before, after] of cases) {
    assert.equal(apply(edits.newLine, syntax, before), after);
  }
});

test("Backspace removes a level only within the indentation", () => {
  assert.equal(apply(edits.deleteIndent, python, "a\n        |b"), "a\n    |b");
  assert.equal(apply(edits.deleteIndent, python, "      |b"), "    |b");
  for (const text of ["a    |", "a\n|b", "  |  |b"]) {
    assert.equal(apply(edits.deleteIndent, python, text), null);
  }
});

test("a closing brace lines up with the line that opened its block", () => {
  const code = ' a {\n   b { "{" } // {\n';
  assert.equal(apply(edits.closeBlock, java, `${code}       |`), `${code} }|`);
  assert.equal(apply(edits.closeBlock, java, "{ a |"), null);
  assert.equal(apply(edits.closeBlock, java, "    |"), null);
});

test("toggling a comment twice gives the code back", () => {
  const code = "|    if a:\n\n        # b\n        c|";
  const commented = "|    # if a:\n\n    #     # b\n    #     c|";
  assert.equal(apply(edits.toggleComment, python, code), commented);
  assert.equal(apply(edits.toggleComment, python, commented), code);
  assert.equal(apply(edits.toggleComment, java, "  //a|"), "  a|");
});

test("pasted code is indented with spaces, and keeps its other tabs", () => {
  const paste = (/** @type {string} */ pasted) =>
    apply((selection, syntax) => edits.paste(selection, syntax, pasted), python, "|");
  assert.equal(paste('a\r\n\tb = "\t"\r\u00a0 c'), 'a\n    b = "\t"\n  c|');
  assert.equal(paste("a\r\n  b"), null);
});

test("a jump goes to a line's code, or to the last line", () => {
  assert.deepEqual(
    [0, 1, 2, 9].map((line) => edits.startOfCode("a\n  b\n c", line)),
    [0, 0, 4, 7],
  );
});

test("each language's tokens are coloured, also where they began on an earlier line", () => {
  /** @type {(code: string, syntax: Syntax, first?: number) => string} */
  const coloured = (code, syntax, first) =>
    highlight(code, syntax, first)
      .flat()
      .filter(({ kind }) => kind !== "plain")
      .map(({ kind, text }) => `${kind} ${text}`)
      .join(", ");
  assert.equal(
    coloured(`if x1 // 2.5: f(rb"#\\"", None) # it's`, python),
    `keyword if, number 2.5, call f, string rb"#\\"", number None, comment # it's`,
  );
  assert.equal(coloured("'''\nif''' or", python, 1), "string if''', keyword or");
  assert.equal(coloured("`a\n//` /*\nlet", javascript, 1), "string //`, comment /*, comment let");
  assert.equal(coloured(`"open\nint c = '"';`, java), `string "open, keyword int, string '"'`);
});

test("highlighting never changes the text", () => {
  const pieces = [...`"'\`\\/*#\n\n a1(é😀\t`, '"""', "if"];
  let state = 1;
  const pick = () => pieces[(state = (state * 48271) % 2147483647) % pieces.length];
  for (let round = 0; round < 500; round++) {
    const code = Array.from({ length: 40 }, pick).join("");
    for (const syntax of [python, javascript, java]) {
      const lines = highlight(code, syntax);
      const texts = lines.map((line) => line.map(({ text }) => text).join(""));
      assert.deepEqual(texts, code.split("\n"));
      assert.deepEqual(highlight(code, syntax, 2, 4), lines.slice(2, 4));
    }
  }
});

test("changed, added and moved lines are marked as differing", () => {
  const marked = (/** @type {string} */ lines, /** @type {string} */ others) =>
    differingLines([...lines], [...others])
      .map(Number)
      .join("");
  assert.equal(marked("aXcYe", "abcde"), "01010");
  assert.equal(marked("aab", "ab"), "010");
  assert.equal(marked("ab", "aab"), "00");
  assert.equal(marked("acbd", "abcd"), "0100");
  assert.equal(marked("aXbc", "aYbcZ"), "0100");
});

test("a link may name a replay, and no other path", () => {
  const position = { source: "/games/7", tick: 135, snake: undefined };
  assert.deepEqual(linkedPosition("?source=/games/7&tick=135&snake=-1"), position);
  assert.equal(linkedPosition("?tick=1"), null);
  for (const source of ["/me", "//a/games/7", "/games/7/../../me", "/replays/a?b", "/games/7\n"]) {
    assert.equal(linkedPosition(`?${new URLSearchParams({ source })}`), "invalid");
  }
});

/** A draft that is based on revision 1, whose code is "saved". */
function savedDraft() {
  const language = { name: "", version: "", file_name: "", starter: "starter", run_at_home: "" };
  const draft = new Draft({ id: "python", ...language });
  draft.receive({ code: "saved", revision: 1 });
  return draft;
}

test("an unedited draft follows a newer one, and an edited one waits for a choice", () => {
  const draft = savedDraft();
  draft.receive({ code: "newer", revision: 2 });
  assert.deepEqual([draft.code, draft.beginSave()], ["newer", null]);

  draft.code = "mine";
  const seen = { code: "theirs", revision: 3 };
  draft.receive(seen);
  assert.deepEqual([draft.code, draft.conflict, draft.beginSave()], ["mine", seen, null]);

  // They save again while the author is choosing.
  const unseen = { code: "unseen", revision: 4 };
  draft.receive(unseen);
  draft.keepMine(seen);
  assert.deepEqual(draft.beginSave(), { code: "mine", revision: 3 });
  draft.receive(unseen);
  assert.deepEqual(draft.conflict, unseen);
});

test("a save whose answer was lost is no conflict, even after a reload", () => {
  const before = savedDraft();
  before.code = "first";
  before.beginSave();
  before.code = "second";
  const draft = new Draft(before.language, before.unsavedEdits());
  assert.deepEqual(draft.beginSave(), { code: "first", revision: 1 });
  draft.receive({ code: "first", revision: 2 });
  assert.deepEqual(draft.beginSave(), { code: "second", revision: 2 });
});

test("edits are saved anew if the saved draft has gone", () => {
  const draft = savedDraft();
  draft.code = "mine";
  draft.receive(undefined);
  assert.deepEqual(draft.beginSave(), { code: "mine", revision: 0 });
});
