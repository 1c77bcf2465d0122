/** The words and tones for a contest's states. */

import { h } from "./dom.js";

/** @type {Record<string, [words: string, tone?: string]>} */
const TAGS = {
  called: ["Called", "wait"],
  playing: ["Playing", "live"],
  knocked_out: ["Knocked out"],
  forfeited: ["Forfeited", "bad"],
  withdrawn: ["Withdrawn"],
  margin: ["on apples"],
  play_off: ["play-off"],
  draw: ["drawn by lot", "wait"],
  untested: ["Not tested", "wait"],
  testing: ["Being tested", "wait"],
  passed: ["Qualified", "good"],
  failed: ["Failed its tests", "bad"],
  host_run: ["Run by the host"],
  away: ["Away", "bad"],
  connected: ["Connected", "wait"],
  ready: ["Ready", "good"],
  benched: ["Benched", "bad"],
  retired: ["Retired"],
  replaced: ["Replaced"],
};

/** The tag for a state, status, tie-break or presence, if it needs one. @param {string | null} word */
export function tag(word) {
  const found = TAGS[word ?? ""];
  return found && h("span", `tag ${found[1] ?? ""}`, found[0]);
}
