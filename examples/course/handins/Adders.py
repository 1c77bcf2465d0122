"""Accepted. It takes the move with the most room, and then the one nearest to an apple."""

import json
import sys
from typing import Any

Cell = tuple[int, int]
STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def room(start: Cell, free: set[Cell], enough: int) -> int:
    seen: set[Cell] = set()
    waiting = [start]
    while waiting and len(seen) < enough:
        x, y = cell = waiting.pop()
        if cell in free and cell not in seen:
            seen.add(cell)
            waiting += [(x + dx, y + dy) for dx, dy in STEPS.values()]
    return len(seen)


def choose(start: dict[str, Any], snapshot: dict[str, Any]) -> str:
    rules = start["rules"]
    free = {(x, y) for x in range(rules["width"]) for y in range(rules["height"])}
    for snake in snapshot["snakes"]:
        staying = snake["body"] if snake["growth"] else snake["body"][:-1]
        free -= {(x, y) for x, y in staying}
    body = snapshot["snakes"][start["you"] - 1]["body"]

    def value(direction: str) -> tuple[int, int]:
        x, y = body[0][0] + STEPS[direction][0], body[0][1] + STEPS[direction][1]
        distances = [abs(x - ax) + abs(y - ay) for ax, ay in snapshot["apples"]]
        return room((x, y), free, 2 * len(body)), -min(distances, default=0)

    return max(STEPS, key=value)


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


send(type="hello", protocol=1)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] in ("welcome", "end"):
        send(type="ready")
    elif message["type"] == "start":
        start = message
    elif message["type"] == "snapshot" and message["snakes"][start["you"] - 1]["alive"]:
        to = choose(start, message)
        send(type="turn", to=to, game=message["game"], tick=message["tick"])
