// A Snake Fest bot. Change `choose`. It needs only Node.js 20 or later.
//
//     snake-server match --bot src:bot.js --bot greedy    # on standard input and output
//     node bot.js 127.0.0.1 --name Ada                    # on a server, over TCP
//
// Print whatever you like: `match --logs DIR` keeps it, marked by game and tick.

/**
 * @typedef {[x: number, y: number]} Cell (0, 0) is the north-west corner, and y grows south.
 * @typedef {"north" | "east" | "south" | "west"} Direction
 * @typedef {Record<string, any>} Message
 * @typedef {(pit: Pit) => string} Choose
 *
 * @typedef {object} Snake
 * @property {number} id
 * @property {Cell[]} body Head first. Empty once it is dead.
 * @property {Direction} heading
 * @property {number} growth The ticks for which its tail stays put.
 * @property {number | null} health Null where hunger is off.
 * @property {number} score
 */

/** @type {Record<Direction, Cell>} */
const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(STEPS));

/**
 * Heads for the nearest apple, unless there is too little room in that direction.
 * @param {Pit} pit
 * @returns {Direction | "left" | "right" | "straight"}
 */
function choose(pit) {
  const head = /** @type {Cell} */ (pit.me.body[0]);
  const moves = DIRECTIONS.filter((direction) => pit.isSafe(step(head, direction))).map(
    (direction) => {
      const cell = step(head, direction);
      const toApple = Math.min(999, ...pit.apples.map((apple) => distance(cell, apple)));
      return { direction, toApple, room: room(pit, cell, pit.me.body.length) };
    },
  );
  moves.sort((a, b) => b.room - a.room || a.toApple - b.toApple);
  return moves[0]?.direction ?? "straight";
}

/**
 * Counts the cells that can be reached from `start`, up to `enough`.
 * @param {Pit} pit
 * @param {Cell} start
 * @param {number} enough
 */
function room(pit, start, enough) {
  const cells = new Map([[String(start), start]]);
  for (const cell of cells.values()) {
    if (cells.size >= enough) return enough;
    for (const near of DIRECTIONS.map((direction) => step(cell, direction))) {
      if (pit.isSafe(near)) cells.set(String(near), near);
    }
  }
  return cells.size;
}

/** @type {(cell: Cell, direction: Direction) => Cell} */
const step = ([x, y], direction) => [x + STEPS[direction][0], y + STEPS[direction][1]];

/** @type {(a: Cell, b: Cell) => number} */
const distance = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);

/** The game at one tick. */
class Pit {
  /**
   * @param {Message} start
   * @param {Message} snapshot
   */
  constructor(start, snapshot) {
    /** @type {Message} */
    this.rules = start.rules;
    /** @type {number} */
    this.width = start.rules.width;
    /** @type {number} */
    this.height = start.rules.height;
    /** @type {number} Seed your random numbers with it, and games repeat. */
    this.seed = start.bot_seed;
    /** @type {number} */
    this.tick = snapshot.tick;
    /** @type {number | null} The time to answer. */
    this.dueInMs = snapshot.due_in_ms;
    /** @type {Cell[]} */
    this.apples = snapshot.apples;
    /** @type {Snake[]} */
    this.snakes = snapshot.snakes;
    /** @type {Snake} */
    this.me = snapshot.snakes[start.you - 1];
    const staying = this.snakes.flatMap(({ body, growth }) => (growth ? body : body.slice(0, -1)));
    this.blocked = new Set(staying.map(String));
  }

  /**
   * Whether `cell` has no wall or body on the next tick. Another head may still go there.
   * @param {Cell} cell
   */
  isSafe(cell) {
    const [x, y] = cell;
    return x >= 0 && x < this.width && y >= 0 && y < this.height && !this.blocked.has(String(cell));
  }
}

// The rest talks to the server, and needs no changes.

/**
 * Passes the server's messages to `handle`, leaving out each snapshot that a later one has
 * overtaken. At the end it passes `{type: "closed"}`.
 * @param {import("node:stream").Readable} source
 * @param {(message: Message) => void} handle
 */
function listen(source, handle) {
  /** @type {Message[]} */
  const arrived = [];
  let rest = "";
  const handleArrived = () => {
    const messages = arrived.splice(0);
    messages.forEach((message, index) => {
      if (message.type !== "snapshot" || messages[index + 1]?.type !== "snapshot") handle(message);
    });
  };
  source.setEncoding("utf8");
  source.on("data", (chunk) => {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) arrived.push(JSON.parse(line));
    // Node first reads the other chunks that are waiting.
    setImmediate(handleArrived);
  });
  source.on("end", () => {
    arrived.push({ type: "closed" });
    handleArrived();
  });
}

