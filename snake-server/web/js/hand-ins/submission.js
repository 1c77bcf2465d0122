/**
 * Shows hand-ins and their verdicts, for their author and for the host.
 *
 * @import {Submission} from "./api-types.js"
 */

import { ApiError, download } from "../api.js";
import { statTiles } from "../components.js";
import { classes, h, onClick } from "../dom.js";
import { formatBytes, formatCount, formatDateTime, formatPercent } from "../format.js";
import { icon } from "../icons.js";
import { statusTag } from "../status-tags.js";

/** @param {Submission} submission */
export function hasVerdict({ status }) {
  return status === "accepted" || status === "rejected";
}

/**
 * The newest hand-in in full, and then the earlier ones, which open on request.
 * @param {Submission[]} submissions Newest first.
 */
export function submissionList([latest, ...earlier]) {
  if (!latest) return [h("p", "empty", "Nothing has been handed in yet.")];
  return [
    h(
      "article",
      { class: "panel", "aria-label": "Latest hand-in" },
      h("div", "title-row", h("p", "hand-in-title", title(latest)), downloadButton(latest)),
      progress(latest),
      h("p", { role: "status" }, describeStatus(latest)),
      results(latest),
    ),
    ...(earlier.length > 0 ? [h("h3", {}, "Earlier hand-ins"), ...earlier.map(earlierPanel)] : []),
  ];
}

/**
 * Makes the download buttons inside `parent` work.
 * @param {Element} parent
 * @param {string} path Where the API lists the hand-ins.
 * @param {() => string} secret
 * @param {(message: string) => void} showError
 */
export function listenForDownloads(parent, path, secret, showError) {
  onClick(parent, "download", async (id, button) => {
    try {
      await download(`${path}/${id}/file`, secret(), button.getAttribute("data-filename") ?? id);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      showError(error.message);
    }
  });
}

/** @param {Submission} submission */
function earlierPanel(submission) {
  return h(
    "details",
    "panel earlier-hand-in",
    h("summary", {}, title(submission)),
    h(
      "div",
      "page-section",
      h("div", "title-row", h("p", {}, describeStatus(submission)), downloadButton(submission)),
      results(submission),
    ),
  );
}

/** @param {Submission} submission */
function title({ id, filename, submitted_ms, language, bytes, status, current }) {
  // The ladder calls the version that a hand-in becomes by this number.
  const facts = [`#${id}`, formatDateTime(submitted_ms), language, formatBytes(bytes)];
  return [
    h("b", {}, h("bdi", {}, filename)),
    " ",
    statusTag(status),
    " ",
    current && statusTag("current"),
    " ",
    h("small", "muted", facts.filter(Boolean).join(" · ")),
  ];
}

/** @param {Submission} submission */
function downloadButton({ id, filename }) {
  return h(
    "button",
    { class: "button small", "data-download": id, "data-filename": filename },
    icon("download"),
    "Download",
  );
}

/**
 * The four steps of a hand-in. A rejected one is marked at the step that it failed.
 * @param {Submission} submission
 */
function progress({ status, built }) {
  const reached = { queued: 0, building: 1, testing: 2, accepted: 3, rejected: built ? 2 : 1 };
  const step = (/** @type {string} */ label, /** @type {number} */ index) => {
    const isHere = index === reached[status];
    const className = classes(
      (index < reached[status] || status === "accepted") && "done",
      isHere && status === "rejected" && "failed",
    );
    return h("li", { class: className, "aria-current": isHere && "step" }, label);
  };
  return h("ol", "hand-in-steps", ["Queue", "Build", "Test", "Play"].map(step));
}

/** @param {Submission} submission */
function describeStatus({ status, reason, ahead, current }) {
  switch (status) {
    case "queued":
      return ahead ? `It is waiting behind ${formatCount(ahead, "hand-in")}.` : "It is next.";
    case "building":
      return "It is being built.";
    case "testing":
      return "It built, and is being tested.";
    case "accepted":
      return `It passed every test, ${current ? "and is the one that plays" : "but a later one has replaced it"}.`;
    case "rejected":
      // A reason can begin with a file's name, so it is not capitalised.
      return h("span", "error-text", `Rejected: ${reason ?? "see below"}`);
  }
}

/** @param {Submission} submission */
function results({ output, report, scores }) {
  return [
    scores.length > 0 &&
      statTiles(
        scores.map(({ rival, games, wins }) => [
          `Won against ${rival}`,
          [formatPercent(wins, games), h("small", "muted", ` ${wins} of ${games}`)],
        ]),
      ),
    output !== "" && titledLog("Compiler output", output),
    report !== "" && titledLog("Tests", report.split(/^(FAIL .*)$/m).map(markFailedTest)),
  ];
}

/**
 * `split` puts the lines that it matched at the odd indices.
 * @param {string} text
 * @param {number} index
 */
function markFailedTest(text, index) {
  return index % 2 === 1 ? h("b", "error-text", text) : text;
}

/**
 * @param {string} label
 * @param {string | (string | Node)[]} text
 */
function titledLog(label, text) {
  // A log can scroll, so the keyboard must be able to reach it.
  const attributes = { class: "log", tabindex: 0, role: "group", "aria-label": label };
  return h("div", "contents", h("p", "overline", label), h("pre", attributes, text));
}
