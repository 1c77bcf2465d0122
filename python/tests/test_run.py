"""Whole bots: over TCP, on standard I/O, and as hand-ins."""

import signal
import socket
import subprocess
import sys
import threading
from typing import Any

import pytest

import snakefest
from snakefest import Outcome, Pit, Replay

BOT = """
import snakefest

def choose(pit):
    print("saw", pit.tick, pit.window().tobytes().hex())
    return snakefest.house_turn("greedy", pit)

snakefest.run(
    choose,
    on_start=lambda pit: print("started as", pit.me.id),
    on_end=lambda pit, outcome: print("ended"),
)
"""


def test_a_bot_plays_over_tcp_on_the_callers_thread(address: str) -> None:
    calls: list[object] = []
    expected: list[object] = []
    thread = threading.current_thread()

    def choose(pit: Pit) -> str:
        assert threading.current_thread() is thread
        calls.append(pit.tick)
        return "left"

    def on_end(pit: Pit, outcome: Outcome) -> None:
        own = outcome.results[pit.me.id - 1]
        calls.append(own.name)
        ticks = own.death.tick if own.death else outcome.ticks
        expected.extend(["start", *range(ticks), "Ada"])

    snakefest.run(
        choose,
        on_start=lambda pit: calls.append("start"),
        on_end=on_end,
        name="Ada",
        args=[address, "--games", "2"],
    )
    assert calls == expected and calls.count("start") == 2


def test_what_a_bot_raises_or_gets_wrong_reaches_its_author(address: str) -> None:
    with pytest.raises(ZeroDivisionError):
        snakefest.run(lambda pit: str(1 / pit.tick), args=[address, "--pit", "a"])
    with pytest.raises(ValueError, match=r"choose returns .* not 'up'"):
        snakefest.run(lambda pit: "up", args=[address, "--pit", "b"])
    with pytest.raises(ValueError, match="name"):
        snakefest.run(lambda pit: "left", name="", args=[address])
    with pytest.raises(ValueError, match="args: --games"):
        snakefest.run(lambda pit: "left", args=[address, "--games", "0"])
    with pytest.raises(TypeError, match="choose"):
        snakefest.run("left", args=[address])  # type: ignore[arg-type]


def test_a_server_that_is_not_there_is_a_connection_error() -> None:
    # The port is this test's own, and nothing listens on it.
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=address):
            snakefest.run(lambda pit: "left", args=[address])


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_ctrl_c_stops_a_bot_that_is_waiting() -> None:
    # A process in the background inherits a SIGINT that is ignored.
    script = """
import signal, snakefest
signal.signal(signal.SIGINT, signal.default_int_handler)
snakefest.run(print)
"""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=pipe, stdout=pipe
    ) as bot:
        assert bot.stdout and any(b"hello" in line for line in bot.stdout)
        bot.send_signal(signal.SIGINT)
        assert bot.wait() == 130


@pytest.mark.parametrize("kind", ["cmd", "src"])
def test_a_live_game_shows_a_bot_what_its_replay_shows(server: Any, kind: str) -> None:
    if kind == "src" and sys.platform != "linux":
        pytest.skip("the sandbox needs Linux")
    (server.folder / "bot.py").write_text(BOT)
    bot = "src:bot.py" if kind == "src" else f"cmd:'{sys.executable}' bot.py"
    server.match(bot, "--games", 2, "--max-ticks", 15)
    log = "".join(it.read_text() for it in (server.folder / "logs").iterdir())
    assert "ended" in log
    replay = Replay.load(server.folder / "games/1.replay")
    (own,) = (it for it in replay.outcome.results if it.name == "mine")
    assert (own.fault, own.death) == (None, None) and own.score > 0
    assert f"started as {own.id}" in log
    for pit, _ in replay:
        assert f"saw {pit.tick} {pit.seen_by(own.id).window().tobytes().hex()}" in log


def test_the_server_says_that_hand_ins_may_import_the_package(server: Any) -> None:
    report = subprocess.run(
        [server.program, "sandbox"], capture_output=True, check=False
    )
    assert b", with numpy and snakefest" in report.stdout
