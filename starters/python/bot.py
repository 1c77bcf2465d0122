#!/usr/bin/env python3
"""A Snake Fest bot. Copy this file and change `choose`. It needs only Python 3.9 or later.

    snake-server match --bot "cmd:python3 bot.py" --bot greedy    # on standard input and output
    python3 bot.py 127.0.0.1 --name Ada                           # on a server, over TCP

Print whatever you like: `match --logs DIR` keeps it, marked by game and tick.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import queue
import socket
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import urlsplit

Cell = tuple[int, int]  # (x, y). (0, 0) is the north-west corner, and y grows south.
Message = dict[str, Any]

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def choose(pit: Pit) -> str:
    """Returns north, east, south or west; or left, right or straight."""
    head = pit.me.body[0]
    if pit.apples:  # The replay shows what you draw. See `Drawing` for more.
        pit.draw.mark(min(pit.apples, key=lambda apple: distance(head, apple)))

    def cost(way: str) -> tuple[int, int]:
        cell = step(head, way)
        to_apple = min((distance(cell, apple) for apple in pit.apples), default=0)
        return -room(pit, cell, enough=len(pit.me.body)), to_apple

    safe = [way for way in STEPS if pit.is_safe(step(head, way))]
    return min(safe, key=cost, default="straight")


def room(pit: Pit, start: Cell, enough: int) -> int:
    """Counts the cells that can be reached from `start`, up to `enough`."""
    cells, seen = [start], {start}
    for cell in cells:
        if len(cells) >= enough:
            return enough
        for near in (step(cell, way) for way in STEPS):
            if near not in seen and pit.is_safe(near):
                seen.add(near)
                cells.append(near)
    return len(cells)


def step(cell: Cell, way: str) -> Cell:
    return cell[0] + STEPS[way][0], cell[1] + STEPS[way][1]


def distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@dataclass
class Snake:
    id: int
    body: list[Cell]  # Head first. Empty once it is dead.
    heading: str
    growth: int  # The ticks for which its tail stays put.
    health: int | None  # None where hunger is off.
    score: int


class Pit:
    """The game at one tick."""

    def __init__(self, start: Message, snapshot: Message, draw: bool = False) -> None:
        self.rules: Message = start["rules"]
        self.width: int = self.rules["width"]
        self.height: int = self.rules["height"]
        self.seed: int = start["bot_seed"]  # Seed your dice with it, and games repeat.
        self.tick: int = snapshot["tick"]
        self.due_in_ms: int | None = snapshot["due_in_ms"]  # The time to answer.
        self.apples: list[Cell] = [(x, y) for x, y in snapshot["apples"]]
        self.snakes: list[Snake] = []
        self.blocked: set[Cell] = set()
        for each in snapshot["snakes"]:
            body = [(x, y) for x, y in each["body"]]
            facts = each["heading"], each["growth"], each["health"], each["score"]
            self.snakes.append(Snake(each["id"], body, *facts))
            self.blocked.update(body if each["growth"] else body[:-1])
        self.me: Snake = self.snakes[start["you"] - 1]
        self.draw = Drawing(self.width, self.height, enabled=draw)

    def is_safe(self, cell: Cell) -> bool:
        """Whether `cell` has no wall or body on the next tick. Another head may still go there."""
        x, y = cell
        return 0 <= x < self.width and 0 <= y < self.height and cell not in self.blocked


class Drawing:
    """What the replay shows at this tick: `pit.draw.mark((3, 4), "red")`, for example.

    A color is red, orange, yellow, green, blue, purple or white. With none it is your snake's.
    """

    def __init__(self, width: int, height: int, enabled: bool) -> None:
        self.width, self.height = width, height
        self.enabled = enabled  # False on a server that takes no drawings.
        self.parts: Message = {}

    def mark(self, cells: Cell | Iterable[Cell], color: str | None = None) -> None:
        """Marks one cell, or several."""
        if self.enabled and (new := shape(cells, color))["cells"]:
            marks = self.parts.setdefault("marks", [])
            for mark in marks:
                if mark.get("color") == new.get("color"):
                    mark["cells"] += new["cells"]
                    return
            marks.append(new)

    def path(self, cells: Iterable[Cell], color: str | None = None) -> None:
        """Draws a line through the cells, in order."""
        if self.enabled and (new := shape(cells, color))["cells"]:
            self.parts.setdefault("paths", []).append(new)

    def heat(self, values: Any) -> None:
        """Shades cells by number. Give {cell: number}, grid[y][x], or a function of a cell."""
        if not self.enabled:
            return
        board = [[(x, y) for x in range(self.width)] for y in range(self.height)]
        if callable(values):
            values = [[values(cell) for cell in row] for row in board]
        if not isinstance(values, Mapping):
            rows = enumerate(values)
            values = {(x, y): it for y, row in rows for x, it in enumerate(row)}
        given = ((cell, values.get(cell)) for row in board for cell in row)
        known = {
            c: float(it) for c, it in given if it is not None and math.isfinite(it)
        }
        if known:
            low, high = min(known.values()), max(known.values())
            span = high / 2 - low / 2  # The difference of halves cannot overflow.
            digits = {}
            for cell, value in known.items():
                share = (value / 2 - low / 2) / span if span else 1
                digits[cell] = str(int(share * 9 + 0.5))
            text = [
                "".join(digits.get(c, ".") for c in row).rstrip(".") for row in board
            ]
            self.parts["heat"] = {"rows": text, "min": low, "max": high}

    def note(self, text: object) -> None:
        """Shows a line of text beside the board."""
        if self.enabled:
            self.parts.setdefault("notes", []).append(str(text))


# The rest talks to the server, and needs no changes.

Choose = Callable[[Pit], str]

MAX_DRAW_BYTES = 80 * 1024


def encode(**fields: object) -> bytes:
    message = {key: value for key, value in fields.items() if value is not None}
    text = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace") + b"\n"


def shape(cells: Iterable[Any], color: str | None) -> Message:
    """A mark or a path, with only the values that the server can read."""
    cells = list(cells)
    if cells and not isinstance(cells[0], Iterable):
        cells = [cells]
    whole = [(int(x), int(y)) for x, y in cells if abs(x) < 10_000 and abs(y) < 10_000]
    return {"cells": whole, "color": str(color)} if color else {"cells": whole}


def encode_drawing(parts: Message, game: int, tick: int) -> bytes:
    """The `draw` message, without its largest parts if the server would refuse its size."""
    line = encode(type="draw", game=game, tick=tick, **parts)
    dropped = []
    while len(line) > MAX_DRAW_BYTES:
        dropped.append(max(parts, key=lambda name: len(encode(part=parts[name]))))
        del parts[dropped[-1]]
        warning = f"the drawing was over 80 KiB, so it lost its {' and '.join(dropped)}"
        shown = {**parts, "notes": [*parts.get("notes", []), warning]}
        line = encode(type="draw", game=game, tick=tick, **shown)
    return line


def newest(source: IO[bytes]) -> Iterator[Message]:
    """Yields the server's messages, leaving out each snapshot that a later one has overtaken."""
    arrived: queue.Queue[list[bytes]] = queue.Queue(maxsize=4096)

    def listen() -> None:
        rest = b""
        try:
            while chunk := source.read(1 << 16):
                *lines, rest = (rest + chunk).split(b"\n")
                if lines:
                    arrived.put(lines)
        except OSError as error:
            print(f"the connection failed: {error}", file=sys.stderr)
        arrived.put([])

    threading.Thread(target=listen, daemon=True).start()
    while True:
        batches = [arrived.get()]
        while not arrived.empty():
            batches.append(arrived.get())
        lines = [line for batch in batches for line in batch if line.strip()]
        messages = [json.loads(line) for line in lines]
        for message, following in zip(messages, [*messages[1:], {"type": None}]):
            if not message["type"] == following["type"] == "snapshot":
                yield message
        if not batches[-1]:
            return


