"""The examples, run as the guide says."""

import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

import snakefest
from snakefest import Game, Replay

needs_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


def own_results(server: Any) -> list[snakefest.Placing]:
    replays = map(Replay.load, (server.folder / "games").glob("*.replay"))
    return [it for one in replays for it in one.outcome.results if it.name == "mine"]


@needs_sandbox
def test_a_short_training_run_gives_a_hand_in_that_eats(
    server: Any, examples: Path
) -> None:
    train = [sys.executable, str(examples / "train.py"), "policy", "--steps", "600000"]
    subprocess.run(train, cwd=server.folder, check=True)
    # A module of this name beside the bot makes any import of the package fail.
    (server.folder / "policy/snakefest.py").write_text("raise ImportError")
    server.match("src:policy", "--games", 6, "--max-ticks", 200)
    results = own_results(server)
    assert [it.fault for it in results] == [None] * 6
    # With no training it eats about one apple in all.
    assert sum(it.score for it in results) >= 12


def test_the_exported_bot_makes_the_window_that_it_was_trained_on(
    examples: Path,
) -> None:
    window_of = runpy.run_path(str(examples / "policy.py"))["window_of"]
    for seed, preset in enumerate(["snakes", "battlesnake"]):
        game = Game(4, seed, preset=preset, max_ticks=150)
        while not game.is_over:
            pit = game.pit
            for seen in (pit.seen_by(it.id) for it in pit.snakes if it.alive):
                assert (window_of(seen) == seen.race_window()).all(), seen
            game.step([snakefest.house_turn("greedy", pit, it.id) for it in pit.snakes])


@needs_sandbox
def test_the_look_ahead_bot_beats_greedy(server: Any, examples: Path) -> None:
    server.match(
        f"src:{examples / 'lookahead.py'}", "--games", 6, "--preset", "battlesnake"
    )
    results = own_results(server)
    assert [it.fault for it in results] == [None] * 6
    assert sum(it.rank == 1 for it in results) >= 5
