"""The Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from .._native import Pit, Replay
from .._rewards import DEFAULT_REWARDS, RewardFunction, Rewards
from ._one_pit import RENDER_MODES, OnePit, checked_action
from ._pits import Observation, checked_seed


class SnakesEnv(gymnasium.Env[Observation, Any], EzPickle):
    """One learner against house bots. `gymnasium.make("snakefest/Snakes-v0")` makes one.

    An action is an index into `snakefest.TURNS`. `observation` is "window", "race_window" or
    "planes". Any other keyword is one of the game's rules, or `preset`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        opponents: Sequence[str] = ("greedy",),
        *,
        observation: str = "window",
        window: int = 11,
        reward: Rewards | RewardFunction = DEFAULT_REWARDS,
        render_mode: str | None = None,
        **rules: int | str,
    ) -> None:
        self._pit = OnePit(
            1, opponents, observation, window, reward, render_mode, rules
        )
        self.render_mode = render_mode
        self.observation_space = self._pit.observation_space()
        self.action_space = self._pit.action_space()
        EzPickle.__init__(
            self,
            opponents,
            observation=observation,
            window=window,
            reward=reward,
            render_mode=render_mode,
            **rules,
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=checked_seed(seed))
        self._pit.reset(self.np_random)
        first = self._pit.result(0)
        return first.observation, first.info

    def step(
        self, action: Any
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        return (*self._pit.play({0: checked_action("action", action)})[0],)

    def render(self) -> Any:
        return self._pit.render()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which turns are safe, under the name that sb3-contrib's MaskablePPO asks for."""
        return np.array(self._pit.arrays.masks[0], np.bool_)

    @property
    def pit(self) -> Pit:
        """A copy of the position, in which `me` is the learner."""
        return self._pit.pit(0)

    def replay(self) -> Replay:
        """The episode so far."""
        return self._pit.replay(0)
