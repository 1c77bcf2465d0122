/**
 * The messages of the wire protocol, as docs/reference/protocol.md describes them.
 * This file holds only types, so the browser never loads it.
 *
 * @typedef {[number, number]} Cell
 * @typedef {"north" | "east" | "south" | "west"} Direction
 * @typedef {{tick: number, cause: string, by: number | null}} Death
 * @typedef {{width: number, height: number, health: number, winner: string}} Rules
 * @typedef {{id: number, name: string}} SnakeName
 *
 * @typedef {object} Snake
 * @property {number} id
 * @property {boolean} alive
 * @property {number} score
 * @property {Direction} heading
 * @property {number | null} health
 * @property {Cell[]} body
 * @property {Death} [death]
 *
 * @typedef {object} SnakeResult
 * @property {number} id
 * @property {string} name
 * @property {number} rank
 * @property {number} score
 * @property {number} late
 * @property {Death | null} death
 * @property {string} [fault]
 *
 * @typedef {object} Start
 * @property {"start"} type
 * @property {number} game
 * @property {number | null} you
 * @property {"fixed" | "lockstep"} pace
 * @property {number} tick_ms
 * @property {Rules} rules
 * @property {SnakeName[]} snakes
 *
 * @typedef {object} Snapshot
 * @property {"snapshot"} type
 * @property {number} tick
 * @property {number | null} due_in_ms
 * @property {number} ends_at
 * @property {Cell[]} apples
 * @property {Snake[]} snakes
 *
 * @typedef {object} Lobby
 * @property {"lobby"} type
 * @property {string} pit
 * @property {string[]} players
 * @property {number} seats
 * @property {number | null} starts_in_ms
 *
 * @typedef {{game: number, ticks: number, results: SnakeResult[]}} Outcome
 * @typedef {{type: "end"} & Outcome} End
 * @typedef {{type: "welcome", name: string, resume: string}} Welcome
 * @typedef {{type: "error", code: string, message: string}} ErrorMessage
 * @typedef {Welcome | Lobby | Start | Snapshot | End | ErrorMessage} Message
 */

export {};
