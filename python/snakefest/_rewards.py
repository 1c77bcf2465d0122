"""What a learner is paid for."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

from ._native import Pit

# The environments' rewards are 32-bit numbers.
_LARGEST = 1e30


@dataclass(frozen=True, kw_only=True)
class Rewards:
    """What each event is worth. A step's reward is the sum of those that happened in it."""

    apple: float = 1.0
    death: float = -1.0
    tick: float = 0.0
    """Every step that the snake takes."""
    win: float = 0.0
    """A game of several snakes ends, and this one has first place to itself."""
    loss: float = 0.0
    """The snake's episode ends while another snake is ranked above it."""

    def __post_init__(self) -> None:
        for event, value in vars(self).items():
            if not isinstance(value, Real):
                raise TypeError(f"{event} must be a number, not {value!r}")
            if not abs(float(value)) < _LARGEST:
                raise ValueError(f"{event} must be a finite number, not {value!r}")


DEFAULT_REWARDS = Rewards()

RewardFunction = Callable[[Pit, Pit], float]
"""Takes the positions before and after a step. In both, `me` is the snake to be paid."""
