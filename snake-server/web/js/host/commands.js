/** The buttons and forms that send the host's commands. */

import { ApiError, api } from "../api.js";
import { classes, h, onClick, render } from "../dom.js";
import { formatSentence } from "../format.js";
import { storedHostSecret } from "../storage.js";

const TOAST_MS = 6000;

/**
 * @param {string} label
 * @param {object} body The command, which is posted to /api/host/commands.
 * @param {{primary?: boolean, question?: string}} [options] The host must first confirm `question`.
 */
export function commandButton(label, body, { primary, question } = {}) {
  const className = classes("button small", primary && "primary", question && "danger");
  return h(
    "button",
    { class: className, "data-command": JSON.stringify(body), "data-question": question },
    label,
  );
}

/** @param {string | null} paused */
export function pauseButton(paused) {
  if (paused === null) return commandButton("Pause", { command: "pause" });
  return commandButton("Resume", { command: "resume" }, { primary: true });
}

/** @param {{name: string, division?: string}} entrant */
export function reissueTokenButton(entrant) {
  const question = `Give ${entrant.name} a new token? The old one stops working.`;
  return commandButton("New token", { command: "reissue", ...entrant }, { question });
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
  /** @param {object} body */
  const send = async (body) => {
    const secret = storedHostSecret.get() ?? "";
    let accepted = false;
    try {
      const { message } = await api("/host/commands", { secret, body });
      accepted = true;
      render(toast, h("p", {}, formatSentence(message)));
      await refresh(secret);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!accepted) render(toast, h("p", "error", formatSentence(error.message)));
    }
    clearTimeout(timer);
    timer = setTimeout(() => render(toast), TOAST_MS);
    return accepted;
  };

  onClick(parent, "command", (body, button) => {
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
