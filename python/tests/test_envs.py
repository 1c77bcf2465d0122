"""The Gymnasium and PettingZoo environments."""

from collections.abc import Callable
from typing import Any

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec

import snakefest
from snakefest import Pit, Rewards

SETTINGS: list[dict[str, Any]] = [
    {},
    {"observation": "planes", "preset": "battlesnake"},
    {"opponents": ["pathfinder", "random"], "window": 17, "max_ticks": 5},
]


def make(**settings: Any) -> Any:
    return gymnasium.make("snakefest/Snakes-v0", **settings).unwrapped


def play(env: Any, bot: str, seed: int = 0) -> list[Any]:
    """Plays an episode as a house bot would, and returns its steps."""
    env.reset(seed=seed)
    steps: list[Any] = []
    while not steps or not (steps[-1][2] or steps[-1][3]):
        heading = snakefest.DIRECTIONS.index(env.pit.me.heading)
        wanted = snakefest.DIRECTIONS.index(snakefest.house_turn(bot, env.pit))
        steps.append(env.step({0: 0, 3: 1, 1: 2}[(wanted - heading) % 4]))
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", SETTINGS)
def test_gymnasiums_checker_passes(settings: dict[str, Any]) -> None:
    check_env(make(**settings))


@pytest.mark.parametrize("settings", SETTINGS)
def test_pettingzoos_tests_pass(settings: dict[str, Any]) -> None:
    def parallel() -> Any:
        return snakefest.parallel_env(snakes=4, **settings)

    parallel_api_test(parallel())
    parallel_seed_test(parallel)
    api_test(parallel_to_aec(parallel()))
    seed_test(lambda: parallel_to_aec(parallel()))


def test_running_out_of_ticks_is_a_truncation() -> None:
    steps = play(make(opponents=["pathfinder"], max_ticks=8), "pathfinder")
    assert [step[2:4] for step in steps] == [(False, False)] * 7 + [(False, True)]


def test_a_death_is_a_termination_even_on_the_last_tick() -> None:
    def go_straight(max_ticks: int) -> tuple[int, list[Any]]:
        env = make(opponents=[], apples=0, max_ticks=max_ticks)
        env.reset(seed=0)
        while True:
            _, *result, info = env.step(0)
            if not info["playing"]:
                with pytest.raises(RuntimeError, match="reset"):
                    env.step(0)
                return env.pit.tick, result

    ticks, result = go_straight(1000)
    assert result == [-1.0, True, False]
    assert go_straight(ticks) == (ticks, result)


def test_a_game_that_is_won_on_the_last_tick_is_a_termination() -> None:
    settings = {"opponents": ["random"], "preset": "battlesnake"}
    won = play(make(**settings), "pathfinder")
    again = play(make(**settings, max_ticks=len(won)), "pathfinder")
    assert won[-1][2:4] == again[-1][2:4] == (True, False)
    assert (again[-1][4]["rank"], again[-1][4]["died"]) == (1, False)


def test_the_default_reward_is_apples_less_deaths() -> None:
    env = make(opponents=[], width=8, height=8)
    total = sum(step[1] for step in play(env, "greedy"))
    assert not env.pit.me.alive and total == env.pit.me.score - 1 > 0


def test_each_event_is_paid_its_weight() -> None:
    reward = Rewards(apple=0, death=0, tick=1, win=10_000, loss=-10_000)
    for own, rival, bonus in ("pathfinder", "random", 1), ("random", "pathfinder", -1):
        steps = play(make(opponents=[rival], preset="battlesnake", reward=reward), own)
        assert sum(step[1] for step in steps) == len(steps) + 10_000 * bonus


def test_a_function_replaces_the_reward() -> None:
    def reward(before: Pit, after: Pit) -> float:
        return 100 * after.me.id + 10 * before.tick + after.tick

    env = snakefest.parallel_env(2, reward=reward)
    env.reset(seed=0)
    for expected in 1, 12:
        rewards = env.step({"snake_1": 0, "snake_2": 0})[1]
        assert rewards == {"snake_1": 100 + expected, "snake_2": 200 + expected}


def test_a_learner_gets_every_seat() -> None:
    env = make(opponents=["greedy", "random"])
    seats = set()
    for seed in range(30):
        env.reset(seed=seed)
        env.step(0)
        seats.add(env.pit.me.id)
        assert env.replay().outcome.results[env.pit.me.id - 1].name == "learner"
    assert seats == {1, 2, 3}


def test_an_episode_is_a_replay_that_the_server_verifies(server: Any) -> None:
    env = make(opponents=["pathfinder"] * 2, width=12, height=12)
    steps = play(env, "greedy")
    replay = env.replay()
    assert len(replay) == len(steps) and replay.last.snakes == env.pit.snakes
    replay.save(server.folder / "episode.replay")
    assert "learner" in server.run("replay", "episode.replay")
    server.run("replay", "episode.replay", "--verify")


def test_an_environment_is_drawn_as_text_or_pixels() -> None:
    text, pixels = (make(render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=0)
    pixels.reset(seed=0)
    assert text.render() == str(text.pit)
    x, y = pixels.pit.apples[0]
    assert pixels.render()[12 * y, 12 * x].tolist() == [255, 77, 94]


def begun(env: Any) -> Any:
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: make(opponents="greedy"), TypeError, "opponents"),
        (lambda: make(opponents=["best"]), ValueError, "opponents.*best"),
        (lambda: make(opponents=["random"] * 64), ValueError, "1 to 64 snakes"),
        (lambda: make(observation="pixels"), ValueError, "observation"),
        (lambda: make(window=10), ValueError, "window"),
        (lambda: make(widht=10), ValueError, "widht"),
        (lambda: make(reward=3), TypeError, "reward"),
        (lambda: Rewards(apple=float("nan")), ValueError, "apple"),
        (lambda: make().step(0), RuntimeError, "reset"),
        (lambda: make().reset(seed=-1), ValueError, "seed"),
        (lambda: begun(make()).replay(), RuntimeError, "no tick"),
        (lambda: begun(make()).step(3), ValueError, "action"),
        (lambda: begun(make()).step(0.5), TypeError, "action"),
        (lambda: begun(make(reward=lambda *_: None)).step(0), TypeError, "reward"),
        (lambda: snakefest.parallel_env(0), ValueError, "snakes"),
        (lambda: begun(snakefest.parallel_env()).step({}), ValueError, "snake_1"),
        (lambda: begun(snakefest.parallel_env()).step({"x": 0}), ValueError, "'x'"),
    ],
)
def test_a_mistake_is_named(
    call: Callable[[], object], error: type[Exception], text: str
) -> None:
    with pytest.raises(error, match=text):
        call()
