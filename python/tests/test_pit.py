"""The engine and the house bots."""

import copy
import pickle
import random
from collections.abc import Callable
from typing import Any

import pytest

import snakefest
from snakefest import Game, Pit

DUEL = """
    . . . . . . .
    > > A * . . .
    . . . . . v .
    . . . . . v .
    . . . . . B .
"""

# B shuts in the two cells of the north-west corner, and its tail stays put.
CORNER = """
    . . v . *
    B < < . .
    . . . . .
    . . . . .
    > > A . .
    B: growth 1
"""


def test_a_drawn_pit_has_the_starters_fields() -> None:
    pit = Pit.from_text(DUEL, me=2, health=50)
    assert (pit.width, pit.height, pit.tick, pit.due_in_ms) == (7, 5, 0, None)
    assert pit.apples == [(3, 1)]
    me = pit.me
    assert (me.id, me.body, me.heading) == (2, [(5, 4), (5, 3), (5, 2)], "south")
    assert (me.growth, me.health, me.score, me.length) == (0, 50, 0, 3)
    assert pit.snakes[1] == me
    assert pit.blocked == {(2, 1), (1, 1), (5, 4), (5, 3)}
    assert Pit.from_text(str(pit), **pit.rules) == pit


def test_stepping_a_copy_applies_the_rules_and_leaves_the_original() -> None:
    pit = Pit.from_text(DUEL)
    after = pit.copy()
    after.step(["east", "straight"])
    assert pit == Pit.from_text(DUEL) != after
    ate, died = after.snakes
    assert (ate.score, ate.growth, ate.head, after.apples) == (1, 3, (3, 1), [])
    assert died.death and (died.body, died.death.cause) == ([], "wall")
    assert after.is_over and [after.rank(1), after.rank(2)] == [1, 2]
    # A word that was put together is not the same object as a literal.
    after.step(("".join(reversed("thgir")), None))
    assert after.me.head == (3, 2)


def test_a_tail_that_moves_is_safe_and_a_wall_is_not() -> None:
    pit = Pit.from_text(CORNER)
    cells = [(0, 4), (2, 0), (1, 4), (-1, 0), (5, 0), (4, 0)]
    assert [pit.is_safe(it) for it in cells] == [True, False, False, False, False, True]
    assert pit.safe_directions() == ["north", "east"]
    assert pit.safe_directions(2) == ["north", "south"]


def test_searches_go_round_bodies() -> None:
    pit = Pit.from_text(CORNER)
    assert pit.flood_fill((0, 0)) == {(0, 0): 0, (1, 0): 1}
    assert [pit.room((0, 0)), pit.room((1, 1)), pit.room((9, 9))] == [2, 0, 0]
    assert [pit.room((2, 2)), pit.room((2, 2), enough=5)] == [17, 5]
    assert pit.flood_fill((2, 4))[4, 0] == 6
    path = pit.shortest_path((2, 4), pit.apples)
    assert path and len(path) == 6 and path[-1] == (4, 0)
    for before, cell in zip([(2, 4), *path], path):
        assert pit.is_safe(cell) and snakefest.distance(before, cell) == 1
    assert pit.shortest_path((2, 4), [(4, 0), (3, 4)]) == [(3, 4)]
    assert pit.shortest_path((2, 2), (2, 2)) == []
    assert pit.shortest_path((2, 4), (0, 0)) is None
    assert pit.shortest_path((2, 4), []) is None


def test_a_pit_survives_copying_and_pickling() -> None:
    pit = Pit.from_text(DUEL, me=2, preset="battlesnake")
    pit.step(["east", "south"])
    for other in copy.copy(pit), copy.deepcopy(pit), pickle.loads(pickle.dumps(pit)):
        assert other is not pit and other == pit and other.me == pit.me


def test_a_house_bot_answers_for_the_snake_that_is_asked_about() -> None:
    pit = Pit.from_text(DUEL)
    assert snakefest.house_turn("greedy", pit) == "east"
    assert snakefest.house_turn("greedy", pit, 2) == "west"
    assert snakefest.house_turn("greedy", pit.seen_by(2)) == "west"


