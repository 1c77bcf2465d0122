/** Reads the replay that a link to the editor names. */

/** The source becomes part of a request's path, so nothing else may pass. */
const SOURCE = /^\/(?:games\/\d{1,19}|replays\/[\w-]{1,128})$/;

/**
 * @param {string} query Such as `?source=/games/7&tick=135&snake=2`.
 * @returns {{source: string, tick?: number, snake?: number} | "invalid" | null}
 */
export function linkedPosition(query) {
  const parameters = new URLSearchParams(query);
  const source = parameters.get("source");
  if (source === null) return null;
  if (!SOURCE.test(source)) return "invalid";
  const number = (/** @type {string} */ name) => {
    const text = parameters.get(name) ?? "";
    return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
  };
  return { source, tick: number("tick"), snake: number("snake") };
}
