/**
 * Sign-in for the pages that need a secret: an entrant's token, or the host's secret.
 *
 * @import {storedToken} from "./storage.js"
 *
 * @typedef {{title: string, hint: string, label: string}} SignInPrompt
 */

import { ApiError, api, poll } from "./api.js";
import { notice } from "./components.js";
import { h } from "./dom.js";
import { formatSentence } from "./format.js";
import { storeUrlFragment } from "./storage.js";

/**
 * Fetches `path` every second with the stored secret, and passes the response to `draw`. If the
 * secret is missing or rejected, it shows the sign-in form instead.
 * @param {HTMLElement} main
 * @param {typeof storedToken} storedSecret
 * @param {string} path
 * @param {SignInPrompt} prompt
 * @param {(response: any) => unknown} draw Returns false to stop the polling.
 */
export function pollSignedIn(main, storedSecret, path, prompt, draw) {
  storeUrlFragment(storedSecret);
  const secret = storedSecret.get();
  if (secret === null) return showSignInForm(main, storedSecret, prompt);
  return poll(1000, async () => {
    try {
      return await draw(await api(path, { secret }));
    } catch (error) {
      if (!(error instanceof ApiError) || ![401, 403].includes(error.status)) throw error;
      storedSecret.set(null);
      showSignInForm(main, storedSecret, prompt, error.message);
      return false;
    }
  });
}

/**
 * @param {HTMLElement} main
 * @param {typeof storedToken} storedSecret
 * @param {SignInPrompt} prompt
 * @param {string} [error]
 */
export function showSignInForm(main, storedSecret, { title, hint, label }, error) {
  const plainTextEntry = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  const input = h("input", {
    class: "secret-input",
    required: true,
    "aria-label": label,
    placeholder: label,
    ...plainTextEntry,
  });
  const form = h("form", "actions", input, h("button", "button primary", "Continue"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    // The user may paste a whole link, or type a token with spaces in it.
    storedSecret.set(input.value.replace(/^.*#|\s/g, ""));
    location.reload();
  });
  const errorText = error && h("p", { class: "error-text", role: "alert" }, formatSentence(error));
  main.replaceChildren(notice("lock", title, hint, form, errorText));
  input.focus();
}
