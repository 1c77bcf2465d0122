import { h } from "../dom.js";

/**
 * @param {string | null} bot
 * @param {string[]} log
 */
export function botDetails(bot, log) {
  return [
    bot !== null && h("small", {}, h("code", {}, bot)),
    log.length > 0 && h("details", {}, h("summary", {}, "Log"), h("pre", "log", log.join("\n"))),
  ];
}
