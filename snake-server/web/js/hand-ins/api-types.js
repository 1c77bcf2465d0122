/**
 * The types of the API's responses about hand-ins, which it calls submissions.
 *
 * @typedef {{rival: string, games: number, wins: number}} Score
 *
 * @typedef {object} Submission
 * @property {number} id
 * @property {string} entrant
 * @property {string} filename
 * @property {number} bytes
 * @property {number} submitted_ms
 * @property {"queued" | "building" | "testing" | "accepted" | "rejected"} status
 * @property {string | null} reason
 * @property {string | null} language
 * @property {boolean} built
 * @property {string} output What the compiler printed.
 * @property {string} report The entry test's results.
 * @property {Score[]} scores
 * @property {boolean} current Whether it is the entrant's last accepted hand-in.
 * @property {number | null} ahead How many hand-ins are before it in the queue.
 *
 * @typedef {object} OwnSubmissions
 * @property {string | null} closed Why no hand-in is taken now.
 * @property {number | null} deadline_ms
 * @property {number} max_bytes
 * @property {{name: string, extensions: string[]}[]} languages
 * @property {string[]} rivals
 * @property {Submission[]} submissions Newest first.
 *
 * @typedef {object} EntrantSummary
 * @property {string} name
 * @property {string[]} members
 * @property {number | null} deadline_ms
 * @property {number} count
 * @property {Submission | null} latest
 * @property {Submission | null} current
 * @property {number | null} rating
 * @property {number | null} fest_rank
 *
 * @typedef {{deadline_ms: number | null, rivals: string[], entrants: EntrantSummary[]}} ClassSummary
 */

export {};
