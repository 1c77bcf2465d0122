/** The coloured tags that show the state of a heat, an entrant, a bot or a hand-in. */

import { h } from "./dom.js";

/** @type {Record<string, [text: string, className?: string]>} */
const TAGS = {
  called: ["Called", "pending"],
  playing: ["Playing", "live"],
  knocked_out: ["Knocked out"],
  forfeited: ["Forfeited", "bad"],
  withdrawn: ["Withdrawn"],
  margin: ["on apples"],
  play_off: ["play-off"],
  draw: ["drawn by lot", "pending"],
  untested: ["Not tested", "pending"],
  testing: ["Being tested", "pending"],
  passed: ["Qualified", "good"],
  failed: ["Failed its tests", "bad"],
  host_run: ["Run by the host"],
  away: ["Away", "bad"],
  connected: ["Connected", "pending"],
  ready: ["Ready", "good"],
  benched: ["Benched", "bad"],
  unqualified: ["Not qualified", "pending"],
  provisional: ["Provisional", "pending"],
  retired: ["Retired"],
  replaced: ["Replaced"],
  queued: ["Queued", "pending"],
  building: ["Building", "pending"],
  accepted: ["Accepted", "good"],
  rejected: ["Rejected", "bad"],
  current: ["Playing", "good"],
};

/**
 * The tag for a state, status, tie-break or presence. Values that are not in `TAGS` have none.
 * @param {string | null} status
 */
export function statusTag(status) {
  const found = TAGS[status ?? ""];
  if (!found) return undefined;
  const [text, className = ""] = found;
  return h("span", `tag ${className}`, text);
}
