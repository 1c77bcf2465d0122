/** The buttons and forms that send the host's commands. */

import { ApiError, api } from "../api.js";
import { classes, h, onClick, show } from "../dom.js";
import { hostSecret } from "../memory.js";
import { sentence } from "../words.js";

export const HOST_LOCK = {
  title: "For the host",
  hint: "Open the console's link, which the server printed when it started.",
  label: "Link or secret",
};
const TOAST_MS = 6000;

/**
 * @param {string} label
 * @param {object} body What is posted to /api/host/commands.
 * @param {{primary?: boolean, ask?: string}} [options] `ask` is a question to confirm first.
 */
export function command(label, body, { primary, ask } = {}) {
  const style = classes("button small", primary && "primary", ask && "risky");
  return h(
    "button",
    { class: style, "data-command": JSON.stringify(body), "data-ask": ask },
    label,
  );
}

/** @param {string | null} paused */
export function brake(paused) {
  if (paused === null) return command("Pause", { command: "pause" });
  return command("Resume", { command: "resume" }, { primary: true });
}

/** @param {{name: string, division?: string}} who */
export function reissue(who) {
  const ask = `Give ${who.name} a new token? The old one stops working.`;
  return command("New token", { command: "reissue", ...who }, { ask });
}

/**
 * @param {string | null} bot
 * @param {string[]} log
 */
export function botDetails(bot, log) {
  return [
    bot !== null && h("small", {}, h("code", {}, bot)),
    log.length > 0 && h("details", {}, h("summary", {}, "Log"), h("pre", "log", log.join("\n"))),
  ];
}

/**
 * Makes every `command` button inside `parent` work, and every form with `data-fields`.
 * @param {HTMLElement} parent
 * @param {(secret: string) => Promise<unknown>} refresh
 */
export function sendCommands(parent, refresh) {
  const toast = h("div", { class: "toast", role: "status" });
  document.body.append(toast);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @param {object} body */
  const send = async (body) => {
    const secret = hostSecret.get() ?? "";
    let done = false;
    try {
      const { message } = await api("/host/commands", { secret, body });
      done = true;
      show(toast, h("p", {}, sentence(message)));
      await refresh(secret);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!done) show(toast, h("p", "refused", sentence(error.message)));
    }
    clearTimeout(timer);
    timer = setTimeout(() => show(toast), TOAST_MS);
    return done;
  };

  onClick(parent, "command", (body, button) => {
    const question = button.getAttribute("data-ask");
    if (question === null || confirm(question)) void send(JSON.parse(body));
  });
  parent.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const fields = JSON.parse(form.dataset.fields ?? "{}");
    if (await send({ ...fields, ...Object.fromEntries(new FormData(form)) })) form.reset();
  });
}
