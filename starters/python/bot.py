#!/usr/bin/env python3
"""A Snake Fest bot. Copy this file and change `choose`. It needs only Python 3.9 or later.

    snake-server match --bot "cmd:python3 bot.py" --bot greedy    # on standard input and output
    python3 bot.py 127.0.0.1 --name Ada                           # on a server, over TCP

Print whatever you like: `match --logs DIR` keeps it, marked by game and tick.
"""

from __future__ import annotations

import argparse
import json
import os
import queue
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import urlsplit

Cell = tuple[int, int]  # (x, y). (0, 0) is the north-west corner, and y grows south.
Message = dict[str, Any]

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def choose(pit: Pit) -> str:
    """Returns north, east, south or west; or left, right or straight."""
    head = pit.me.body[0]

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

    def __init__(self, start: Message, snapshot: Message) -> None:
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

    def is_safe(self, cell: Cell) -> bool:
        """Whether `cell` has no wall or body on the next tick. Another head may still go there."""
        x, y = cell
        return 0 <= x < self.width and 0 <= y < self.height and cell not in self.blocked


# The rest talks to the server, and needs no changes.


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


def ask(choose: Callable[[Pit], str], pit: Pit) -> str:
    to = choose(pit)
    sys.stderr.flush()  # What it printed belongs to this tick, so it must arrive before the turn.
    allowed = [*STEPS, "left", "right", "straight"]
    if to not in allowed:
        raise ValueError(f"choose returned {to!r}, but must return one of {allowed}")
    return to


def play(
    choose: Callable[[Pit], str],
    source: IO[bytes],
    sink: IO[bytes],
    flags: argparse.Namespace,
) -> None:
    def send(**fields: object) -> None:
        message = {key: value for key, value in fields.items() if value is not None}
        sink.write(json.dumps(message).encode() + b"\n")
        sink.flush()  # Or the message waits in a buffer, and the bot seems silent.

    send(type="hello", protocol=1, name=flags.name, token=flags.token)
    start: Message = {}
    games = 0
    for message in newest(source):
        kind = message["type"]
        if kind == "welcome":
            send(type="ready", pit=flags.pit)
        elif kind == "start":
            start = message
        elif kind == "snapshot":
            pit = Pit(start, message)
            if pit.me.body and pit.tick < message["ends_at"]:
                to = ask(choose, pit)
                send(type="turn", to=to, game=message["game"], tick=pit.tick)
        elif kind == "end" and start:  # An entrant may first get an end that it missed.
            if flags.host:
                own = message["results"][start["you"] - 1]
                print(f"game {start['game']}: rank {own['rank']}, score {own['score']}")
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


def main(choose: Callable[[Pit], str]) -> None:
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
        sink, sys.stdout = sys.stdout.buffer, sys.stderr
        stdin = os.fdopen(0, "rb", buffering=0, closefd=False)
        return play(choose, stdin, sink, flags)

    try:
        url = urlsplit(f"//{flags.host}")
        server = socket.create_connection((url.hostname, url.port or 7777), timeout=10)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot connect to {flags.host}: {error}")
    server.settimeout(None)
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"Connected to {flags.host}. Waiting for a game.", file=sys.stderr)
    with server.makefile("rb", buffering=0) as source, server.makefile("wb") as sink:
        play(choose, source, sink, flags)  # type: ignore[arg-type]


def run(choose: Callable[[Pit], str]) -> None:
    """Plays as the command line says. Another file can import this, and pass its own `choose`."""
    try:
        main(choose)
    except (KeyboardInterrupt, ConnectionError):
        sys.exit(1)


if __name__ == "__main__":
    run(choose)
