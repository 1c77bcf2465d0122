"""The network that train.py trains, and a bot that plays it with nothing but numpy.

train.py copies this into a hand-in as bot.py, beside the starter and weights.npz. Where the package
`snakefest` is installed, `pit.race_window()` and `pit.action_mask()` replace most of it.
"""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SIZE = 11
RADIUS = SIZE // 2
INPUTS = 3 * SIZE * SIZE
EMPTY, APPLE, WALL, OWN_BODY, RIVAL_BODY, RIVAL_HEAD, MARK = range(7)
CLOCKWISE = ["north", "east", "south", "west"]
# Each action is this many quarter turns clockwise: straight, left and right.
QUARTER_TURNS = [0, -1, 1]


def inputs_of(windows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For each cell of each window: whether it has the mark, an obstacle, and a rival's head."""
    cells = windows.reshape(-1, SIZE * SIZE)
    obstacle = (cells >= WALL) & (cells != MARK)
    return np.hstack([cells == MARK, obstacle, cells == RIVAL_HEAD])


def forward(weights: list[Floats], inputs: NDArray[np.bool_]) -> list[Floats]:
    """The values of every layer, from the inputs to the outputs."""
    layers = [inputs.astype(np.float32)]
    for depth in range(0, len(weights), 2):
        values = layers[-1] @ weights[depth] + weights[depth + 1]
        layers.append(np.maximum(values, 0) if depth + 2 < len(weights) else values)
    return layers


def window_of(pit: Any) -> NDArray[np.uint8]:
    """What `snakefest.Pit.race_window` gives, from the starter's pit."""
    board = np.full((pit.height + SIZE, pit.width + SIZE), WALL, np.uint8)
    cells = board[RADIUS : RADIUS + pit.height, RADIUS : RADIUS + pit.width]
    cells[:] = EMPTY
    for x, y in pit.apples:
        cells[y, x] = APPLE
    for snake in pit.snakes:
        for behind_head, (x, y) in enumerate(snake.body):
            rival = RIVAL_BODY if behind_head else RIVAL_HEAD
            cells[y, x] = OWN_BODY if snake.id == pit.me.id else rival
    x, y = pit.me.body[0]
    window = board[y : y + SIZE, x : x + SIZE]
    heads = [it.body[0] for it in pit.snakes if it.body and it.id != pit.me.id]

    def race(apple: tuple[int, int]) -> tuple[int, int]:
        own, *theirs = (
            abs(apple[0] - a) + abs(apple[1] - b) for a, b in [(x, y), *heads]
        )
        return max([0, *(own + 1 - it for it in theirs)]), own

    if pit.apples:
        apple = min(pit.apples, key=race)
        offset = apple[0] - x, apple[1] - y
        column, row = (RADIUS + max(-RADIUS, min(RADIUS, it)) for it in offset)
        if window[row, column] in (EMPTY, APPLE):
            window[row, column] = MARK
    return np.rot90(window, CLOCKWISE.index(pit.me.heading))


def main() -> None:
    starter: Any = importlib.import_module("starter")
    weights = list(np.load(Path(__file__).with_name("weights.npz")).values())

    def choose(pit: Any) -> str:
        logits = forward(weights, inputs_of(window_of(pit)))[-1][0, :3]
        heading = CLOCKWISE.index(pit.me.heading)
        directions = [CLOCKWISE[(heading + it) % 4] for it in QUARTER_TURNS]
        safe = [pit.is_safe(starter.step(pit.me.body[0], it)) for it in directions]
        return max(zip(safe, logits, directions))[-1]

    starter.choose = choose
    starter.main()


if __name__ == "__main__":
    main()
