"""The pits behind every environment, and the arrays that they write into."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from .._native import TURNS, WINDOW_CELLS, Batch, Pit, Replay
from .._rewards import Rewards

Observation = NDArray[np.uint8]


class Arrays(NamedTuple):
    """Each has a row for each learner. The extension module relies on their order."""

    observations: Observation
    masks: NDArray[np.int8]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    playing: NDArray[np.bool_]
    ate: NDArray[np.bool_]
    died: NDArray[np.bool_]
    scores: NDArray[np.int32]
    ranks: NDArray[np.int32]


class Pits:
    def __init__(
        self,
        *,
        pits: int,
        snakes: int,
        opponents: Sequence[str],
        observation: str,
        window: int,
        reward: Rewards,
        threads: int | None,
        record: bool,
        rules: Mapping[str, int | str],
    ) -> None:
        self._batch = Batch(
            pits=pits,
            learners=snakes,
            opponents=opponents,
            observation=observation,
            window=window,
            rewards=astuple(reward),
            threads=threads,
            record=bool(record),
            rules=dict(rules),
        )
        self.rows, *self._shape = self._batch.shape
        self._highest = 255 if observation == "planes" else len(WINDOW_CELLS) - 1
        self._is_reset = False
        self.arrays = Arrays(
            observations=np.zeros(self._batch.shape, np.uint8),
            masks=np.zeros((self.rows, len(TURNS)), np.int8),
            rewards=np.zeros(self.rows, np.float32),
            terminated=np.zeros(self.rows, np.bool_),
            truncated=np.zeros(self.rows, np.bool_),
            playing=np.zeros(self.rows, np.bool_),
            ate=np.zeros(self.rows, np.bool_),
            died=np.zeros(self.rows, np.bool_),
            scores=np.zeros(self.rows, np.int32),
            ranks=np.zeros(self.rows, np.int32),
        )
        arrays = self.arrays
        self.infos: dict[str, NDArray[Any]] = {
            "action_mask": arrays.masks,
            "playing": arrays.playing,
            "ate": arrays.ate,
            "died": arrays.died,
            "score": arrays.scores,
            "rank": arrays.ranks,
        }

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, self._highest, self._shape, np.uint8)

    def batched_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, self._highest, (self.rows, *self._shape), np.uint8)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(TURNS))

    def reset(self, rng: np.random.Generator) -> None:
        self._batch.reset(int(rng.integers(2**64, dtype=np.uint64)), self.arrays)
        self._is_reset = True

    def step(self, actions: ArrayLike) -> None:
        self._check_is_reset()
        try:
            array = np.asarray(actions)
        except ValueError as error:
            raise ValueError(f"actions must be an array: {error}") from None
        if array.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {array.dtype}")
        if array.shape != (self.rows,):
            raise ValueError(
                f"actions must have the shape ({self.rows},), not {array.shape}"
            )
        self._batch.step(np.ascontiguousarray(array, np.int64), self.arrays)

    def pit(self, row: int) -> Pit:
        self._check_is_reset()
        return self._batch.pit(row)

    def replay(self, row: int) -> Replay:
        return self._batch.replay(row)

    def _check_is_reset(self) -> None:
        if not self._is_reset:
            raise RuntimeError("no game has begun: call reset() first")


def checked_seed(seed: object) -> int | None:
    if seed is None:
        return None
    if not isinstance(seed, Integral):
        raise TypeError(f"seed must be a whole number, not {seed!r}")
    if int(seed) < 0:
        raise ValueError(f"seed must not be negative, as {seed} is")
    return int(seed)
