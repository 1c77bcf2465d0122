/**
 * A page that needs a secret: an entrant's token, or the host's.
 *
 * @import {token} from "./memory.js"
 * @typedef {{title: string, hint: string, label: string}} Lock
 */

import { ApiError, api, poll } from "./api.js";
import { h } from "./dom.js";
import { takeFromLink } from "./memory.js";
import { notice } from "./parts.js";
import { sentence } from "./words.js";

/**
 * Hands `draw` the answer from `path` every second, or asks for the secret.
 * @param {HTMLElement} main
 * @param {typeof token} memory
 * @param {string} path
 * @param {Lock} lock
 * @param {(answer: any) => unknown} draw Returns false to hear no more.
 */
export function signedIn(main, memory, path, lock, draw) {
  takeFromLink(memory);
  const secret = memory.get();
  if (secret === null) return ask(main, memory, lock);
  return poll(1000, async () => {
    try {
      return await draw(await api(path, { secret }));
    } catch (error) {
      if (!(error instanceof ApiError) || ![401, 403].includes(error.status)) throw error;
      memory.set(null);
      ask(main, memory, lock, error.message);
      return false;
    }
  });
}

/**
 * @param {HTMLElement} main
 * @param {typeof token} memory
 * @param {Lock} lock
 * @param {string} [refusal]
 */
function ask(main, memory, { title, hint, label }, refusal) {
  const typing = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  const input = h("input", {
    class: "secret",
    required: true,
    "aria-label": label,
    placeholder: label,
    ...typing,
  });
  const form = h("form", "actions", input, h("button", "button primary", "Continue"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    // A whole link may be pasted, and a token may be typed in groups.
    memory.set(input.value.replace(/^.*#|\s/g, ""));
    location.reload();
  });
  const why = refusal && h("p", { class: "wrong", role: "alert" }, sentence(refusal));
  main.replaceChildren(notice("lock", title, hint, form, why));
  input.focus();
}
