/**
 * Keeps the drawings of dropped files in the browser, so that they outlast a change of page. They
 * are in IndexedDB because they are often too large for `sessionStorage`.
 */

import { storedDropKey } from "../storage.js";

const STORE = "drawings";
/** Only this many of the latest files are kept. */
const FILES_KEPT = 4;

/**
 * Returns false if the browser would not store them.
 * @param {string} source
 * @param {unknown} drawings
 */
export async function keepDroppedDrawings(source, drawings) {
  try {
    const key = Number(await transact("readwrite", (store) => store.add({ source, drawings })));
    storedDropKey(source).set(String(key));
    await transact("readwrite", (store) => store.delete(IDBKeyRange.upperBound(key - FILES_KEPT)));
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns the drawings that this tab was given for a replay, if they are still kept.
 * @param {string} source
 * @returns {Promise<unknown>}
 */
export async function droppedDrawings(source) {
  const key = storedDropKey(source).get();
  if (key === null) return undefined;
  const kept = await transact("readonly", (store) => store.get(Number(key))).catch(() => null);
  return kept?.source === source ? kept.drawings : undefined;
}

/**
 * Makes one request, and returns its result once the transaction is complete.
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} makeRequest
 * @returns {Promise<any>}
 */
async function transact(mode, makeRequest) {
  /** @type {IDBDatabase} */
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("dropped-drawings");
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore(STORE, { autoIncrement: true });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, mode);
    const request = makeRequest(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}
