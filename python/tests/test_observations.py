"""Windows, planes and masks."""

import numpy as np
import pytest

import snakefest
from snakefest import Game, Pit

BOARD = """
    . . . . . . . .
    . . . B < < . .
    > > A . . . . .
    . . . . . . . .
    . . . . . . . *
    A: growth 2, health 20
"""


def test_a_window_faces_up_and_points_to_the_nearest_apple() -> None:
    assert Pit.from_text(BOARD).window(7).tolist() == [
        [2, 0, 4, 0, 0, 6, 2],
        [2, 0, 4, 0, 0, 0, 2],
        [2, 0, 5, 0, 0, 0, 2],
        [2, 0, 0, 3, 0, 0, 2],
        [2, 0, 0, 3, 0, 0, 2],
        [2, 0, 0, 3, 0, 0, 2],
        [2, 2, 2, 2, 2, 2, 2],
    ]
    assert snakefest.WINDOW_CELLS[5:] == ("rival_head", "mark")


def test_a_race_window_marks_the_apple_that_no_rival_is_as_near_to() -> None:
    pit = Pit.from_text(BOARD)
    # B is nearer to the first of these, and A to the second.
    assert pit.place_apple((3, 0)) and pit.place_apple((0, 4))
    plain, race = pit.window(7), pit.race_window(7)
    assert np.argwhere(plain != race).tolist() == [[5, 5]]
    assert (plain[5, 5], race[5, 5], race[2, 1]) == (1, 6, 1)


def test_planes_show_the_whole_board() -> None:
    planes = Pit.from_text(BOARD, health=100).planes()
    *marks, health = planes
    found = {
        name: {(x, y): plane[y, x] for y, x in np.argwhere(plane).tolist()}
        for name, plane in zip(snakefest.PLANES, marks)
    }
    assert found == {
        "own_head": {(2, 2): 255},
        "own_body": {(2, 2): 132, (1, 2): 131, (0, 2): 130},
        "rival_heads": {(3, 1): 255},
        "rival_bodies": {(3, 1): 130, (4, 1): 129, (5, 1): 128},
        "apples": {(7, 4): 255},
        "ahead": {(3, 2): 255},
    }
    assert (health == 51).all() and planes.shape == (7, 5, 8)


@pytest.mark.parametrize("preset", ["snakes", "battlesnake"])
def test_the_mask_says_which_turns_a_lone_snake_survives(preset: str) -> None:
    game = Game(1, 3, preset=preset, width=7, height=7, max_ticks=200)
    unsafe = 0
    while not game.is_over:
        for turn, safe in zip(snakefest.TURNS, game.pit.action_mask()):
            after = game.pit
            after.step([turn])
            assert after.me.alive == safe, game.pit
            unsafe += not safe
        game.step([snakefest.house_turn("greedy", game.pit)])
    assert unsafe > 5


def test_every_size_of_window_shows_the_same_cells() -> None:
    game = Game(4, 0, width=13, height=9, apples=0, max_ticks=40)
    while not game.is_over:
        pit = game.pit
        for size in range(3, 21, 2):
            margin = slice((21 - size) // 2, (21 + size) // 2)
            assert (pit.window(size) == pit.window(21)[margin, margin]).all(), pit
        game.step([snakefest.house_turn("random", pit, it.id) for it in pit.snakes])
