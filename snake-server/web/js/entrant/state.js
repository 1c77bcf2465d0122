/**
 * Where an entrant stands and what it should do next. Every page words it from here.
 *
 * @import {Entrant as FestEntrant, LeftOut, NextHeat} from "../fest/api-types.js"
 * @import {Entrant as LadderEntrant} from "../ladder/api-types.js"
 *
 * @typedef {((FestEntrant | LeftOut) & {paused: string | null}) | LadderEntrant} OwnView The
 *   answer of /api/me.
 *
 * @typedef {object} EntrantState
 * @property {string} headline
 * @property {string} detail
 * @property {boolean} [isCall] Whether the entrant must act now, or lose its heat.
 * @property {boolean} [hasForfeited]
 * @property {{label: string, href: string}} [action]
 */

import { h } from "../dom.js";
import { formatClock, formatList, formatOrdinal, formatSentence } from "../format.js";

const TAKE_SEAT = { label: "Take your seat", href: "/play?heat" };

/**
 * @param {OwnView} entrant
 * @returns {EntrantState}
 */
export function entrantState(entrant) {
  if (!("division" in entrant)) return ladderState(entrant);
  if (!("rank" in entrant)) {
    return {
      headline: "You were left out of this fest",
      detail:
        "None of your hand-ins had been accepted when it began. Only the host can let you in.",
    };
  }
  const { next_heat, paused } = entrant;
  return next_heat ? heatState(entrant, next_heat, paused !== null) : stateWithNoHeat(entrant);
}

/** @param {EntrantState} state */
export function stateSummary({ headline, detail }) {
  return [h("h2", {}, headline), h("p", {}, detail)];
}

/**
 * @param {FestEntrant} entrant
 * @param {NextHeat} heat
 * @param {boolean} isPaused
 * @returns {EntrantState}
 */
function heatState(entrant, heat, isPaused) {
  const { title, state, rivals, live, missing, forfeit_in } = heat;
  const isHuman = entrant.division === "human";
  const call = callState(entrant, heat, isPaused);
  if (call) return { ...call, isCall: true, action: isHuman ? TAKE_SEAT : undefined };

  const name = title.startsWith("Round") ? `${title}, heat ${heat.heat}` : title;
  const headline = `${name}, against ${formatList(rivals)}`;
  const watch = live === null ? undefined : { label: "Watch", href: `/games/${live}` };
  const action = isHuman ? TAKE_SEAT : watch;
  const withDetail = (/** @type {string} */ detail) => ({ headline, detail, action });
  if (isPaused) return withDetail("It will go on when the fest resumes.");
  if (state === "playing") return withDetail("It is under way.");
  if (forfeit_in !== null && missing.length > 0) {
    const limit = formatClock(1000 * forfeit_in);
    return withDetail(`Waiting for ${formatList(missing)}, for at most ${limit}.`);
  }
  if (state === "called") return withDetail("It is about to start.");
  if (entrant.qualification === "failed") {
    return withDetail(
      "Your bot failed its tests. Put it right, and ask the host to test it again.",
    );
  }
  const mustConnect = !isHuman && entrant.presence === "away";
  return withDetail(
    `The host will start it.${mustConnect ? " Connect your bot before then." : ""}`,
  );
}

/**
 * What to tell an entrant whose heat has started without it. Null for any other.
 * @param {FestEntrant} entrant
 * @param {NextHeat} heat
 * @param {boolean} isPaused
 */
function callState({ division, presence }, { state, forfeit_in }, isPaused) {
  // Whoever is connected is seated when the wait ends, and so cannot forfeit.
  if (presence !== "away" || state === "drawn") return null;
  const task = division === "human" ? "Take your seat" : "Connect your bot";
  if (state === "playing") {
    const detail = `${task} now. Until then your snake goes straight on.`;
    return { headline: "Your heat is being played without you", detail };
  }
  const when = forfeit_in === null ? "now" : `within ${formatClock(1000 * forfeit_in)}`;
  const pause = isPaused ? " The clock is stopped while the fest is paused." : "";
  return { headline: "Your heat is called", detail: `${task} ${when}, or you forfeit.${pause}` };
}

/**
 * @param {FestEntrant} entrant
 * @returns {EntrantState}
 */
function stateWithNoHeat({ stage, rank }) {
  const place = formatOrdinal(rank);
  const stayHere = "Your next heat will show here once this round is over.";
  /** @type {Record<string, EntrantState>} */
  const states = {
    bye: { headline: "You have a bye", detail: `You sit this round out. ${stayHere}` },
    through: { headline: "You are through to the next round", detail: stayHere },
    latecomer: { headline: "You join from the next round", detail: stayHere },
    missed_heat: {
      headline: "You forfeited this round's heat",
      detail: "You are still in any later round. Only the host can have the heat played again.",
      hasForfeited: true,
    },
    forfeited: {
      headline: "You have forfeited",
      detail: "You were not there for your heat. Only the host can have it played again.",
      hasForfeited: true,
    },
    knocked_out: {
      headline: "You are out",
      detail: `You are in ${place} place, with no more heats to play.`,
    },
    withdrawn: { headline: "You have been withdrawn", detail: "Ask the host to enter you again." },
    champion: {
      headline: "You are the champion!",
      detail: "Your division is over, and you won it.",
    },
    finished: { headline: `You finished ${place}`, detail: "Your division is over." },
  };
  const waiting = {
    headline: `You are ${place} so far`,
    detail: "Other heats are still to be played. If you have another, it will show here.",
  };
  return states[stage] ?? waiting;
}

/**
 * @param {LadderEntrant} entrant
 * @returns {EntrantState}
 */
function ladderState({ bench, qualification, presence }) {
  if (bench) {
    const retry = `Next try in ${formatClock(1000 * bench.retry_in)}.`;
    return { headline: "Benched", detail: `${formatSentence(`it ${bench.reason}`)} ${retry}` };
  }
  if (qualification === "failed") {
    return {
      headline: "Your bot failed its tests",
      detail: "It plays once it passes. What it failed is below.",
    };
  }
  if (presence === "away") {
    return {
      headline: "Your bot is not connected",
      detail: "Connect it with your token, and it will be given games.",
    };
  }
  if (qualification === "untested" || qualification === "testing") {
    return {
      headline: "Your bot is waiting for its test result",
      detail: "It plays once it passes.",
    };
  }
  return { headline: "Your bot is on the ladder", detail: "There is nothing that you need to do." };
}
