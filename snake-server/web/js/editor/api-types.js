/**
 * The types of the API's responses about the editor, its runs and its drafts.
 *
 * @import {Death, Rules} from "../protocol.js"
 * @import {Answer} from "../replay/api-types.js"
 *
 * @typedef {"python" | "javascript" | "java"} LanguageId
 *
 * @typedef {object} Language
 * @property {LanguageId} id
 * @property {string} name
 * @property {string | null} version
 * @property {string} file_name
 * @property {string} starter
 * @property {string} run_at_home
 *
 * @typedef {object} EditorInfo
 * @property {string | null} unavailable Why nothing can be run for this visitor.
 * @property {boolean} can_sign_in
 * @property {string | null} entrant
 * @property {boolean} can_hand_in
 * @property {Language[]} languages
 * @property {string[]} rivals Weakest first.
 * @property {Rules} rules
 * @property {number} tick_ms
 * @property {number} series_games
 * @property {number} wins_to_beat
 * @property {number} max_code_bytes
 *
 * @typedef {{language: LanguageId, code: string}} Program
 *
 * @typedef {object} RunGame
 * @property {string} source
 * @property {number} snake The author's snake.
 * @property {"won" | "lost" | "tied" | "stopped"} result It is "stopped" if it took too long.
 * @property {number} ticks
 * @property {number} score
 * @property {number} rival_score
 * @property {Death | null} death
 * @property {number} late
 *
 * @typedef {{message: string, line: number | null, tick: number | null, output: string}} RunError
 *
 * @typedef {object} Run
 * @property {string} id
 * @property {number} version
 * @property {"queued" | "building" | "playing" | "done" | "failed" | "cancelled"} status
 * @property {number | null} ahead How many runs are before it in the queue.
 * @property {string} seed
 * @property {RunGame[]} games
 * @property {Answer | null} answer
 * @property {RunError | null} error
 *
 * @typedef {Program & {revision: number, saved_ms: number}} SavedDraft
 */

export {};
