/** Keeps the display on, or tells the host that it cannot. */

import { h } from "../dom.js";

/**
 * Returns a notice, which is shown for as long as the display may sleep, or until it is dismissed.
 */
export function keepAwake() {
  const local = `http://localhost${location.port && `:${location.port}`}/screen`;
  // Browsers offer the wake lock only over HTTPS and on the computer's own loopback address.
  const remedy = isSecureContext ? "." : `, or open ${local} on the host's computer.`;
  const dismiss = h("button", "button small", "OK");
  const notice = h(
    "div",
    { class: "warning sleep-notice", hidden: true },
    h(
      "p",
      {},
      `This page cannot keep the screen awake. Turn off sleep in the computer's settings${remedy}`,
    ),
    dismiss,
  );
  dismiss.addEventListener("click", () => notice.remove());

  // The browser releases the lock whenever the page is hidden.
  const requestLock = async () => {
    if (document.hidden) return;
    // eslint-disable-next-line browser-support/scripts -- It is used only where it exists.
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    notice.hidden = Boolean(lock);
    if (lock) lock.onrelease = () => (notice.hidden = false);
  };
  document.addEventListener("visibilitychange", requestLock);
  // A browser that refused the lock may grant it after a click.
  addEventListener("click", () => notice.hidden || requestLock());
  void requestLock();
  return notice;
}
