"""The training environments. They need the extra `snakefest[rl]`."""

from ._parallel import SnakesParallelEnv
from ._single import SnakesEnv
from ._vector import SnakesVectorEnv

__all__ = ["SnakesEnv", "SnakesParallelEnv", "SnakesVectorEnv"]