def ask(choose: Choose, pit: Pit) -> str:
    to = choose(pit)
    sys.stderr.flush()  # What it printed belongs to this tick, so it must arrive before the turn.
    allowed = [*STEPS, "left", "right", "straight"]
    if to not in allowed:
        raise ValueError(f"choose returned {to!r}, but must return one of {allowed}")
    return to


def play(
    source: IO[bytes],
    sink: IO[bytes],
    flags: argparse.Namespace,
    own_choose: Choose | None = None,
) -> None:
    def send(before: bytes = b"", **fields: object) -> None:
        sink.write(before + encode(**fields))
        sink.flush()  # Or the message waits in a buffer, and the bot seems silent.

    send(type="hello", protocol=1, name=flags.name, token=flags.token)
    welcome: Message = {}
    start: Message = {}
    games = 0
    drew = False
    for message in newest(source):
        kind = message["type"]
        if kind == "welcome":
            welcome = message
            send(type="ready", pit=flags.pit)
        elif kind == "start":
            start, drew = message, False
        elif kind == "snapshot":
            pit = Pit(start, message, draw="draw" in welcome.get("features", []))
            if pit.me.body and pit.tick < message["ends_at"]:
                to = ask(own_choose or choose, pit)
                game, drawing = message["game"], b""
                if pit.draw.parts:
                    drawing, drew = encode_drawing(pit.draw.parts, game, pit.tick), True
                send(drawing, type="turn", to=to, game=game, tick=pit.tick)
        elif kind == "end" and start:  # An entrant may first get an end that it missed.
            if flags.host:
                own = message["results"][start["you"] - 1]
                print(f"game {start['game']}: rank {own['rank']}, score {own['score']}")
                if drew and not flags.token:
                    page = f"/games/{start['game']}#{welcome['resume']}"
                    print(f"see your drawings on the arena's page {page}")
            games += 1
            if games == flags.games:
                return
            send(type="ready", pit=flags.pit)
        elif kind == "error":
            print(f"the server says: {message['message']}", file=sys.stderr)
            if message["code"] == "shutdown":
                return
            if message["code"] == "bad_name":
                sys.exit(2)
    if flags.host:
        sys.exit("the server closed the connection")


