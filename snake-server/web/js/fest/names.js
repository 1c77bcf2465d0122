/**
 * The names that users see for divisions, heats and games.
 *
 * @import {Heat, HeatRef, Round} from "./api-types.js"
 */

/** @param {{division: string}} divisionOrEntrant */
export function divisionName({ division }) {
  return division === "human" ? "Human division" : "Automated division";
}

/** @param {{round: Round, heat: Heat}} heatRef */
export function heatName({ round, heat }) {
  return round.heats.length > 1 ? `${round.title}, heat ${heat.number}` : round.title;
}

/** @param {HeatRef} heatRef */
export function gameName({ division: { games_in_heat }, heat: { game_number } }) {
  if (game_number === null) return "";
  if (game_number > games_in_heat) return `Play-off ${game_number - games_in_heat}`;
  if (games_in_heat === 1) return "";
  return `Game ${game_number} of ${games_in_heat}`;
}
