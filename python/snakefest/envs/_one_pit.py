"""What the Gymnasium and PettingZoo environments share: one pit, whose results are copied out."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._native import PLANES, TURNS, Pit
from .._rewards import RewardFunction, Rewards
from ._pits import Observation, Pits

RENDER_MODES = ["ansi", "rgb_array"]

_PIXELS_A_CELL = 12
_BACKGROUND = (34, 43, 57)
# A later plane is drawn over an earlier one.
_COLOURS = {
    "apples": (255, 77, 94),
    "own_body": (76, 217, 123),
    "own_head": (200, 255, 218),
    "rival_bodies": (77, 181, 255),
    "rival_heads": (205, 234, 255),
}


class Step(NamedTuple):
    observation: Observation
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class OnePit(Pits):
    def __init__(
        self,
        snakes: int,
        opponents: Sequence[str],
        observation: str,
        window: int,
        reward: Rewards | RewardFunction,
        render_mode: str | None,
        rules: Mapping[str, int | str],
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(
                f"render_mode must be ansi or rgb_array, not {render_mode!r}"
            )
        if not isinstance(reward, Rewards) and not callable(reward):
            raise TypeError(
                f"reward must be a snakefest.Rewards or a function, not {reward!r}"
            )
        self._render_mode = render_mode
        self._reward = None if isinstance(reward, Rewards) else reward
        super().__init__(
            pits=1,
            snakes=snakes,
            opponents=opponents,
            observation=observation,
            window=window,
            reward=reward if isinstance(reward, Rewards) else Rewards(),
            threads=1,
            record=True,
            rules=rules,
        )

    def play(self, actions: Mapping[int, int]) -> dict[int, Step]:
        """Plays one tick. `actions` has an entry for the row of each learner that is playing."""
        self._check_is_reset()
        if not self.arrays.playing.any():
            raise RuntimeError("the episode is over: call reset()")
        before = {row: self.pit(row) for row in actions if self._reward}
        self.step([actions.get(row, 0) for row in range(self.rows)])
        steps = {row: self.result(row) for row in actions}
        if self._reward:
            for row, pit in before.items():
                reward = self._reward(pit, self.pit(row))
                if not hasattr(reward, "__float__"):
                    raise TypeError(f"reward must return a number, not {reward!r}")
                steps[row] = steps[row]._replace(reward=float(reward))
        return steps

    def result(self, row: int) -> Step:
        arrays = self.arrays
        return Step(
            arrays.observations[row].copy(),
            arrays.rewards.item(row),
            arrays.terminated.item(row),
            arrays.truncated.item(row),
            {
                key: array.item(row) if array.ndim == 1 else array[row].copy()
                for key, array in self.infos.items()
            },
        )

    def render(self) -> Any:
        if self._render_mode is None:
            return None
        pit = self.pit(0)
        return str(pit) if self._render_mode == "ansi" else _picture(pit)


def checked_action(name: str, action: Any) -> int:
    wanted = f"{name} must be 0 (straight), 1 (left) or 2 (right), not"
    try:
        number = operator.index(action)
    except TypeError:
        raise TypeError(f"{wanted} {action!r}") from None
    if not 0 <= number < len(TURNS):
        raise ValueError(f"{wanted} {number}")
    return number


def _picture(pit: Pit) -> Observation:
    planes = dict(zip(PLANES, pit.planes()))
    picture = np.full((pit.height, pit.width, 3), _BACKGROUND, np.uint8)
    for name, colour in _COLOURS.items():
        picture[planes[name] > 0] = colour
    return picture.repeat(_PIXELS_A_CELL, axis=0).repeat(_PIXELS_A_CELL, axis=1)
