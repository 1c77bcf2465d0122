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
  const head = pit.me.body[0];
  const byDistance = [...pit.apples].sort((a, b) => distance(head, a) - distance(head, b));
  pit.draw.mark(byDistance.slice(0, 1)); // The replay shows what you draw. See `Drawing` for more.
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
  constructor(start, snapshot, canDraw = false) {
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
    /** @type {Snake & {body: [Cell, ...Cell[]]}} It is alive whenever `choose` is called. */
    this.me = snapshot.snakes[start.you - 1];
    const staying = this.snakes.flatMap(({ body, growth }) => (growth ? body : body.slice(0, -1)));
    this.blocked = new Set(staying.map(String));
    this.draw = new Drawing(this.width, this.height, canDraw);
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

/**
 * What the replay shows at this tick: `pit.draw.mark([3, 4], "red")`, for example.
 * A color is red, orange, yellow, green, blue, purple or white. With none it is your snake's.
 */
class Drawing {
  /**
   * @param {number} width
   * @param {number} height
   * @param {boolean} enabled False on a server that takes no drawings.
   */
  constructor(width, height, enabled) {
    this.width = width;
    this.height = height;
    this.enabled = enabled;
    /** @type {Message} */
    this.parts = {};
  }

  /**
   * Marks one cell, or several.
   * @param {Cell | Iterable<Cell>} cells
   * @param {string} [color]
   */
  mark(cells, color) {
    const added = this.enabled && shape(cells, color);
    if (!added) return;
    /** @type {Message[]} */
    const marks = (this.parts.marks ??= []);
    const same = marks.find((mark) => mark.color === added.color);
    if (same) added.cells.forEach((cell) => same.cells.push(cell));
    else marks.push(added);
  }

  /**
   * Draws a line through the cells, in order.
   * @param {Iterable<Cell>} cells
   * @param {string} [color]
   */
  path(cells, color) {
    const added = this.enabled && shape(cells, color);
    if (added) (this.parts.paths ??= []).push(added);
  }

  /**
   * Shades cells by number. Give a function of a cell, `grid[y][x]`, or a Map or an object whose
   * keys are cells or "x,y".
   * @param {((cell: Cell) => unknown) | Record<any, any>} values
   */
  heat(values) {
    if (!this.enabled) return;
    /** @type {any} */
    const source = values instanceof Map ? Object.fromEntries(values) : values;
    /** @type {(x: number, y: number) => unknown} */
    const at = (x, y) => {
      if (typeof source === "function") return source([x, y]);
      return Array.isArray(source) ? source[y]?.[x] : source[`${x},${y}`];
    };
    const grid = Array.from({ length: this.height }, (_, y) =>
      Array.from({ length: this.width }, (_, x) => Number(at(x, y) ?? NaN)),
    );
    const known = grid.flat().filter(Number.isFinite);
    if (known.length === 0) return;
    const min = known.reduce((a, b) => Math.min(a, b));
    const max = known.reduce((a, b) => Math.max(a, b));
    const span = max / 2 - min / 2; // The difference of halves cannot overflow.
    const digit = (/** @type {number} */ value) =>
      Number.isFinite(value) ? Math.round((span ? (value / 2 - min / 2) / span : 1) * 9) : ".";
    const rows = grid.map((row) => row.map(digit).join("").replace(/\.+$/, ""));
    this.parts.heat = { rows, min, max };
  }

  /**
   * Shows a line of text beside the board.
   * @param {unknown} text
   */
  note(text) {
    if (this.enabled) (this.parts.notes ??= []).push(validText(text));
  }
}

// The rest talks to the server, and needs no changes.

const MAX_DRAW_BYTES = 80 * 1024;

/** @type {(message: unknown) => string} */
const encode = (message) => JSON.stringify(message) + "\n";

/** @type {(value: unknown) => string} Replaces half of a surrogate pair, which is not text. */
const validText = (value) => Buffer.from(String(value)).toString();

/**
 * A mark or a path, with only the values that the server can read. Null if it has no cells.
 * @param {Iterable<any>} given
 * @param {string} [color]
 */
function shape(given, color) {
  const list = [...given];
  const cells = (typeof list[0] === "number" ? [list] : list)
    .map(([x, y]) => [Math.trunc(x), Math.trunc(y)])
    .filter((cell) => cell.every((number) => Math.abs(number) < 10_000));
  return cells.length > 0 ? { cells, color: color ? validText(color) : undefined } : null;
}

/**
 * The `draw` message, without its largest parts if the server would refuse its size.
 * @param {Message} parts
 * @param {Message} snapshot
 */
function encodeDrawing(parts, { game, tick }) {
  const size = (/** @type {string} */ name) => Buffer.byteLength(encode(parts[name]));
  let line = encode({ type: "draw", game, tick, ...parts });
  const dropped = [];
  while (Buffer.byteLength(line) > MAX_DRAW_BYTES) {
    const largest = Object.keys(parts).reduce((a, b) => (size(a) >= size(b) ? a : b));
    dropped.push(largest);
    delete parts[largest];
    const warning = `the drawing was over 80 KiB, so it lost its ${dropped.join(" and ")}`;
    line = encode({ type: "draw", game, tick, ...parts, notes: [...(parts.notes ?? []), warning] });
  }
  return line;
}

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
  const send = (message) => sink.write(encode(message));
  /** @type {Message} */
  let welcome = {};
  /** @type {Message | undefined} */
  let start;
  let games = 0;
  let drew = false;
  send({ type: "hello", protocol: 1, name: flags.name, token: flags.token });
  listen(source, (message) => {
    if (message.type === "welcome") {
      welcome = message;
      send({ type: "ready", pit: flags.pit });
    } else if (message.type === "start") {
      start = message;
      drew = false;
    } else if (message.type === "snapshot" && start) {
      const pit = new Pit(start, message, welcome.features?.includes("draw"));
      if (pit.me.body.length > 0 && pit.tick < message.ends_at) {
        let lines = encode({
          type: "turn",
          to: ask(choose, pit),
          game: message.game,
          tick: pit.tick,
        });
        if (Object.keys(pit.draw.parts).length > 0) {
          lines = encodeDrawing(pit.draw.parts, message) + lines;
          drew = true;
        }
        // What it printed belongs to this tick, so it must arrive before the turn.
        if (process.stderr.writableLength > 0) process.stderr.write("", () => sink.write(lines));
        else sink.write(lines);
      }
    } else if (message.type === "end" && start) {
      // An entrant may first get an end that it missed, before any start.
      const own = message.results[start.you - 1];
      if (flags.host) console.log(`game ${start.game}: rank ${own.rank}, score ${own.score}`);
      if (flags.host && drew && !flags.token) {
        console.log(`see your drawings on the arena's page /games/${start.game}#${welcome.resume}`);
      }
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
