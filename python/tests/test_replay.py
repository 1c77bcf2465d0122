"""Reading, writing and drawing replays."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

from snakefest import Game, Replay

SVG = "{http://www.w3.org/2000/svg}"


def test_the_turns_of_each_position_lead_to_the_next(server: Any) -> None:
    server.match("random", "--bot", "pathfinder", "--games", 1, "--width", 12)
    replay = Replay.load(server.folder / "games/1.replay")
    ticks = list(replay)
    assert len(ticks) == len(replay) == replay.outcome.ticks > 64
    assert ticks[-1] == replay[-1] and None in ticks[-1][1]
    following = [pit for pit, _ in ticks[1:]] + [replay.last]
    for (pit, turns), after in zip(ticks, following):
        assert [turn is not None for turn in turns] == [it.alive for it in pit.snakes]
        pit = pit.copy()
        pit.step(turns)
        assert (pit.tick, pit.snakes) == (after.tick, after.snakes)
    assert replay.outcome.winner and replay.outcome.winner.name == "pathfinder"
    with pytest.raises(IndexError, match="no tick"):
        replay[len(replay)]


def test_a_replay_of_the_first_release_opens() -> None:
    replay = Replay.load(Path(__file__).parents[2] / "shared/tests/it/version-1.replay")
    assert replay.last.is_over and len(replay.outcome.results) == 2


def test_a_game_that_is_not_over_is_saved_as_far_as_it_went() -> None:
    game = Game(2, seed=5)
    game.step(["left", "right"])
    replay = Replay.from_bytes(bytes(game.replay()))
    assert (
        replay.last.snakes == game.pit.snakes and replay.last.apples == game.pit.apples
    )
    assert (replay.rules["max_ticks"], replay.outcome.seed) == (1, 5)


def test_a_file_that_is_no_replay_is_named(tmp_path: Path) -> None:
    game = Game()
    game.step(["left", "left"])
    whole = bytes(game.replay())
    for length in range(len(whole)):
        (tmp_path / "cut.replay").write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"cut\.replay"):
            Replay.load(tmp_path / "cut.replay")
    with pytest.raises(FileNotFoundError, match=r"none\.replay"):
        Replay.load(tmp_path / "none.replay")
    with pytest.raises(FileNotFoundError, match="none"):
        game.replay().save(tmp_path / "none/game.replay")


def test_a_notebook_gets_images_in_which_names_stay_text(server: Any) -> None:
    server.match("random", "--bot", "<b>&amp;=random", "--games", 1, "--max-ticks", 9)
    replay = Replay.load(server.folder / "games/1.replay")
    animation = ElementTree.fromstring(replay._repr_svg_())
    names = [str(it.text).split(":")[0] for it in animation.iter(f"{SVG}text")]
    assert sorted(names) == ["<b>&amp;", "greedy", "mine"]
    moves = animation.find(f".//{SVG}animate[@attributeName='cx']")
    assert moves is not None
    columns = [str(pit.me.body[0][0]) for pit, _ in replay]
    assert moves.attrib["values"].split(";")[:9] == columns
    line = ElementTree.fromstring(replay.last._repr_svg_()).find(f".//{SVG}polyline")
    assert line is not None
    assert line.attrib["points"].split() == [f"{x},{y}" for x, y in replay.last.me.body]
