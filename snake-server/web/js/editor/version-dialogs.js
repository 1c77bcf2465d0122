/**
 * The dialogs in which an author compares versions of a draft, and chooses one.
 *
 * @import {Dialog} from "./dialog.js"
 * @import {EarlierVersion} from "./tab-memory.js"
 *
 * @typedef {{title: string, code: string, action: string, choose: () => void}} Choice
 */

import { h } from "../dom.js";
import { formatCount, formatDateTime } from "../format.js";
import { button } from "./button.js";
import { differingLines } from "./line-differences.js";

/**
 * Shows two versions side by side.
 * @param {Dialog} dialog
 * @param {string} explanation
 * @param {Choice} first
 * @param {Choice} second
 */
export function showChoice(dialog, explanation, first, second) {
  const column = (/** @type {Choice} */ choice, /** @type {Choice} */ other) =>
    h(
      "section",
      "page-section",
      h("div", "title-row", h("h3", {}, choice.title), chooseButton(dialog, choice)),
      listing(choice, other.code),
    );
  const body = dialog.show(
    "Choose a version",
    h("p", "muted", explanation, " The lines that differ are marked."),
    h("div", "columns", column(first, second), column(second, first)),
  );
  dialog.widen();
  body.querySelectorAll("pre").forEach(scrollToDifference);
}

/**
 * @param {Dialog} dialog
 * @param {EarlierVersion[]} versions
 * @param {string} current
 * @param {string} howLongKept
 * @param {(code: string) => void} restore
 */
export function showEarlierVersions(dialog, versions, current, howLongKept, restore) {
  const panel = (/** @type {EarlierVersion} */ { code, reason, replaced_ms }) => {
    const choice = { title: reason, code, action: "Restore", choose: () => restore(code) };
    const facts = `${formatDateTime(replaced_ms)} · ${formatCount(code.split("\n").length, "line")}`;
    return h(
      "section",
      "panel earlier-version",
      h(
        "div",
        "title-row",
        h("p", {}, h("b", {}, reason), " ", h("small", "muted", facts)),
        chooseButton(dialog, choice),
      ),
      listing(choice, current),
    );
  };
  const body = dialog.show(
    "Earlier versions",
    h("p", "muted", howLongKept, " The lines that differ from your code are marked."),
    versions.map(panel),
  );
  dialog.widen();
  body.querySelectorAll("pre").forEach(scrollToDifference);
}

/**
 * @param {Dialog} dialog
 * @param {Choice} choice
 */
function chooseButton(dialog, { action, choose }) {
  const onPress = () => {
    dialog.close();
    choose();
  };
  return button("button small primary", onPress, action);
}

/**
 * @param {Choice} choice
 * @param {string} otherCode
 */
function listing({ title, code }, otherCode) {
  const lines = code.split("\n");
  const differs = differingLines(lines, otherCode.split("\n"));
  return h(
    "pre",
    { class: "log code-listing", tabindex: 0, role: "group", "aria-label": title },
    lines.map((line, index) => h(differs[index] ? "mark" : "span", {}, `${line}\n`)),
  );
}

/** @param {HTMLElement} listing */
function scrollToDifference(listing) {
  listing.scrollTop = (listing.querySelector("mark")?.offsetTop ?? 0) - listing.clientHeight / 3;
}
