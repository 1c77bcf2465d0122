"""Rejected, on purpose: it crashes on its first tick, because a snake has no "head" field."""

import json
import sys


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


send(type="hello", protocol=1)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] in ("welcome", "end"):
        send(type="ready")
    elif message["type"] == "snapshot":
        x, y = message["snakes"][0]["head"]
        to = "east" if x < 5 else "south"
        send(type="turn", to=to, game=message["game"], tick=message["tick"])
