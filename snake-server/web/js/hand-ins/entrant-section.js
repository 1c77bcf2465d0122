/**
 * The part of /me in which an entrant hands in a bot and reads the verdicts.
 *
 * @import {OwnSubmissions} from "./api-types.js"
 */

import { ApiError, api, apiIfFound } from "../api.js";
import { pageSection } from "../components.js";
import { h, render } from "../dom.js";
import { formatBytes, formatDateTime, formatList, formatSentence } from "../format.js";
import { hasVerdict, listenForDownloads, submissionList } from "./submission.js";
import { uploadForm } from "./upload-form.js";

const PATH = "/me/submissions";
/** The list holds every report, so it is fetched less often while no verdict is awaited. */
const IDLE_REFRESH_MS = 5000;
/** The languages that have a starter, as their zips are named. */
const STARTERS = ["python", "java", "javascript", "c", "rust"];

/**
 * Returns a function that updates the section and returns it, or null if the contest takes no
 * hand-ins. It is the same element each time, and must keep its place among its siblings.
 * @param {string} token
 */
export function handInSection(token) {
  /** @type {OwnSubmissions | null | undefined} */
  let state;
  let nextRefresh = 0;
  let requests = 0;

  const errorText = h("p", { class: "error-text", role: "alert" });
  const showError = (/** @type {string | null} */ message) =>
    render(errorText, message !== null && `That did not work: ${message}`);
  const form = uploadForm(token, () => state?.max_bytes ?? 0, showError, refreshAfterSending);
  const deadline = h("p", "muted");
  const terms = h("div", "contents");
  const note = h("div", "contents");
  const list = h("div", "page-section");
  const section = pageSection("Hand-ins", deadline, form, errorText, terms, note, list);
  section.classList.add("hand-ins");
  listenForDownloads(section, PATH, () => token, showError);

  async function refresh() {
    const request = ++requests;
    /** @type {OwnSubmissions | null} */
    const response = await (state ? api : apiIfFound)(PATH, { secret: token });
    // An answer that a later request has overtaken may lack the newest hand-in.
    if (request !== requests) return;
    state = response;
    if (!state) return;
    const { closed, deadline_ms, submissions } = state;
    nextRefresh = submissions.every(hasVerdict) ? performance.now() + IDLE_REFRESH_MS : 0;
    form.hidden = closed !== null;
    render(deadline, deadline_ms !== null && `Deadline: ${formatDateTime(deadline_ms, "short")}`);
    render(terms, closed === null ? limits(state) : h("p", "warning", formatSentence(closed)));
    render(note, playingNote(state));
    render(list, submissionList(submissions));
  }

  async function refreshAfterSending() {
    nextRefresh = 0;
    try {
      await refresh();
    } catch (error) {
      // The page's next poll tries again, and shows the error.
      if (!(error instanceof ApiError)) throw error;
    }
  }

  return async () => {
    if (state !== null && performance.now() >= nextRefresh) await refresh();
    return state ? section : null;
  };
}

/** @param {OwnSubmissions} state */
function limits({ max_bytes, languages, rivals }) {
  const described = languages.map(({ name, extensions }) => `${name} (.${extensions[0]})`);
  const starterLinks = languages
    .filter(({ name }) => STARTERS.includes(name.toLowerCase()))
    .map(({ name }) =>
      h("a", { class: "button small", href: `/starters/${name.toLowerCase()}.zip` }, name),
    );
  return [
    h(
      "p",
      "muted",
      `This server takes ${formatList(described)}, up to ${formatBytes(max_bytes)}. `,
      rivals.length > 0 && `A bot that passes the tests is scored against ${formatList(rivals)}. `,
      "Your last accepted hand-in is the one that plays.",
    ),
    starterLinks.length > 0 && h("p", "actions", "Download a starter:", starterLinks),
  ];
}

/** @param {OwnSubmissions} state */
function playingNote({ submissions }) {
  const current = submissions.find((submission) => submission.current);
  if (submissions[0]?.status !== "rejected") return undefined;
  if (!current) return h("p", "warning", "None has been accepted, so you have no bot playing.");
  const when = formatDateTime(current.submitted_ms);
  return h(
    "p",
    {},
    "Still playing: ",
    h("b", {}, h("bdi", {}, current.filename)),
    `, sent ${when}.`,
  );
}
