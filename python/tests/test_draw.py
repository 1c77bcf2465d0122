"""What a bot draws with `pit.draw`."""

import json
import sys
from typing import Any

import pytest

import snakefest
from snakefest import Game, Pit

BOT = """
import numpy, snakefest

def choose(pit):
    pit.draw.mark((1, 2), "red")
    pit.copy().draw.mark({(3, 4)}, "no such color")
    pit.draw.path(((x, 0) for x in range(3)), "blue")
    pit.draw.path(None)
    pit.draw.heat([
        {(0, 0): 2, (2, 1): 11.0, (1, 1): float("nan"), (-1, 0): 99},
        numpy.array([[2, numpy.inf], [numpy.nan, 11]]),
        lambda cell: {(1, 0): 2, (0, 1): 11}.get(cell),
    ][pit.tick])
    pit.draw.note((pit.tick, pit.draw.enabled))
    print("printed on", pit.tick)
    return "left"

snakefest.run(choose)
"""


def test_a_match_keeps_what_a_bot_draws_and_prints(server: Any) -> None:
    (server.folder / "bot.py").write_text(BOT)
    server.match(f"cmd:'{sys.executable}' bot.py", "--games", 1, "--max-ticks", 3)
    mine = json.loads((server.folder / "games/1.drawings").read_text())["snakes"][0]
    assert mine["ticks"] == [
        {
            "tick": tick,
            "marks": [{"cells": [[1, 2]], "color": "red"}, {"cells": [[3, 4]]}],
            "paths": [{"cells": [[0, 0], [1, 0], [2, 0]], "color": "blue"}],
            "heat": {"rows": rows, "min": 2, "max": 11},
            "notes": [f"({tick}, True)"],
            "printed": [f"printed on {tick}"],
        }
        for tick, rows in enumerate([["0", "..9"], ["0", ".9"], [".0", "9"]])
    ]


def test_a_guest_is_told_where_to_see_its_drawings(
    address: str, capsys: pytest.CaptureFixture[str]
) -> None:
    def choose(pit: Pit) -> str:
        pit.draw.note("hello")
        return "left"

    snakefest.run(choose, args=[address, "--games", "1"])
    assert "/games/1#" in capsys.readouterr().err


def test_a_mistake_is_an_error_even_where_nothing_is_kept() -> None:
    draw: Any = Game().pit.draw
    assert not draw.enabled
    draw.mark((1, 2))
    mistakes: list[tuple[str, Any, list[object]]] = [
        ("cells", draw.mark, [7]),
        ("cells", draw.path, [[(1, 2), "x"]]),
        ("color", draw.mark, [(1, 2), 5]),
        ("values", draw.heat, [[1, 2]]),
        ("values", draw.heat, [{(0, 0): "hot"}]),
    ]
    for name, call, args in mistakes:
        with pytest.raises(TypeError, match=name):
            call(*args)
