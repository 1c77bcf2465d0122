"""Trains a policy against `greedy` with PPO, in plain numpy, and exports it as a hand-in.

    python train.py my-policy
    snake-server match --bot mine=src:my-policy --bot greedy --games 400

The hand-in needs only numpy. It is the one-file starter, policy.py and the weights.
"""

import argparse
import shutil
import subprocess
import sysconfig
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from policy import INPUTS, Floats, forward, inputs_of

import snakefest

PITS = 512
STEPS = 32  # in each pit, between two rounds of learning
MINIBATCH = 1024
HIDDEN = [64, 64]
LEARNING_RATE = 2e-3
DISCOUNT = 0.98
GAE_LAMBDA = 0.9
CLIP = 0.2
ENTROPY_BONUS = 0.006
REWARDS = snakefest.Rewards(apple=0.4, death=-1)

Batch = dict[str, NDArray[Any]]


def train(steps: int, seed: int) -> list[Floats]:
    """Returns each layer's weights and biases. The outputs are three logits and a value."""
    rng = np.random.default_rng(seed)
    sizes = [INPUTS, *HIDDEN, 4]
    weights: list[Floats] = []
    for fan_in, fan_out in pairwise(sizes):
        spread = 0.01 if fan_out == 4 else fan_in**-0.5
        weights += [rng.standard_normal((fan_in, fan_out), np.float32) * spread]
        weights += [np.zeros(fan_out, np.float32)]
    optimizer = Adam(weights)
    # Most of the time goes to numpy, so the other cores are left to it.
    env = snakefest.vector_env(
        PITS, opponents=["greedy"], observation="race_window", reward=REWARDS, threads=1
    )
    windows, info = env.reset(seed=seed)
    rounds = max(1, steps // (PITS * STEPS))
    began = time.monotonic()
    scores: list[int] = []
    for number in range(1, rounds + 1):
        rows: list[Batch] = []
        for _ in range(STEPS):
            # The environment overwrites its arrays, so whatever is kept is copied.
            row = {"inputs": inputs_of(windows), "playing": info["playing"].copy()}
            row["mask"] = info["action_mask"].copy()
            chances, row["value"] = decide(
                forward(weights, row["inputs"])[-1], row["mask"]
            )
            row["action"] = (chances.cumsum(1)[:, :2] < rng.random((PITS, 1))).sum(1)
            row["chance"] = chances[np.arange(PITS), row["action"]]
            windows, reward, terminated, truncated, info = env.step(row["action"])
            # Only a death ends the future: had a won game gone on, the snake would have eaten on.
            rows.append(row | {"reward": reward.copy(), "lives": ~info["died"]})
            scores += info["score"][terminated | truncated].tolist()
        batch = with_advantages(rows, forward(weights, inputs_of(windows))[-1][:, 3])
        order = rng.permutation(np.flatnonzero(batch["playing"]))
        for chosen in np.array_split(order, PITS * STEPS // MINIBATCH):
            minibatch = {key: array[chosen] for key, array in batch.items()}
            rate = LEARNING_RATE * (1 - (number - 1) / rounds)
            optimizer.step(gradients(weights, minibatch), rate)
        if scores and (number % 100 == 0 or number == rounds):
            done = f"{time.monotonic() - began:4.0f} s, {number * PITS * STEPS:,} steps"
            print(f"{done}: {np.mean(scores):.1f} apples an episode", flush=True)
            scores.clear()
    return weights


def decide(outputs: Floats, mask: NDArray[np.int8]) -> tuple[Floats, Floats]:
    """The chance of each turn, which is next to none if it is unsafe, and the position's value."""
    logits = np.where(mask, outputs[:, :3], np.float32(-50))
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True), outputs[:, 3]


def with_advantages(rows: list[Batch], next_value: Floats) -> Batch:
    """Joins the steps, with a generalised advantage estimate for each."""
    advantage = np.zeros_like(next_value)
    for row in reversed(rows):
        future = (
            row["lives"] * np.float32(DISCOUNT) * (next_value + GAE_LAMBDA * advantage)
        )
        # The step after an episode's last only starts a new game, and teaches nothing.
        advantage = row["advantage"] = (row["reward"] + future - row["value"]) * row[
            "playing"
        ]
        next_value = row["value"]
    return {key: np.concatenate([row[key] for row in rows]) for key in rows[0]}


def gradients(weights: list[Floats], batch: Batch) -> list[Floats]:
    """Of PPO's loss: the clipped objective, an entropy bonus and the value's squared error."""
    *layers, outputs = forward(weights, batch["inputs"])
    chances, value = decide(outputs, batch["mask"])
    taken = np.eye(3, dtype=np.float32)[batch["action"]]
    advantage = batch["advantage"] - batch["advantage"].mean()
    advantage /= advantage.std() + 1e-8
    ratio = (chances * taken).sum(1) / batch["chance"]
    unclipped = np.where(advantage > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
    of_logits = (advantage * ratio * unclipped)[:, None] * (chances - taken)
    logs = np.log(chances + 1e-12)
    of_logits += (
        ENTROPY_BONUS * chances * (logs - (chances * logs).sum(1, keepdims=True))
    )
    of_value = value - (batch["value"] + batch["advantage"])
    error = np.column_stack([of_logits, of_value]) / len(value)
    result: list[Floats] = []
    for depth in reversed(range(len(layers))):
        result = [layers[depth].T @ error, error.sum(0), *result]
        if depth > 0:
            error = (error @ weights[2 * depth].T) * (layers[depth] > 0)
    return result


class Adam:
    def __init__(self, weights: list[Floats]) -> None:
        self.state = [(it, np.zeros_like(it), np.zeros_like(it)) for it in weights]
        self.steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for (weights, mean, square), gradient in zip(self.state, gradients):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder for the hand-in")
    parser.add_argument("--steps", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    if flags.folder.exists():
        parser.error(f"{flags.folder} exists already")
    server = shutil.which("snake-server", path=sysconfig.get_path("scripts"))
    new = [server or "snake-server", "new", "python", flags.folder]
    subprocess.run(new, check=True, stdout=subprocess.DEVNULL)
    (flags.folder / "bot.py").rename(flags.folder / "starter.py")
    shutil.copy(Path(__file__).with_name("policy.py"), flags.folder / "bot.py")
    np.savez(flags.folder / "weights.npz", *train(flags.steps, flags.seed))
    print(
        f"Try: snake-server match --bot mine=src:{flags.folder} --bot greedy --games 400"
    )


if __name__ == "__main__":
    main()
