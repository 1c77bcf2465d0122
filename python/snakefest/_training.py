"""The ways into the training environments, which are imported only when they are asked for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .envs import SnakesParallelEnv, SnakesVectorEnv

_ENV_ID = "snakefest/Snakes-v0"


def parallel_env(snakes: int = 4, **settings: Any) -> SnakesParallelEnv:
    """A PettingZoo environment with `snakes` agents. See `snakefest.envs.SnakesParallelEnv`."""
    with _needing_the_extra():
        from .envs import SnakesParallelEnv
    return SnakesParallelEnv(snakes, **settings)


def vector_env(pits: int, **settings: Any) -> SnakesVectorEnv:
    """A Gymnasium vector environment of `pits` pits. See `snakefest.envs.SnakesVectorEnv`."""
    with _needing_the_extra():
        from .envs import SnakesVectorEnv
    return SnakesVectorEnv(pits, **settings)


def register() -> None:
    """Gymnasium finds no environment by itself, so it must be told when this package is imported."""
    try:
        import gymnasium
    except ImportError:
        return
    if _ENV_ID not in gymnasium.registry:
        gymnasium.register(
            _ENV_ID,
            entry_point="snakefest.envs._single:SnakesEnv",
            vector_entry_point="snakefest.envs._vector:make_vec",
        )


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"training needs {error.name}: install snakefest with its extra, as snakefest[rl]",
            name=error.name,
        ) from error
