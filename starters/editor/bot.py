from starter import Pit, distance, run, step

# A cell is (x, y). (0, 0) is the top left corner, and north is up.
#   pit.me.body        your snake's cells, head first
#   pit.snakes         every snake's id, score and body (empty once dead)
#   pit.apples         the cells that have an apple
#   pit.is_safe(cell)  False if a wall or a body is there
# The replay shows what you print, and what you draw with pit.draw:
#   mark(cell, "red"), path(cells, "blue"), heat({cell: number}), note("text")


def choose(pit: Pit) -> str:
    """Called on every tick. Returns your snake's next direction."""
    head = pit.me.body[0]
    apple = pit.apples[0] if pit.apples else head  # Is this one the nearest?
    pit.draw.mark(apple, "yellow")

    best, best_cost = "north", 1_000_000
    for direction in ["north", "east", "south", "west"]:
        cell = step(head, direction)
        cost = distance(cell, apple)
        if cell in pit.me.body[:2]:  # Your neck. What else could kill you?
            cost += 1000
        if cost < best_cost:
            best, best_cost = direction, cost
    return best


run(choose)
