"""Cells, as the one-file starter has them."""

Cell = tuple[int, int]

_STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def step(cell: Cell, direction: str) -> Cell:
    """The next cell in a compass direction. (0, 0) is the north-west corner."""
    try:
        east, south = _STEPS[direction]
    except (KeyError, TypeError):
        raise ValueError(
            f"direction must be north, east, south or west, not {direction!r}"
        ) from None
    try:
        x, y = cell
        return x + east, y + south
    except (TypeError, ValueError):
        raise TypeError(f"cell must be (x, y), not {cell!r}") from None


def distance(a: Cell, b: Cell) -> int:
    """The fewest moves between two cells on an empty board."""
    try:
        return abs(a[0] - b[0]) + abs(a[1] - b[1])
    except (TypeError, LookupError):
        raise TypeError(f"a and b must each be (x, y), not {a!r} and {b!r}") from None
