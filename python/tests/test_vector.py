"""The vector environment."""

import os
import subprocess
import sys
import threading
from typing import Any

import gymnasium
import numpy as np
import pytest

import snakefest

SMALL: dict[str, Any] = {"width": 9, "height": 9, "max_ticks": 12}


@pytest.mark.parametrize("observation", ["window", "race_window", "planes"])
def test_every_row_follows_its_own_pit_through_resets(observation: str) -> None:
    env = snakefest.vector_env(
        7, snakes=2, opponents=["greedy"], observation=observation, threads=3, **SMALL
    )
    first, info = env.reset(seed=0)
    env.action_space.seed(0)
    endings = set()
    for _ in range(80):
        before = [env.pit(row) for row in range(14)]
        was_playing = info["playing"].copy()
        actions = env.action_space.sample()
        observations, rewards, terminated, truncated, info = env.step(actions)
        assert observations is first and observations in env.observation_space
        for row, old in enumerate(before):
            pit = env.pit(row)
            assert (observations[row] == getattr(pit, observation)()).all()
            assert (info["action_mask"][row] == pit.action_mask()).all()
            assert info["score"][row] == pit.me.score
            is_restarted = not was_playing.reshape(7, 2)[row // 2].any()
            assert pit.tick == (0 if is_restarted else old.tick + 1)
            ended = terminated[row] or truncated[row]
            if not was_playing[row]:
                assert (rewards[row], ended) == (0, False)
                assert info["playing"][row] == is_restarted
                continue
            ate, died = pit.me.score - old.me.score, not pit.me.alive
            assert (info["ate"][row], info["died"][row]) == (ate, died)
            assert rewards[row] == ate - died
            assert ended == (died or pit.is_over) != info["playing"][row]
            assert info["rank"][row] == (pit.rank(pit.me.id) if ended else 0)
            old.step([snakefest.TURNS[actions[row]]] * 3)
            assert old.me.heading == pit.me.heading
            endings.add((bool(terminated[row]), bool(truncated[row])))
    assert endings == {(False, False), (True, False), (False, True)}


def test_a_seed_gives_the_same_games_on_any_number_of_threads() -> None:
    def play(seed: int, threads: int) -> bytes:
        opponents = ["random", "pathfinder"]
        env = snakefest.vector_env(33, opponents=opponents, threads=threads, **SMALL)
        env.reset(seed=seed)
        env.action_space.seed(0)
        steps = (env.step(env.action_space.sample()) for _ in range(40))
        return b"".join(step[0].tobytes() + step[1].tobytes() for step in steps)

    assert play(1, threads=1) == play(1, threads=4) != play(2, threads=1)


def test_pits_play_different_games() -> None:
    env = snakefest.vector_env(20)
    env.reset(seed=0)
    assert len({tuple(env.pit(row).apples) for row in range(20)}) == 20


def test_gymnasiums_wrappers_count_its_episodes() -> None:
    made = gymnasium.make_vec("snakefest/Snakes-v0", 5, opponents=[], max_ticks=3)
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(made)
    env.reset(seed=0)
    for _ in range(11):
        env.step(np.zeros(5, np.uint8))
    assert list(env.length_queue) == [3] * 15


def test_a_finished_episode_is_a_replay() -> None:
    env = snakefest.vector_env(3, record=True, max_ticks=4)
    env.reset(seed=0)
    for _ in range(9):
        env.step([0, 0, 0])
    assert len(env.replay(2)) == 4 and env.replay(2).last == env.pit(2)
    with pytest.raises(RuntimeError, match="record=True"):
        snakefest.vector_env(3).replay(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_process_steps_on_threads_of_its_own() -> None:
    script = """
import os, snakefest
env = snakefest.vector_env(8, threads=2)
env.reset(seed=0)
if os.fork() == 0:
    env.step([0] * 8)
    os._exit(env.pit(7).tick)
assert os.waitstatus_to_exitcode(os.wait()[1]) == 1
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("actions", "error", "text"),
    [
        ([0, 0, 3], ValueError, r"actions\[2\] .* not 3"),
        ([0, -(2**63), 0], ValueError, r"actions\[1\]"),
        ([0, 0], ValueError, r"actions .*\(3,\)"),
        ([0, [0], 0], ValueError, "actions"),
        ([0.5, 0, 0], TypeError, "actions"),
    ],
)
def test_bad_actions_are_named_and_move_no_snake(
    actions: Any, error: type[Exception], text: str
) -> None:
    env = snakefest.vector_env(3)
    env.reset(seed=0)
    with pytest.raises(error, match=text):
        env.step(actions)
    assert env.pit(0).tick == 0


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ({"pits": 0}, "pits"),
        ({"pits": 1, "threads": 0}, "threads"),
        ({"pits": 10**6, "width": 256, "height": 256}, "fewer pits"),
        ({"pits": 4096, "opponents": ["champion"] * 3}, "fewer pits"),
    ],
)
def test_a_size_that_cannot_work_is_refused(settings: Any, text: str) -> None:
    with pytest.raises(ValueError, match=text):
        snakefest.vector_env(**settings)


def test_an_array_that_was_changed_is_an_error() -> None:
    env = snakefest.vector_env(3)
    observations, _ = env.reset(seed=0)
    observations.flags.writeable = False
    with pytest.raises(ValueError, match="cannot write"):
        env.step([0, 0, 0])
    observations.flags.writeable = True
    observations.resize(1, refcheck=False)
    with pytest.raises(ValueError, match="resized"):
        env.step([0, 0, 0])


def test_another_python_thread_runs_during_a_step() -> None:
    env = snakefest.vector_env(8, opponents=["pathfinder"], threads=1)
    env.reset(seed=0)
    actions = np.zeros(8, dtype=np.int64)
    gate, has_run = threading.Event(), threading.Event()

    def other() -> None:
        gate.wait()
        has_run.set()

    interval = sys.getswitchinterval()
    # Python then never takes the GIL from this thread, so only a step can let the other one run.
    sys.setswitchinterval(3600)
    try:
        threading.Thread(target=other).start()
        gate.set()
        for _ in range(100_000):
            env.step(actions)
            if has_run.is_set():
                break
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(interval)
