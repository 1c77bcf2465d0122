/**
 * The types of the API's responses about a fest.
 *
 * @typedef {"margin" | "play_off" | "draw" | null} TieBreak
 * @typedef {"drawn" | "called" | "playing" | "over"} HeatState
 * @typedef {{number: number, title: string, heats: Heat[], byes: string[]}} Round
 * @typedef {{division: Division, round: Round, heat: Heat}} HeatRef A heat, with its location.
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
 * @property {HeatEntrant[]} entrants
 * @property {HeatGame[]} games
 * @property {number | null} live
 * @property {number | null} game_number
 * @property {string[]} missing
 * @property {number | null} forfeit_in
 *
 * @typedef {object} HeatGame
 * @property {number} id
 * @property {number} number
 * @property {boolean} play_off
 * @property {boolean} void
 * @property {string | null} winner
 * @property {string[]} faults
 *
 * @typedef {object} HeatEntrant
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
 * @typedef {object} NextHeat
 * @property {string} title
 * @property {number} heat
 * @property {HeatState} state
 * @property {string[]} rivals
 * @property {number | null} live
 * @property {string[]} missing
 * @property {number | null} forfeit_in
 *
 * @typedef {object} PrivateFields The fields that only the entrant and the host see.
 * @property {string} presence
 * @property {number} late
 * @property {number} ticks
 * @property {string} stage
 * @property {NextHeat | null} next_heat
 * @property {string[]} failures
 * @property {string[]} log
 *
 * @typedef {Standing & PrivateFields} Entrant
 * @typedef {{name: string, division: string, stage: "left_out"}} LeftOut A course's entrant that
 *   has no accepted hand-in.
 */

export {};
