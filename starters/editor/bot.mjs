import { DIRECTIONS, distance, run, step } from "./starter.cjs";

// A cell is [x, y]. [0, 0] is the top left corner, and north is up.
//   pit.me.body       your snake's cells, head first
//   pit.snakes        every snake's id, score and body (empty once dead)
//   pit.apples        the cells that have an apple
//   pit.isSafe(cell)  false if a wall or a body is there
// The replay shows what you console.log, and what you draw with pit.draw:
//   mark(cell, "red"), path(cells, "blue"), heat(cell => value), note("text")

/** @param {import("./starter.cjs").Pit} pit */
function choose(pit) {
  // Called on every tick. Returns "north", "east", "south" or "west".
  const [head, neck] = pit.me.body;
  const apple = pit.apples[0] ?? head; // Is this one the nearest?
  pit.draw.mark(apple, "yellow");

  let best = { direction: "north", cost: Infinity };
  for (const direction of DIRECTIONS) {
    const cell = step(head, direction);
    let cost = distance(cell, apple);
    // Your own neck. What else could kill you?
    if (neck && distance(cell, neck) === 0) cost += 1000;
    if (cost < best.cost) best = { direction, cost };
  }
  return best.direction;
}

run(choose);
