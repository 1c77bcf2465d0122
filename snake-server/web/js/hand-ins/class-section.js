/**
 * The console's table of what every entrant has handed in.
 *
 * @import {ClassSummary, EntrantSummary} from "./api-types.js"
 */

import { pageSection, statTiles, table } from "../components.js";
import { h } from "../dom.js";
import {
  formatCount,
  formatDateTime,
  formatNumber,
  formatOrdinal,
  formatPercent,
} from "../format.js";
import { statusTag } from "../status-tags.js";
import { hasVerdict } from "./submission.js";

/**
 * An entrant's name is a button, with the name in `data-hand-ins`.
 * @param {ClassSummary} summary
 */
export function classSection({ deadline_ms, rivals, entrants }) {
  const count = (/** @type {(entrant: EntrantSummary) => unknown} */ holds) =>
    entrants.filter(holds).length;
  /** @type {Parameters<typeof table<EntrantSummary>>[1]} */
  const columns = [
    ["Entrant", "", (entrant) => nameCell(entrant, deadline_ms)],
    ["Handed in", "", handedInCell],
    ["Built", "optional", builtCell],
    ["Qualified", "", qualifiedCell],
  ];
  for (const rival of rivals) {
    columns.push([`Won against ${rival}`, "number wrap", (entrant) => shareWon(entrant, rival)]);
  }
  columns.push(
    ["Rating", "number", ({ rating }) => (rating === null ? "–" : formatNumber(rating, 1))],
    ["Fest", "number", ({ fest_rank }) => (fest_rank === null ? "–" : formatOrdinal(fest_rank))],
  );
  const section = pageSection(
    "Hand-ins",
    h("p", "muted", deadline_ms !== null && `Deadline: ${formatDateTime(deadline_ms, "short")}`),
    statTiles([
      ["Entrants", entrants.length],
      ["Qualified", count(({ current }) => current)],
      ["None accepted", count(({ latest, current }) => latest && !current)],
      ["Sent nothing", count(({ latest }) => !latest)],
    ]),
    table(
      entrants.slice().sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })),
      columns,
    ),
  );
  section.classList.add("class-hand-ins");
  return section;
}

/**
 * @param {EntrantSummary} entrant
 * @param {number | null} classDeadline
 */
function nameCell({ name, members, deadline_ms }, classDeadline) {
  const attributes = { class: "link", "data-hand-ins": name, "aria-haspopup": "dialog" };
  return [
    h("button", attributes, h("b", {}, h("bdi", {}, name))),
    h("small", "members", members.join(", ")),
    deadline_ms !== null &&
      deadline_ms !== classDeadline &&
      h("small", "extension", `Has until ${formatDateTime(deadline_ms)}`),
  ];
}

/**
 * The time of the hand-in that counts, which is the last accepted one if there is one.
 * @param {EntrantSummary} entrant
 */
function handedInCell({ latest, current, count }) {
  const shown = current ?? latest;
  if (!shown) return h("span", "tag bad nothing-sent", "Nothing");
  const facts = [shown.language, count > 1 && formatCount(count, "hand-in")];
  return [formatDateTime(shown.submitted_ms), h("small", {}, facts.filter(Boolean).join(" · "))];
}

/** @param {EntrantSummary} entrant */
function builtCell({ latest, current }) {
  const shown = current ?? latest;
  if (shown?.built) return "Yes";
  return shown && hasVerdict(shown) ? h("span", "error-text", "No") : "–";
}

/** @param {EntrantSummary} entrant */
function qualifiedCell({ latest, current }) {
  if (!latest) return "–";
  if (!current) return statusTag(latest.status);
  return [statusTag("passed"), !latest.current && h("small", {}, `Latest: ${latest.status}`)];
}

/**
 * @param {EntrantSummary} entrant
 * @param {string} rival
 */
function shareWon({ current }, rival) {
  const score = current?.scores.find((score) => score.rival === rival);
  return score ? formatPercent(score.wins, score.games) : "–";
}
