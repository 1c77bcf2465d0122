/**
 * The types of the API's responses about a replay.
 *
 * @import {Cell, Death, Direction, Outcome} from "../protocol.js"
 *
 * @typedef {Outcome & {seed: string, has_replay: boolean}} ReplayedGame
 * @typedef {{source: string, tick: number, snake: number}} Position
 *
 * @typedef {object} AuthorsCode
 * @property {(position: Position) => Promise<Answer | null>} ask
 * @property {(position: Position) => void} playOn
 *
 * @typedef {{cells: Cell[], color?: string}} Shape
 * @typedef {{rows: string[], min: number, max: number}} Heat
 * @typedef {{marks?: Shape[], paths?: Shape[], heat?: Heat, notes?: string[]}} Drawing
 * @typedef {Drawing & {tick: number, printed?: string[]}} TickDrawing
 * @typedef {{id: number, dropped_before: number | null, ticks: TickDrawing[]}} SnakeDrawings
 * @typedef {{format: string, version: number, game: number, seed: string, snakes: SnakeDrawings[]}} GameDrawings
 *
 * @typedef {{tick: number, facing: Direction, went: Direction, routes: Direction[][]}} LastChance
 * @typedef {object} Finding
 * @property {number} snake
 * @property {Death} death
 * @property {number} goal
 * @property {number} searched_from
 * @property {[number, number] | null} undecided
 * @property {string} assumptions
 * @property {LastChance | null} last_chance
 *
 * @typedef {object} Answer What a bot does at a position.
 * @property {string} bot
 * @property {Direction | null} direction
 * @property {Direction} facing
 * @property {Direction} went
 * @property {number | null} thinking_ms
 * @property {Drawing | null} drawing
 * @property {string[]} printed
 */

export {};
