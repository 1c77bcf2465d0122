"""The Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import ArrayLike, NDArray

from .._native import TURNS, Pit, Replay
from .._rewards import DEFAULT_REWARDS, Rewards
from ._pits import Observation, Pits, checked_seed


class SnakesVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many pits, stepped in Rust on `threads` threads, which is by default one for each core.

    Each pit has `snakes` learners and the `opponents`. Every array has a row for each learner, and
    is overwritten by the next step: copy what you keep. Once a pit's learners have all finished,
    its next step starts a new game. `info["playing"]` marks the rows whose next action will count.

    The other arguments are those of `SnakesEnv`.
    """

    def __init__(
        self,
        pits: int,
        *,
        snakes: int = 1,
        opponents: Sequence[str] | None = None,
        observation: str = "window",
        window: int = 11,
        reward: Rewards = DEFAULT_REWARDS,
        threads: int | None = None,
        record: bool = False,
        **rules: int | str,
    ) -> None:
        if not isinstance(reward, Rewards):
            raise TypeError(
                f"reward must be a snakefest.Rewards, not {reward!r}."
                " For any other reward, compute it from the arrays in a step's info"
            )
        if opponents is None:
            opponents = ["greedy"] if snakes == 1 else []
        self._pits = Pits(
            pits=pits,
            snakes=snakes,
            opponents=opponents,
            observation=observation,
            window=window,
            reward=reward,
            threads=threads,
            record=record,
            rules=rules,
        )
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = self._pits.rows
        self.single_observation_space = self._pits.observation_space()
        self.single_action_space = self._pits.action_space()
        self.observation_space = self._pits.batched_space()
        self.action_space = spaces.MultiDiscrete(np.full(self.num_envs, len(TURNS)))
        # Gymnasium's wrappers look under "_key" for the rows that have "key".
        everywhere = np.ones(self.num_envs, np.bool_)
        self._infos = self._pits.infos | {
            f"_{it}": everywhere for it in self._pits.infos
        }

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError("options cannot have a reset_mask: pits reset themselves")
        super().reset(seed=checked_seed(seed))
        self._pits.reset(self.np_random)
        return self._pits.arrays.observations, dict(self._infos)

    def step(
        self, actions: ArrayLike
    ) -> tuple[
        Observation,
        NDArray[np.float32],
        NDArray[np.bool_],
        NDArray[np.bool_],
        dict[str, Any],
    ]:
        self._pits.step(actions)
        arrays = self._pits.arrays
        return (
            arrays.observations,
            arrays.rewards,
            arrays.terminated,
            arrays.truncated,
            dict(self._infos),
        )

    def pit(self, row: int) -> Pit:
        """A copy of a row's position, in which `me` is its learner."""
        return self._pits.pit(row)

    def replay(self, row: int) -> Replay:
        """A row's episode so far. It needs `record=True`."""
        return self._pits.replay(row)


def make_vec(
    num_envs: int = 1, render_mode: str | None = None, **settings: Any
) -> SnakesVectorEnv:
    """What `gymnasium.make_vec` calls. Its `num_envs` is the number of pits."""
    if render_mode is not None:
        raise ValueError("render_mode must be None: draw env.pit(row) instead")
    return SnakesVectorEnv(num_envs, **settings)
