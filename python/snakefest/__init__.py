"""The engine, the house bots and training environments of Snake Fest.

A whole bot:

    import snakefest

    def choose(pit):
        return (pit.safe_directions() or ["straight"])[0]

    snakefest.run(choose)

Importing this registers "snakefest/Snakes-v0" with Gymnasium, if that is installed.
"""

from ._bot import run
from ._cells import Cell, distance, step
from ._native import (
    DIRECTIONS,
    HOUSE_BOTS,
    PLANES,
    TURNS,
    WINDOW_CELLS,
    Canvas,
    Death,
    Game,
    Outcome,
    Pit,
    Placing,
    Replay,
    Snake,
    __version__,
    house_turn,
)
from ._rewards import Rewards
from ._training import parallel_env, register, vector_env

__all__ = [
    "DIRECTIONS",
    "HOUSE_BOTS",
    "PLANES",
    "TURNS",
    "WINDOW_CELLS",
    "Canvas",
    "Cell",
    "Death",
    "Game",
    "Outcome",
    "Pit",
    "Placing",
    "Replay",
    "Rewards",
    "Snake",
    "__version__",
    "distance",
    "house_turn",
    "parallel_env",
    "run",
    "step",
    "vector_env",
]

register()
del register
