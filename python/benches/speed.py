"""Times the installed package. docs/performance.md has the results."""

import argparse
import statistics
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

import snakefest

# For each mask of turns, read as a binary number, six equally likely picks among those turns.
PICKS = np.array(
    [
        np.resize([turn for turn in range(3) if mask >> turn & 1] or [0], 6)
        for mask in range(8)
    ]
)
DUELS = {"snakes": 2, "preset": "battlesnake", "observation": "planes"}
WORKLOADS: dict[str, dict[str, Any]] = {
    "Window, 4 learners, any turn": {"snakes": 4},
    "Window, 4 learners, safe turns": {"snakes": 4, "safe": True},
    "Window, a learner alone, any turn": {"opponents": []},
    "Window, against greedy, safe turns": {"safe": True},
    "Planes, Battlesnake duels, safe turns": DUELS | {"safe": True},
}


def vector(
    pits: int, threads: int, safe: bool = False, **settings: Any
) -> Callable[[int], float]:
    """Returns a function that takes so many random steps, and gives the agent steps a second.

    Only `step` is timed, with its resets. Only a learner that moves counts as an agent step.
    """
    env = snakefest.vector_env(pits, threads=threads, **settings)
    _, info = env.reset(seed=0)
    rng = np.random.default_rng(0)

    def measure(steps: int) -> float:
        seconds = agent_steps = 0.0
        for dice in rng.integers(6, size=(steps, env.num_envs), dtype=np.uint8):
            mask = info["action_mask"].view(np.uint8)
            allowed = mask[:, 0] + 2 * mask[:, 1] + 4 * mask[:, 2] if safe else 7
            actions = PICKS.take(6 * allowed + dice)
            agent_steps += np.count_nonzero(info["playing"])
            began = time.perf_counter()
            env.step(actions)
            seconds += time.perf_counter() - began
        return float(agent_steps / seconds)

    # The games must first drift apart in age.
    measure(300)
    return measure


def copy_and_step(snakes: int, **rules: Any) -> float:
    """Nanoseconds, in a position that pathfinders have reached."""
    game = snakefest.Game(snakes, **rules)
    while True:
        pit = game.pit
        turns = [snakefest.house_turn("pathfinder", pit, it.id) for it in pit.snakes]
        if pit.tick == 10:
            break
        game.step(turns)
    assert all(snake.alive for snake in pit.snakes)
    names = {"pit": pit, "turns": turns}
    calls = 200_000
    return (
        timeit.timeit("pit.copy().step(turns)", globals=names, number=calls)
        / calls
        * 1e9
    )


def summary(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pits", type=int, default=4096)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--steps", type=int, default=500)
    flags = parser.parse_args()
    for name, settings in WORKLOADS.items():
        one, two = (vector(flags.pits, threads, **settings) for threads in (1, 2))
        runs = [(one(flags.steps), two(flags.steps)) for _ in range(flags.runs)]
        print(
            f"{name}: {summary([it / 1e6 for it, _ in runs])} million agent steps a second"
        )
        print(
            f"  on two threads: {summary([it / alone for alone, it in runs])} times as many"
        )
    for preset in ("snakes", "battlesnake"):
        times = [copy_and_step(4, preset=preset) for _ in range(flags.runs)]
        print(f"copy() and step(), 4 snakes, preset {preset}: {summary(times)} ns")


if __name__ == "__main__":
    main()
