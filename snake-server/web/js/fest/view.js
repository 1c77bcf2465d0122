/**
 * What /api/fest tells, and the words for it.
 *
 * @typedef {"margin" | "play_off" | "draw" | null} TieBreak
 * @typedef {"drawn" | "called" | "playing" | "over"} HeatState
 * @typedef {{number: number, title: string, heats: Heat[], byes: string[]}} Round
 * @typedef {{division: Division, round: Round, heat: Heat}} Fixture
 *
 * @typedef {object} Fest
 * @property {string} name
 * @property {boolean} rehearsal
 * @property {string | null} paused
 * @property {boolean} over
 * @property {number} games
 * @property {Division[]} divisions
 *
 * @typedef {object} Division
 * @property {string} division
 * @property {string} format
 * @property {number} games_in_heat
 * @property {boolean} over
 * @property {Round[]} rounds
 * @property {number[][]} rounds_to_come
 * @property {number} rounds_expected
 * @property {number | null} next_heat
 * @property {Standing[]} standings
 * @property {Standing[]} podium
 *
 * @typedef {object} Heat
 * @property {number} number
 * @property {HeatState} state
 * @property {Line[]} entrants
 * @property {Game[]} games
 * @property {number | null} live
 * @property {number | null} game_number
 * @property {string[]} missing
 * @property {number | null} forfeit_in
 *
 * @typedef {object} Game
 * @property {number} id
 * @property {number} number
 * @property {boolean} play_off
 * @property {boolean} void
 * @property {string | null} winner
 * @property {string[]} faults
 *
 * @typedef {object} Line
 * @property {string} name
 * @property {number} place
 * @property {number} points
 * @property {boolean} absent
 * @property {boolean} advances
 * @property {TieBreak} tie_break
 *
 * @typedef {object} Standing
 * @property {string} name
 * @property {string} division
 * @property {string[]} members
 * @property {number} rank
 * @property {string} status
 * @property {number} points
 * @property {number} margin
 * @property {number} games
 * @property {number} wins
 * @property {number} mean_score
 * @property {TieBreak} tie_break
 * @property {string | null} qualification
 *
 * @typedef {object} Private What an entrant and the host see besides.
 * @property {string} presence
 * @property {number} late
 * @property {number} ticks
 * @property {{title: string, heat: number, state: HeatState, rivals: string[], live: number | null} | null} next_heat
 * @property {string[]} failures
 * @property {string[]} log
 *
 * @typedef {Standing & Private} Entrant
 */

/** @param {{division: string}} of */
export function divisionName({ division }) {
  return division === "human" ? "Human division" : "Automated division";
}

/** @param {{round: Round, heat: Heat}} fixture */
export function heatName({ round, heat }) {
  return round.heats.length > 1 ? `${round.title}, heat ${heat.number}` : round.title;
}

/** @param {Fixture} fixture */
export function gameName({ division: { games_in_heat }, heat: { game_number } }) {
  if (game_number === null) return "";
  if (game_number > games_in_heat) return `Play-off ${game_number - games_in_heat}`;
  if (games_in_heat === 1) return "";
  return `Game ${game_number} of ${games_in_heat}`;
}

/**
 * The heats that are not over: those playing, then those called, then each division's next in turn.
 * @param {Fest} fest
 * @returns {Fixture[]}
 */
export function fixtures({ divisions }) {
  const urgency = { playing: 0, called: 1, drawn: 2, over: 3 };
  const open = divisions.flatMap((division) =>
    division.rounds
      .flatMap((round) => round.heats.map((heat) => ({ division, round, heat })))
      .filter(({ heat }) => heat.state !== "over")
      .map((fixture, turn) => ({ ...fixture, turn })),
  );
  return open.sort((a, b) => urgency[a.heat.state] - urgency[b.heat.state] || a.turn - b.turn);
}
