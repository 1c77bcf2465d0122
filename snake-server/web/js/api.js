/**
 * Reads and writes the JSON and the files under /api.
 *
 * @typedef {{secret?: string, body?: object, keepalive?: boolean}} RequestOptions With a body, the
 *   request is a POST. With `keepalive`, it is sent even if the page is being closed.
 */

import { ConnectionState } from "./connection-state.js";

const TIMEOUT_MS = 15_000;
const FILE_TIMEOUT_MS = 120_000;
/** The statuses of errors that may pass. A proxy answers 502 or 504 while the server is down. */
const TRANSIENT_STATUSES = [0, 408, 429, 502, 503, 504];

/** An error response from the server. The status is 0 if the server did not answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether the same request may succeed if it is sent again. */
  isTransient() {
    return TRANSIENT_STATUSES.includes(this.status);
  }
}

/**
 * @param {string} path
 * @param {RequestOptions} [options]
 * @returns {Promise<any>}
 */
export function api(path, options = {}) {
  return request(path, options, TIMEOUT_MS, (response) => response.json());
}

/**
 * Like `api`, but it returns null where the server answers 404.
 * @param {string} path
 * @param {RequestOptions} [options]
 */
export async function apiIfFound(path, options) {
  try {
    return await api(path, options);
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

/**
 * Posts a file's content.
 * @param {string} path
 * @param {string} secret
 * @param {ArrayBuffer} body
 */
export function upload(path, secret, body) {
  return request(path, { secret, body }, FILE_TIMEOUT_MS, (response) => response.json());
}

/**
 * Saves a file that needs a secret, which a plain link could not send.
 * @param {string} path
 * @param {string} secret
 * @param {string} filename
 */
export async function download(path, secret, filename) {
  saveFile(await fetchFile(path, { secret }), filename);
}

/**
 * @param {string} path
 * @param {RequestOptions} options
 * @returns {Promise<Blob>}
 */
export function fetchFile(path, options) {
  return request(path, options, FILE_TIMEOUT_MS, (response) => response.blob());
}

/**
 * @param {BlobPart} bytes
 * @param {string} filename
 */
export function saveFile(bytes, filename) {
  const link = document.createElement("a");
  // With this type, the browser neither shows the file as a page nor changes its extension.
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = filename;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), FILE_TIMEOUT_MS);
}

/**
 * @param {string} path
 * @param {RequestOptions} options
 * @param {number} timeoutMs
 * @param {(response: Response) => Promise<any>} read Reads the body of a successful response.
 */
async function request(path, { secret, body, keepalive }, timeoutMs, read) {
  const isFile = body instanceof ArrayBuffer;
  /** @type {Record<string, string>} */
  const headers = {};
  if (body) headers["Content-Type"] = isFile ? "application/octet-stream" : "application/json";
  if (secret) headers.Authorization = `Bearer ${encodeURIComponent(secret)}`;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  try {
    const response = await fetch(`/api${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: isFile ? body : body && JSON.stringify(body),
      signal: abort.signal,
      keepalive,
    });
    if (response.ok) return await read(response);
    // A proxy's error page is not JSON.
    const content = await response.json().catch(() => null);
    const message = content?.error ?? `the server answered with error ${response.status}`;
    throw new ApiError(response.status, message);
  } catch (error) {
    throw error instanceof ApiError ? error : new ApiError(0, "the server is not answering");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Calls `refresh` now and then every `ms`, until it returns false. It waits while the tab is
 * hidden. An API error is shown on the banner, and ends the polling unless it may pass.
 * @param {number} ms
 * @param {() => Promise<unknown>} refresh
 * @param {{whileHidden?: boolean, signal?: AbortSignal}} [options] With `whileHidden`, it goes on
 *   in a hidden tab. `signal` ends the polling, and takes its error off the banner.
 * @returns {Promise<boolean>} False if an error or the signal ended the polling.
 */
export async function poll(ms, refresh, { whileHidden = false, signal } = {}) {
  const state = new ConnectionState("http");
  const clear = () => state.clear();
  signal?.addEventListener("abort", clear);
  while (!signal?.aborted) {
    try {
      const again = await refresh();
      state.clear();
      if (again === false) {
        signal?.removeEventListener("abort", clear);
        return true;
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (signal?.aborted) break;
      if (!error.isTransient()) {
        state.refused(error.message);
        return false;
      }
      state.retrying(error.message);
    }
    await new Promise((resolve) => setTimeout(resolve, ms));
    if (document.hidden && !whileHidden) {
      await new Promise((resolve) =>
        document.addEventListener("visibilitychange", resolve, { once: true }),
      );
    }
  }
  return false;
}
