/** Values kept in browser storage. If it is disabled or full, most last until the page unloads. */

/**
 * @param {string} key
 * @param {() => Storage} storage
 */
function storageItem(key, storage, { hasFallback = true } = {}) {
  /** @type {string | null} */
  let fallback = null;
  return {
    get() {
      try {
        return fallback ?? storage().getItem(key);
      } catch {
        return fallback;
      }
    },
    /**
     * Returns false if the value will not outlast the page.
     * @param {string | null} value
     */
    set(value) {
      try {
        if (value === null) storage().removeItem(key);
        else storage().setItem(key, value);
        fallback = null;
        return true;
      } catch {
        // Storage is disabled or full.
        if (hasFallback) fallback = value;
        return false;
      }
    },
  };
}

export const storedGuestName = storageItem("name", () => localStorage);
export const storedLevel = storageItem("level", () => localStorage);
export const storedBestScore = storageItem("best", () => localStorage);
// A draft that can be read back counts as saved, so it must really be in storage.
export const storedGuestDrafts = storageItem("drafts", () => localStorage, { hasFallback: false });
export const storedGuestVersions = storageItem("earlier-versions", () => localStorage);
export const storedEditorPreferences = (/** @type {string | null} */ entrant) =>
  storageItem(entrant === null ? "editor" : `editor:${entrant}`, () => localStorage);
export const storedGuestTab = storageItem("guest-editor", () => sessionStorage);
// Classroom computers are shared, so credentials and an entrant's code last only as long as the tab.
export const storedSeat = storageItem("seat", () => sessionStorage);
export const storedToken = storageItem("token", () => sessionStorage);
export const storedHostSecret = storageItem("secret", () => sessionStorage);
export const storedEntrantTab = storageItem("entrant-editor", () => sessionStorage);

/**
 * @template Value
 * @param {ReturnType<typeof storageItem>} item
 * @param {Value} otherwise For when the item is missing, or is not JSON.
 * @returns {Value}
 */
export function readJson(item, otherwise) {
  try {
    return JSON.parse(item.get() ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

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
