/** Values kept in browser storage. If storage is disabled, they last until the page is unloaded. */

/**
 * @param {string} key
 * @param {() => Storage} storage
 */
function storageItem(key, storage) {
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
        // Storage is disabled, so the value is kept in `fallback` only.
      }
    },
  };
}

export const storedGuestName = storageItem("name", () => localStorage);
export const storedLevel = storageItem("level", () => localStorage);
export const storedBestScore = storageItem("best", () => localStorage);
// Classroom computers are shared, so credentials are kept only until the tab is closed.
export const storedSeat = storageItem("seat", () => sessionStorage);
export const storedToken = storageItem("token", () => sessionStorage);
export const storedHostSecret = storageItem("secret", () => sessionStorage);

/**
 * The secret that shows a guest its own drawings in one game.
 * @param {string} source
 */
export const storedGuestSecret = (source) => storageItem(`guest ${source}`, () => sessionStorage);
/**
 * Where the drawings that were dropped for a replay are kept.
 * @param {string} source
 */
export const storedDropKey = (source) => storageItem(`dropped ${source}`, () => sessionStorage);

/**
 * Stores the URL's fragment (the part after `#`) in `item`, and removes it from the address bar,
 * where a projector would show it. Links carry secrets in the fragment because a browser never
 * sends it, so it cannot reach a log.
 * @param {ReturnType<typeof storageItem>} item
 */
export function storeUrlFragment(item) {
  addEventListener("hashchange", () => location.reload());
  if (location.hash.length < 2) return;
  item.set(location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
}
