/**
 * The console's dialog for one entrant: their hand-ins, and a form that gives them longer.
 *
 * @import {ClassSummary} from "./api-types.js"
 */

import { ApiError, api } from "../api.js";
import { h, onClick, render } from "../dom.js";
import { formatDateTime, formatSentence } from "../format.js";
import { Modal } from "../modal.js";
import { storedHostSecret } from "../storage.js";
import { listenForDownloads, submissionList } from "./submission.js";

const PATH = "/host/submissions";

/**
 * Opens the dialog when an element with `data-hand-ins` inside `parent` is clicked. Returns a
 * function that takes each new summary, and updates the dialog if it is open.
 * @param {HTMLElement} parent
 */
export function entrantDialog(parent) {
  const secret = () => storedHostSecret.get() ?? "";
  /** @type {ClassSummary | undefined} */
  let summary;
  let name = "";
  const entrant = () => summary?.entrants.find((entrant) => entrant.name === name);

  const heading = h("h2", { id: "dialog-title" });
  const closeButton = h("button", "button small", "Close");
  const facts = h("p", "muted");
  const until = h("input", { type: "datetime-local", required: true });
  const form = h(
    "form",
    "actions",
    h("label", "actions", "New deadline", until),
    h("button", "button small", "Give longer"),
  );
  const message = h("p", { role: "status" });
  const list = h("div", "page-section");
  const titleRow = h("div", "title-row", heading, closeButton);
  const dialog = new Modal(
    { class: "hand-ins", "aria-labelledby": heading.id },
    h("div", "page-section", titleRow, facts, form, message, list),
  );

  /** @param {string} text */
  const showError = (text) => render(message, h("span", "error-text", formatSentence(text)));
  /** @param {unknown} error */
  const showApiError = (error) => {
    if (!(error instanceof ApiError)) throw error;
    showError(error.message);
  };

  async function refresh() {
    const { members = [], deadline_ms = null } = entrant() ?? {};
    const deadline = deadline_ms !== null && `Deadline: ${formatDateTime(deadline_ms, "short")}`;
    render(facts, [members.join(", "), deadline].filter(Boolean).join(" · "));
    form.hidden = deadline_ms === null;
    const asked = name;
    const path = `${PATH}?name=${encodeURIComponent(asked)}`;
    const { submissions } = await api(path, { secret: secret() });
    if (asked === name) render(list, submissionList(submissions));
  }

  onClick(parent, "hand-ins", (clicked) => {
    name = clicked;
    render(heading, h("bdi", {}, name));
    render(message);
    render(list);
    until.value = localInputValue(entrant()?.deadline_ms ?? Date.now());
    dialog.open();
    refresh().catch(showApiError);
  });
  closeButton.addEventListener("click", () => dialog.close());
  listenForDownloads(dialog.element, PATH, secret, showError);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const body = { name, until_ms: new Date(until.value).getTime() };
    api("/host/extension", { secret: secret(), body }).then(
      (response) => render(message, response.message),
      showApiError,
    );
  });

  return async (/** @type {ClassSummary} */ newSummary) => {
    summary = newSummary;
    if (dialog.isOpen()) await refresh();
  };
}

/**
 * A time as a `datetime-local` input takes it: on this computer's clock, to the minute.
 * @param {number} ms
 */
function localInputValue(ms) {
  const offsetMs = new Date(ms).getTimezoneOffset() * 60_000;
  return new Date(ms - offsetMs).toISOString().slice(0, "2000-01-01T00:00".length);
}
