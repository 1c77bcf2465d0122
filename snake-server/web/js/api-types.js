/**
 * The types of the API's responses about the server and its games.
 *
 * @import {Level, Outcome, SnakeName} from "./protocol.js"
 *
 * @typedef {{web: string, game: string, open: boolean}} JoinInfo
 * @typedef {{contest: {kind: "fest" | "ladder", name: string} | null, join: JoinInfo, levels: Level[], house: string | null, editor: boolean}} ServerInfo
 * @typedef {{game: number, pit: string, tick: number, snakes: SnakeName[], humans: number[], spectators: number}} RunningGame
 * @typedef {{pit: string, players: string[], seats: number}} WaitingPit
 * @typedef {{games: RunningGame[], running: number, waiting: WaitingPit[]}} Pits
 *
 * @typedef {object} StorageInfo
 * @property {number} stored_ms
 * @property {string | null} contest
 * @property {string | null} pit
 * @property {boolean} void
 * @property {boolean} has_replay
 * @property {{players?: number[]} | null} detail A ladder's game has the player in each seat.
 *
 * @typedef {Outcome & StorageInfo} StoredGame
 */

export {};
