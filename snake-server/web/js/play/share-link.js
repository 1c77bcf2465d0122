/** @import {JoinInfo} from "../api-types.js" */

import { h, render } from "../dom.js";

/**
 * This page's address as friends can reach it, with a button that copies it.
 * @param {JoinInfo} join
 */
export function shareLink({ web, open }) {
  const isLoopback = /^(localhost$|127\.|\[::1\])/.test(location.hostname);
  const address = (isLoopback ? web : location.origin) + location.pathname + location.search;
  const input = h("input", { readonly: true, value: address, "aria-label": "Link to this pit" });
  const button = h("button", "button small", "Copy link");
  input.addEventListener("focus", () => input.select());
  button.addEventListener("click", () => {
    input.select();
    // `navigator.clipboard` exists only under HTTPS, which a classroom's server does not have.
    if (document.execCommand("copy")) render(button, "Copied");
  });
  const warning = "Only this computer can open it until the server is started with --bind 0.0.0.0.";
  return h("div", "share-link", input, button, isLoopback && !open && h("small", "muted", warning));
}
