/** Checks that eslint.config.js refuses what the oldest supported browsers lack. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";

const eslint = new ESLint();

const REFUSED = {
  js: [
    "AbortSignal.timeout(1);",
    "[1].at(-1);",
    "'a'.at(0);",
    "[1].toSorted();",
    "[1].findLast(Boolean);",
    "export const { at } = [1];",
    "Object.hasOwn({}, 'a');",
    "Promise.withResolvers();",
    "structuredClone(1);",
    "window.requestIdleCallback(close);",
    "new BroadcastChannel('a');",
    "new Intl.Segmenter();",
    "crypto.randomUUID();",
    "navigator.wakeLock.request();",
    "document.body.inert = true;",
    "document.body.ariaLabel = 'a';",
    "document.querySelector('form')?.requestSubmit();",
    "document.querySelector('canvas')?.getContext('2d')?.roundRect(0, 0, 1, 1);",
    "document.createElement('dialog');",
    "import { h } from './dom.js'; h('dialog');",
    "export class A { static { close(); } }",
    "/(?<=a)b/.test('');",
    "/[a]/v.test('');",
    "await fetch('/');",
  ],
  css: [
    "a:has(b) { top: 0 }",
    "a:focus-visible { top: 0 }",
    "dialog { top: 0 }",
    "a { height: 100dvh }",
    "a { --height: 100svh }",
    "a { width: 1cqw }",
    "a { translate: 1px }",
    "a { user-select: none }",
    "a { overflow: clip }",
    "a { grid-template-rows: subgrid }",
    "a { color: color-mix(in srgb, red, blue) }",
    "a { color: oklch(0 0 0) }",
    "a { & b { top: 0 } }",
    "@media (width < 1px) { a { top: 0 } }",
    "@container (min-width: 1px) { a { top: 0 } }",
    "@layer a;",
  ],
};

const ACCEPTED = {
  js: [
    "[1].flatMap(String).includes('1');",
    "({ at: close }).at();",
    "export class A { #a() {} b() { this.#a(); } }",
  ],
  css: [
    "a:is(b) { inset: 0; aspect-ratio: 1 }",
    "a { -webkit-user-select: none; user-select: none }",
    "@supports (height: 1dvh) { a { height: 100dvh } }",
  ],
};

for (const kind of /** @type {const} */ (["js", "css"])) {
  /** @param {string} text */
  const errorsIn = async (text) => {
    const filePath = `snake-server/web/${kind}/sample.${kind}`;
    const [result] = await eslint.lintText(text, { filePath });
    return result?.messages.map(({ message }) => message).join(" ");
  };

  test(`${kind} that an old browser lacks is refused`, async () => {
    const missed = [];
    for (const text of REFUSED[kind]) {
      if (!/missing from|regular expression flag/.test(`${await errorsIn(text)}`))
        missed.push(text);
    }
    assert.deepEqual(missed, []);
  });

  test(`${kind} that every supported browser has is accepted`, async () => {
    for (const text of ACCEPTED[kind]) assert.equal(await errorsIn(text), "", text);
  });
}
