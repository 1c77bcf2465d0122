/**
 * The types of the API's responses about a ladder.
 *
 * @import {StoredGame} from "../api-types.js"
 *
 * @typedef {{name: string, reason: string, retry_in: number}} Suspension
 * @typedef {{name: string, jobs: number, playing: number, played: number, problem: string | null}} Worker
 * @typedef {{games: number, rating: number, uncertainty: number}} RatingPoint
 * @typedef {{player: number, name: string, version: string | null}} BotName
 * @typedef {BotName & {above: number, level: number, below: number}} HeadToHead
 *
 * @typedef {object} SeasonRules
 * @property {number} width
 * @property {number} height
 * @property {number} start_length
 * @property {number} growth
 * @property {number} apples
 * @property {number} apple_chance
 * @property {number} health
 * @property {string} head_on
 * @property {string} winner
 * @property {string} layout
 * @property {number} last_stand
 * @property {number} max_ticks
 *
 * @typedef {{number: number, began_ms: number, rules: SeasonRules}} Season
 *
 * @typedef {object} Ladder
 * @property {string} name
 * @property {number} games
 * @property {number} season
 * @property {Season[]} seasons
 * @property {number} rate
 * @property {string | null} paused
 * @property {string | null} idle
 * @property {{game: number, names: string[], watchable: boolean}[]} running
 * @property {Suspension[]} benched
 * @property {Standing[]} standings
 * @property {Worker[] | null} workers
 * @property {string | null} broker
 * @property {{game: number, names: string[], reason: string}[]} set_aside
 *
 * @typedef {object} RatingFields
 * @property {number} rank
 * @property {string} status
 * @property {boolean} provisional
 * @property {number} floor
 * @property {number} rating
 * @property {number} uncertainty
 * @property {number} games
 * @property {number} wins
 * @property {number} mean_score
 *
 * @typedef {BotName & RatingFields} Standing
 *
 * @typedef {object} SeasonStats
 * @property {number} season
 * @property {{[cause: string]: number}} deaths
 * @property {number} survived
 * @property {number} faults
 * @property {number} ticks
 * @property {number} late
 * @property {number} thinking_mean_ms
 * @property {number} thinking_p99_ms
 * @property {number} thinking_max_ms
 * @property {RatingPoint[]} history
 * @property {HeadToHead[]} head_to_head
 * @property {Standing[]} versions
 * @property {StoredGame[]} losses
 *
 * @typedef {Standing & SeasonStats} Bot
 * @typedef {{bench: Suspension | null, qualification: string | null, failures: string[]}} EntrantDetails
 * @typedef {Standing & EntrantDetails & {presence: string, late: number, ticks: number, log: string[]}} Entrant
 */

export {};
