/** Reads and writes the JSON under /api. */

const PATIENCE_MS = 15_000;

/** The server's refusal, or status 0 if it did not answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether asking again may work. */
  isPassing() {
    return [0, 408, 503].includes(this.status);
  }
}

/**
 * @param {string} path
 * @param {{secret?: string, body?: object}} [options] A body makes it a POST.
 * @returns {Promise<any>}
 */
export async function api(path, { secret, body } = {}) {
  /** @type {Record<string, string>} */
  const headers = body ? { "Content-Type": "application/json" } : {};
  if (secret) headers.Authorization = `Bearer ${encodeURIComponent(secret)}`;
  let response, reply;
  try {
    response = await fetch(`/api${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    reply = await response.json();
  } catch {
    throw new ApiError(0, "the server is not answering");
  }
  if (!response.ok) throw new ApiError(response.status, reply.error);
  return reply;
}

/**
 * Runs `refresh` now and after every `ms`, while the page can be seen, until it returns false.
 * A failure shows a banner and is tried again.
 * @param {number} ms
 * @param {() => Promise<unknown>} refresh
 */
export async function poll(ms, refresh) {
  for (;;) {
    try {
      const again = await refresh();
      showTrouble(null);
      if (again === false) return;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      showTrouble(error);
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
export function showTrouble(error) {
  const banner = document.querySelector(".offline");
  if (!banner) return;
  banner.toggleAttribute("hidden", !error);
  if (error) banner.textContent = `Trying again: ${error.message}.`;
}