/**
 * @param {Choose} choose
 * @param {Pit} pit
 */
function ask(choose, pit) {
  const to = choose(pit);
  const allowed = [...DIRECTIONS, "left", "right", "straight"];
  if (allowed.includes(to)) return to;
  const [got, expected] = [to, allowed].map((value) => JSON.stringify(value));
  throw new Error(`choose returned ${got}, but must return one of ${expected}`);
}

/**
 * @param {Choose} choose
 * @param {import("node:stream").Readable} source
 * @param {import("node:stream").Writable} sink
 * @param {{host?: string, name?: string, pit?: string, token?: string, games?: string}} flags
 */
function play(choose, source, sink, flags) {
  /** @param {Message} message */
  const send = (message) => sink.write(JSON.stringify(message) + "\n");
  /** @type {Message | undefined} */
  let start;
  let games = 0;
  send({ type: "hello", protocol: 1, name: flags.name, token: flags.token });
  listen(source, (message) => {
    if (message.type === "welcome") {
      send({ type: "ready", pit: flags.pit });
    } else if (message.type === "start") {
      start = message;
    } else if (message.type === "snapshot" && start) {
      const pit = new Pit(start, message);
      if (pit.me.body.length > 0 && pit.tick < message.ends_at) {
        send({ type: "turn", to: ask(choose, pit), game: message.game, tick: pit.tick });
      }
    } else if (message.type === "end" && start) {
      // An entrant may first get an end that it missed, before any start.
      const own = message.results[start.you - 1];
      if (flags.host) console.log(`game ${start.game}: rank ${own.rank}, score ${own.score}`);
      if (++games === Number(flags.games)) process.exit(0);
      send({ type: "ready", pit: flags.pit });
    } else if (message.type === "error") {
      console.error(`the server says: ${message.message}`);
      if (message.code === "shutdown") process.exit(0);
      if (message.code === "bad_name") process.exit(2);
    } else if (message.type === "closed") {
      if (flags.host) fail(1, "the server closed the connection");
      process.exit(0);
    }
  });
}

/**
 * @param {number} status
 * @param {string} reason
 * @returns {never}
 */
function fail(status, reason) {
  console.error(reason);
  process.exit(status);
}

async function readFlags() {
  // Unlike `require` and `import … from`, this works whatever a nearby package.json says.
  const { parseArgs } = await import("node:util");
  const usage = "arguments: [HOST[:PORT]] [--name NAME] [--pit PIT] [--token TOKEN] [--games N]";
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        name: { type: "string" },
        pit: { type: "string" },
        token: { type: "string" },
        games: { type: "string" },
        stdio: { type: "boolean" },
      },
    });
    const [host, extra] = positionals;
    if (extra || (host && values.stdio)) throw new Error("give one HOST, or --stdio");
    if (!/^[1-9]\d*$/.test(values.games ?? "1")) throw new Error("--games needs a number from 1");
    if (!host && process.stdin.isTTY) throw new Error("give a HOST, or let snake-server run this");
    return { name: "JavaScript starter", ...values, host };
  } catch (error) {
    fail(2, `${error}\n${usage}`);
  }
}

/**
 * Plays as the command line says.
 * @param {Choose} choose
 */
async function run(choose) {
  const flags = await readFlags();
  if (!flags.host) {
    // From here on `console.log` goes to standard error, where it cannot break into a message.
    globalThis.console = new console.Console(process.stderr);
    return play(choose, process.stdin, process.stdout, flags);
  }
  const { connect } = await import("node:net");
  const address = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(flags.host);
  const port = Number(address?.[3] ?? 7777);
  if (!address || port > 65535) fail(2, `${flags.host} is not HOST or HOST:PORT`);
  const server = connect({ host: address[1] ?? address[2], port, noDelay: true }, () => {
    console.error(`Connected to ${flags.host}. Waiting for a game.`);
    play(choose, server, server, flags);
  });
  server.on("error", (error) => fail(1, `the connection to ${flags.host} failed: ${error}`));
}

// Under the name starter.cjs, this file is a library for a bot that has its own `choose`.
if (typeof module === "object" && require.main !== module) {
  module.exports = { run, step, distance, room, DIRECTIONS, Pit };
} else {
  run(choose);
}
