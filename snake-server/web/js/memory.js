/** What a browser remembers. Storage can be turned off, and then it lasts only as long as the page. */

/**
 * @param {string} key
 * @param {() => Storage} storage
 */
function remembered(key, storage) {
  /** @type {string | null} */
  let fallback = null;
  return {
    get() {
      try {
        return storage().getItem(key) ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** @param {string | null} value */
    set(value) {
      fallback = value;
      try {
        if (value === null) storage().removeItem(key);
        else storage().setItem(key, value);
      } catch {
        // The fallback holds it.
      }
    },
  };
}

export const playerName = remembered("name", () => localStorage);
// Classroom computers are shared, so whatever proves who you are ends with the tab.
export const seat = remembered("seat", () => sessionStorage);
export const token = remembered("token", () => sessionStorage);
export const hostSecret = remembered("secret", () => sessionStorage);

/**
 * Moves what follows the link's `#` into `memory`, and out of the address bar, where a projector
 * would show it. A browser never sends that part, so no log can hold it.
 * @param {ReturnType<typeof remembered>} memory
 */
export function takeFromLink(memory) {
  addEventListener("hashchange", () => location.reload());
  if (location.hash.length < 2) return;
  memory.set(location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
}
