import { DIRECTIONS, distance, run, step } from "./starter.cjs";

// A cell is [x, y]. [0, 0] is the top left corner, and north is up.
//   pit.me.body       your snake's cells, head first
//   pit.snakes        every snake, with its id, body and score (a dead one has no body)
//   pit.apples        the cells that have an apple
//   pit.isSafe(cell)  false if a wall or a body is there
// The replay shows what you print with console.log, and what you draw with pit.draw:
//   mark(cell, "red"), path(cells, "blue"), heat((cell) => number) and note("text")

/** @param {import("./starter.cjs").Pit} pit */
function choose(pit) {
  // This is called on every tick. It returns "north", "east", "south" or "west".
  const [head, neck] = pit.me.body;
  const apple = pit.apples[0] ?? head; // Is this one the nearest?
  pit.draw.mark(apple, "yellow");

  let best = { direction: "north", cost: Infinity };
  for (const direction of DIRECTIONS) {
    const cell = step(head, direction);
    let cost = distance(cell, apple);
    if (neck && distance(cell, neck) === 0) cost += 1000; // What else could kill you?
    if (cost < best.cost) best = { direction, cost };
  }
  return best.direction;
}

run(choose);