@pytest.mark.parametrize("bot", snakefest.HOUSE_BOTS)
@pytest.mark.parametrize("preset", ["snakes", "battlesnake"])
@pytest.mark.parametrize(
    "note",
    ["", "A: growth 100000000, score 4294967295, health 0", "B: heading north"],
)
def test_a_house_bot_answers_in_any_position(bot: str, preset: str, note: str) -> None:
    rng = random.Random(0)
    for _ in range(3):
        pit = Pit.from_text(DUEL + note, preset=preset, max_ticks=4)
        # This goes on past deaths, and past the end of the game.
        for _ in range(7):
            for snake in 1, 2:
                assert snakefest.house_turn(bot, pit, snake) in snakefest.DIRECTIONS
            pit.step([rng.choice(pit.safe_directions(it) or ["left"]) for it in (1, 2)])


def test_a_games_seed_decides_where_apples_fall() -> None:
    def play(seed: int) -> Pit:
        game = Game(1, seed, max_ticks=100)
        while not game.is_over:
            game.step([snakefest.house_turn("greedy", game.pit)])
        with pytest.raises(RuntimeError, match="over"):
            game.step(["left"])
        return game.pit

    assert play(1) == play(1) != play(2)
    assert play(1).me.score > 1 and len(play(1).apples) == 3


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda pit: pit.step(["east"]), ValueError, "turns must .* 2 snakes"),
        (lambda pit: pit.step("east"), TypeError, "turns"),
        (lambda pit: pit.step(iter(lambda: "east", "")), ValueError, "turns"),
        (lambda pit: pit.step(["east", "up"]), ValueError, r"turns\[1\] .*'up'"),
        (lambda pit: pit.step([None, "east"]), TypeError, r"turns\[0\]"),
        (lambda pit: pit.step(["\ud800", "east"]), ValueError, r"turns\[0\]"),
        (lambda pit: pit.is_safe((1, 2, 3)), TypeError, "cell"),
        (lambda pit: pit.is_safe((2**70, 0)), ValueError, "cell"),
        (lambda pit: pit.room((0, 0), -1), ValueError, "enough"),
        (lambda pit: pit.flood_fill(None), TypeError, "start"),
        (lambda pit: pit.shortest_path((0, 0), 7), TypeError, "goal"),
        (lambda pit: pit.rank(0), ValueError, "snake .* 1 to 2"),
        (lambda pit: pit.seen_by(3), ValueError, "snake"),
        (lambda pit: pit.window(4), ValueError, "size"),
        (lambda pit: snakefest.house_turn("best", pit), ValueError, "bot.*greedy"),
        (lambda pit: snakefest.house_turn("greedy", pit.me), TypeError, "pit"),
        (lambda pit: snakefest.step((0, 0), "left"), ValueError, "direction"),
        (lambda pit: Pit.from_text(""), ValueError, "text"),
        (lambda pit: Pit.from_text(DUEL + "? ?"), ValueError, "text, line 7"),
        (lambda pit: Pit.from_text(DUEL + "A: growth 100000001"), ValueError, "growth"),
        (lambda pit: Pit.from_text(DUEL, me=3), ValueError, "me must"),
        (lambda pit: Pit.from_text(DUEL, grwth=1), ValueError, "grwth"),
        (lambda pit: Game(0), ValueError, "snakes"),
        (lambda pit: Game(seed=-1), ValueError, "seed"),
        (lambda pit: Game(width="wide"), ValueError, "width"),
        (lambda pit: Game(9, width=5, height=5), ValueError, "too many"),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(
    call: Callable[[Any], object], error: type[Exception], text: str
) -> None:
    pit = Pit.from_text(DUEL)
    with pytest.raises(error, match=text):
        call(pit)
    assert pit == Pit.from_text(DUEL)


def test_the_turns_may_come_from_a_generator_that_reads_the_pit() -> None:
    pit, game = Pit.from_text(DUEL), Game()
    pit.step(snakefest.house_turn("greedy", pit, snake.id) for snake in pit.snakes)
    game.step(snakefest.house_turn("greedy", game.pit, snake) for snake in (1, 2))
    assert (pit.tick, game.pit.tick) == (1, 1)