def main(own_choose: Choose | None = None) -> None:
    parser = argparse.ArgumentParser(description="A Snake Fest bot")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("host", nargs="?", metavar="HOST[:PORT]", help="the server")
    where.add_argument("--stdio", action="store_true", help="the same as no HOST")
    parser.add_argument("--name", default="Python starter", help="the snake's name")
    parser.add_argument("--pit", help="the pit to join")
    parser.add_argument("--token", help="an entrant's token, for a fest or ladder")
    parser.add_argument("--games", type=int, metavar="N", help="stop after N games")
    flags = parser.parse_args()

    if not flags.host:
        if sys.stdin.isatty():
            parser.error("give a HOST, or let snake-server match run this")
        # From here on `print` goes to standard error, where it cannot break into a message.
        sink: IO[bytes] = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        sys.stdout.flush()  # So does what was printed before now.
        sys.stdout = sys.stderr
        stdin = os.fdopen(0, "rb", buffering=0, closefd=False)
        return play(stdin, sink, flags, own_choose)

    try:
        url = urlsplit(f"//{flags.host}")
        server = socket.create_connection((url.hostname, url.port or 7777), timeout=10)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot connect to {flags.host}: {error}")
    server.settimeout(None)
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Connected to {flags.host}. Waiting for a game.", file=sys.stderr)
    with server.makefile("rb", buffering=0) as source, server.makefile("wb") as sink:
        play(source, sink, flags, own_choose)  # type: ignore[arg-type]


def run(choose: Choose) -> None:
    """Plays as the command line says. Another file can import this, and pass its own `choose`."""
    try:
        main(choose)
    except (KeyboardInterrupt, ConnectionError):
        sys.exit(1)


if __name__ == "__main__":
    run(choose)
