"""Makes a function a whole bot, with the command line that the starters have."""

import argparse
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import NoReturn

from ._native import Outcome, Pit, play


def run(
    choose: Callable[[Pit], str],
    *,
    on_start: Callable[[Pit], object] | None = None,
    on_end: Callable[[Pit, Outcome], object] | None = None,
    name: str = "Python bot",
    args: Sequence[str] | None = None,
) -> None:
    """Plays game after game, calling `choose(pit)` on each tick that the snake lives.

    `choose` returns north, east, south or west; or left, right or straight. `on_start` is called
    before a game's first tick, and `on_end` once its result is known.

    The command line is `[HOST[:PORT]] [--name NAME] [--pit PIT] [--token TOKEN] [--games N]`. With
    no HOST it plays on standard input and output, as a hand-in must. `args` replaces the command
    line. A failed connection then raises ConnectionError, and otherwise ends the program.
    """
    hooks = {"on_start": on_start, "on_end": on_end}
    functions = {key: hook for key, hook in hooks.items() if hook is not None}
    for key, function in {"choose": choose, **functions}.items():
        if not callable(function):
            raise TypeError(f"{key} must be a function, not {function!r}")
    if not isinstance(name, str):
        raise TypeError(f"name must be a string, not {name!r}")
    if args is not None and not (
        isinstance(args, list | tuple) and all(isinstance(it, str) for it in args)
    ):
        raise TypeError(f"args must be a list of strings, not {args!r}")
    flags = _parse(args, name)
    bot = _Bot(choose, on_start, on_end, prints_results=flags.host is not None)
    sys.stdout.flush()
    try:
        # On standard I/O, `print` goes to standard error, where it cannot break into a message.
        with redirect_stdout(sys.stdout if flags.host else sys.stderr):
            play(bot, flags.host, flags.name, flags.pit, flags.token, flags.games)
    except ConnectionError as error:
        if args is not None or bot.raised(error):
            raise
        sys.exit(f"error: {error}")
    except KeyboardInterrupt as error:
        if args is not None or bot.raised(error):
            raise
        sys.exit(130)


@dataclass
class _Bot:
    """What the extension module calls."""

    choose: Callable[[Pit], str]
    on_start: Callable[[Pit], object] | None
    on_end: Callable[[Pit, Outcome], object] | None
    prints_results: bool

    def start(self, pit: Pit) -> None:
        if self.on_start:
            self.on_start(pit)

    def end(self, pit: Pit, outcome: Outcome) -> None:
        if self.prints_results:
            own = outcome.results[pit.me.id - 1]
            print(
                f"game {outcome.game}: rank {own.rank}, score {own.score}", flush=True
            )
        if self.on_end:
            self.on_end(pit, outcome)

    def notice(self, text: str) -> None:
        print(text, file=sys.stderr)

    @staticmethod
    def raised(error: BaseException) -> bool:
        """Whether `error` came from the author's own code, whose traceback is then worth seeing."""
        return bool(error.__traceback__ and error.__traceback__.tb_next)


class _ArgsParser(argparse.ArgumentParser):
    """For flags that a program passes, where a mistake must not exit the process."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"args: {message}")


def _parse(args: Sequence[str] | None, name: str) -> argparse.Namespace:
    parser_type = argparse.ArgumentParser if args is None else _ArgsParser
    parser = parser_type(description="A Snake Fest bot")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("host", nargs="?", metavar="HOST[:PORT]", help="the server")
    where.add_argument("--stdio", action="store_true", help="the same as no HOST")
    parser.add_argument("--name", default=name, help="the snake's name")
    parser.add_argument("--pit", help="the pit to join")
    parser.add_argument("--token", help="an entrant's token, for a fest or ladder")
    parser.add_argument("--games", type=int, metavar="N", help="stop after N games")
    flags = parser.parse_args(args)
    if flags.games is not None and not 1 <= flags.games < 2**64:
        parser.error(f"--games must be 1 or more, not {flags.games}")
    if flags.host == "" or (flags.host is None and sys.stdin.isatty()):
        parser.error("give a HOST, or let snake-server match run this")
    return flags
