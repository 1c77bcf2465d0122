/**
 * The messages of the wire protocol, as docs/reference/protocol.md describes them.
 * This file holds only types, so the browser never loads it.
 *
 * @typedef {[number, number]} Cell
 * @typedef {"north" | "east" | "south" | "west"} Direction
 * @typedef {{tick: number, cause: string, by: number | null}} Death
 * @typedef {{width: number, height: number, health: number, winner: string}} Rules
 * @typedef {{id: number, name: string, fault?: string}} SnakeName
 * @typedef {"easy" | "normal" | "hard"} Level
 * @typedef {{name: string, wins: number, games: number}} TallyRow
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
 * @property {Level} [level]
 * @property {{playing: number | null, tally: TallyRow[]}} [friends]
 *
 * @typedef {{game: number, ticks: number, results: SnakeResult[]}} Outcome
 * @typedef {{type: "end", voidReason?: string} & Outcome} End `voidReason` is not sent:
 *   `Connection` copies it from the game's `void` message.
 * @typedef {{type: "pause", game: number, paused: boolean}} Pause
 * @typedef {{type: "void", game: number, reason: string}} VoidMessage
 * @typedef {{type: "welcome", name: string, resume: string}} Welcome
 * @typedef {{type: "error", code: string, message: string, field?: string}} ErrorMessage
 * @typedef {Welcome | Lobby | Start | Snapshot | Pause | VoidMessage | End | ErrorMessage} Message
 */

export {};
