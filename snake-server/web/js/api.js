/** Reads and writes the JSON under /api. */

const TIMEOUT_MS = 15_000;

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
    return [0, 408, 503].includes(this.status);
  }
}

/**
 * @param {string} path
 * @param {{secret?: string, body?: object}} [options] With a body, the request is a POST.
 * @returns {Promise<any>}
 */
export async function api(path, { secret, body } = {}) {
  /** @type {Record<string, string>} */
  const headers = body ? { "Content-Type": "application/json" } : {};
  if (secret) headers.Authorization = `Bearer ${encodeURIComponent(secret)}`;
  let response, json;
  try {
    response = await fetch(`/api${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    json = await response.json();
  } catch {
    throw new ApiError(0, "the server is not answering");
  }
  if (!response.ok) throw new ApiError(response.status, json.error);
  return json;
}

/**
 * Calls `refresh` now and then every `ms`, until it returns false. It waits while the tab is
 * hidden. After an API error it shows the error banner and keeps polling.
 * @param {number} ms
 * @param {() => Promise<unknown>} refresh
 */
export async function poll(ms, refresh) {
  for (;;) {
    try {
      const again = await refresh();
      setErrorBanner(null);
      if (again === false) return;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      setErrorBanner(error);
    }
    await new Promise((resolve) => setTimeout(resolve, ms));
    if (document.hidden) {
      await new Promise((resolve) =>
        document.addEventListener("visibilitychange", resolve, { once: true }),
      );
    }
  }
}

/** @param {ApiError | null} error */
export function setErrorBanner(error) {
  const banner = document.querySelector(".error-banner");
  if (!banner) return;
  banner.toggleAttribute("hidden", !error);
  if (error) banner.textContent = `Trying again: ${error.message}.`;
}
