"""A bot that looks ahead with the real engine.

snake-server match --bot mine=src:lookahead.py --bot pathfinder
python lookahead.py 127.0.0.1
"""

import snakefest
from snakefest import Pit

DEPTH = 2
LOST = -1e6


def choose(pit: Pit) -> str:
    safe = pit.safe_directions()
    return max(safe, key=lambda it: worst_case(pit, it, DEPTH), default="straight")


def worst_case(pit: Pit, direction: str, depth: int) -> float:
    """What `direction` is worth if the nearest rival makes the reply that hurts most."""
    me, snakes = pit.me, pit.snakes
    head = me.body[0]
    turns = [(pit.safe_directions(it.id) or ["straight"])[0] for it in snakes]
    turns[me.id - 1] = direction
    gaps = [(snakefest.distance(head, it.head), it.id) for it in snakes if it.head]
    gap, rival = min((it for it in gaps if it[1] != me.id), default=(0, me.id))
    # A rival that is too far away to interfere is not worth searching.
    replies = pit.safe_directions(rival) if 0 < gap <= 2 * depth else []
    values = []
    for reply in replies or [turns[rival - 1]]:
        turns[rival - 1] = reply
        after = pit.copy()
        after.step(turns)
        values.append(best_case(after, depth - 1))
    return min(values)


def best_case(pit: Pit, depth: int) -> float:
    me = pit.me
    if pit.is_over:
        return (
            -LOST if all(pit.rank(it.id) > 1 for it in pit.snakes if it != me) else LOST
        )
    if not me.alive:
        return LOST
    if depth == 0:
        return evaluate(pit)
    values = (worst_case(pit, it, depth) for it in pit.safe_directions())
    # Counting the score on every tick makes an apple now better than one later.
    return me.score + max(values, default=LOST)


def evaluate(pit: Pit) -> float:
    """Room to live in comes first, then apples eaten, then a short path to the next."""
    me = pit.me
    head = me.body[0]
    lacking = 2 * me.length - pit.room(head, enough=2 * me.length)
    path = pit.shortest_path(head, pit.apples)
    return -200 * lacking + 100 * me.score - (len(path) if path else 99)


if __name__ == "__main__":
    snakefest.run(choose, name="Look-ahead")
