"""The PettingZoo environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from .._native import Pit, Replay
from .._rewards import DEFAULT_REWARDS, RewardFunction, Rewards
from ._one_pit import RENDER_MODES, OnePit, checked_action
from ._pits import Observation, checked_seed

Infos = dict[str, dict[str, Any]]


class SnakesParallelEnv(ParallelEnv[str, Observation, Any], EzPickle):
    """Several learners in one pit, called snake_1, snake_2 and so on. `opponents` join them.

    The other arguments are those of `SnakesEnv`.
    """

    metadata = {  # noqa: RUF012
        "name": "snakes_v0",
        "render_modes": RENDER_MODES,
        "render_fps": 10,
        "is_parallelizable": True,
    }

    def __init__(
        self,
        snakes: int = 4,
        *,
        opponents: Sequence[str] = (),
        observation: str = "window",
        window: int = 11,
        reward: Rewards | RewardFunction = DEFAULT_REWARDS,
        render_mode: str | None = None,
        **rules: int | str,
    ) -> None:
        pit = OnePit(snakes, opponents, observation, window, reward, render_mode, rules)
        self._pit = pit
        self._rows = {f"snake_{row + 1}": row for row in range(pit.rows)}
        self._rng = np.random.default_rng()
        self.render_mode = render_mode
        self.possible_agents = list(self._rows)
        self.agents = []
        self.observation_spaces = {it: pit.observation_space() for it in self._rows}
        self.action_spaces = {it: pit.action_space() for it in self._rows}
        EzPickle.__init__(
            self,
            snakes,
            opponents=opponents,
            observation=observation,
            window=window,
            reward=reward,
            render_mode=render_mode,
            **rules,
        )

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(checked_seed(seed))
        self._pit.reset(self._rng)
        self.agents = list(self.possible_agents)
        first = {agent: self._pit.result(row) for agent, row in self._rows.items()}
        return (
            {agent: it.observation for agent, it in first.items()},
            {agent: it.info for agent, it in first.items()},
        )

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[
        dict[str, Observation],
        dict[str, float],
        dict[str, bool],
        dict[str, bool],
        Infos,
    ]:
        """The action of an agent that has finished is ignored."""
        if not isinstance(actions, Mapping):
            raise TypeError(f"actions must be a dict of agents, not {actions!r}")
        for agent in actions:
            self._row(agent)
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise ValueError(f"actions has none for {', '.join(missing)}")
        results = self._pit.play(
            {
                self._rows[agent]: checked_action(f"actions[{agent!r}]", actions[agent])
                for agent in self.agents
            }
        )
        steps = {agent: results[self._rows[agent]] for agent in self.agents}
        self.agents = [agent for agent, it in steps.items() if it.info["playing"]]
        return (
            {agent: it.observation for agent, it in steps.items()},
            {agent: it.reward for agent, it in steps.items()},
            {agent: it.terminated for agent, it in steps.items()},
            {agent: it.truncated for agent, it in steps.items()},
            {agent: it.info for agent, it in steps.items()},
        )

    def render(self) -> Any:
        return self._pit.render()

    def pit(self, agent: str = "snake_1") -> Pit:
        """A copy of the position, in which `me` is the agent's snake."""
        return self._pit.pit(self._row(agent))

    def replay(self) -> Replay:
        """The episode so far."""
        return self._pit.replay(0)

    def _row(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise ValueError(
                f"no agent is called {agent!r}: they are snake_1 to snake_{len(self._rows)}"
            )
        return self._rows[agent]
