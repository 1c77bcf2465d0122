/**
 * The banner that calls a signed-in entrant to its heat, whichever page is open.
 *
 * @import {EntrantState} from "./state.js"
 */

import { h, render, setTitleAlert } from "../dom.js";
import { formatSentence } from "../format.js";
import { storedToken } from "../storage.js";
import { followEntrant } from "./follow.js";

/**
 * @param {HTMLElement} main The banner goes above it.
 * @param {boolean} showsState Whether the page itself tells of a forfeit or a refused token.
 */
export function showCalls(main, showsState) {
  const token = storedToken.get();
  if (token === null) return;
  const banner = h("aside", { class: "call-banner", hidden: true });
  main.before(banner);

  /** @param {EntrantState | null} state */
  const show = (state) => {
    banner.hidden = state === null;
    setTitleAlert(state?.headline ?? "");
    if (!state) return render(banner);
    const { headline, detail, action } = state;
    render(
      banner,
      // Only the headline is announced, because the time left changes every second.
      h("p", {}, h("b", { role: "alert" }, headline), h("span", {}, detail)),
      action && h("a", { class: "button", href: action.href }, action.label),
    );
  };

  let wasInFest = false;
  followEntrant(token, {
    update(state) {
      // A forfeit is news only if it happened while this page was open.
      const isNews = state.hasForfeited && wasInFest && !showsState;
      wasInFest ||= !state.hasForfeited;
      show(state.isCall || isNews ? state : null);
    },
    onRefused(reason) {
      const action = { label: "Sign in", href: "/me" };
      const signedOut = { headline: "You are signed out", detail: formatSentence(reason), action };
      show(showsState ? null : signedOut);
    },
  });
}
