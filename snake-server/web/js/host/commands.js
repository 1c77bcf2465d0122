/** The buttons and forms that send the host's commands. */

import { ApiError, api } from "../api.js";
import { classes, h, onClick, render } from "../dom.js";
import { formatSentence } from "../format.js";
import { storedHostSecret } from "../storage.js";

const TOAST_MS = 6000;
/** A second tap within this time is part of a double tap. */
const DOUBLE_TAP_MS = 500;

/**
 * @param {string} label
 * @param {object} body The command, which is posted to /api/host/commands.
 * @param {{primary?: boolean, question?: string, key?: string}} [options] The host must first
 *   confirm `question`. The focus passes from one command to another only if they share a `key`.
 */
export function commandButton(label, body, { primary, question, key } = {}) {
  const command = JSON.stringify(body);
  const attributes = {
    class: classes("button small", primary && "primary", question && "danger"),
    "data-command": command,
    "data-question": question,
    "data-key": key ?? command,
  };
  return h("button", attributes, label);
}

/** @param {string | null} paused */
export function pauseButton(paused) {
  if (paused === null) return commandButton("Pause", { command: "pause" }, { key: "pause" });
  return commandButton("Resume", { command: "resume" }, { primary: true, key: "pause" });
}

/** @param {{name: string, division?: string}} entrant */
export function reissueTokenButton(entrant) {
  const question = `Give ${entrant.name} a new token? The old one stops working.`;
  return commandButton("New token", { command: "reissue", ...entrant }, { question });
}

/**
 * An entrant's token, folded away until the host opens it or gives the entrant a new one.
 * @param {{name: string, division?: string, token: string}} entrant
 */
export function tokenDetails({ name, division, token }) {
  const attributes = { class: "token-details", "data-key": tokenKey(name, division) };
  return h("details", attributes, h("summary", {}, "Token"), h("code", {}, token));
}

/**
 * @param {string} name
 * @param {string} [division]
 */
function tokenKey(name, division = "") {
  return `token ${division} ${name.trim().toLowerCase()}`;
}

/**
 * @param {HTMLElement} parent
 * @param {Record<string, string>} body A command that has been carried out.
 */
function showNewToken(parent, { command, name = "", division }) {
  if (command !== "reissue" && command !== "add") return;
  for (const details of parent.querySelectorAll("details")) {
    if (details.dataset.key === tokenKey(name, division)) details.open = true;
  }
}

/**
 * Returns a function that tells whether a click is the second of a double click or tap. By then
 * the button under the pointer may be another, such as Resume in place of Pause.
 * @param {HTMLElement} parent
 */
function repeatDetector(parent) {
  let isTouch = false;
  let lastClickAt = -Infinity;
  parent.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
  return (/** @type {UIEvent} */ { detail, timeStamp }) => {
    // Not every browser counts taps in `detail`.
    const isRepeat = detail > 1 || (isTouch && timeStamp - lastClickAt < DOUBLE_TAP_MS);
    lastClickAt = timeStamp;
    return isRepeat;
  };
}

/**
 * Sends a command when a `commandButton` inside `parent` is clicked, or a form there is submitted.
 * A form's `data-fields` holds the command's fixed fields.
 * @param {HTMLElement} parent
 * @param {(secret: string) => Promise<unknown>} refresh
 */
export function listenForCommands(parent, refresh) {
  const toast = h("div", { class: "toast", role: "status" });
  document.body.append(toast);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @param {Record<string, string>} body */
  const send = async (body) => {
    const secret = storedHostSecret.get() ?? "";
    let accepted = false;
    try {
      const { message } = await api("/host/commands", { secret, body });
      accepted = true;
      render(toast, h("p", {}, formatSentence(message)));
      await refresh(secret);
      showNewToken(parent, body);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!accepted) render(toast, h("p", "error", formatSentence(error.message)));
    }
    clearTimeout(timer);
    timer = setTimeout(() => render(toast), TOAST_MS);
    return accepted;
  };

  const isRepeat = repeatDetector(parent);
  onClick(parent, "command", (body, button, event) => {
    if (isRepeat(event)) return;
    const question = button.getAttribute("data-question");
    if (question === null || confirm(question)) void send(JSON.parse(body));
  });
  parent.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const fields = JSON.parse(form.dataset.fields ?? "{}");
    if (await send({ ...fields, ...Object.fromEntries(new FormData(form)) })) form.reset();
  });
}
