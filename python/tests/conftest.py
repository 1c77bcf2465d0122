"""The tests use the installed package, and the programs that came with it."""

import json
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


class Server:
    """Runs snake-server in a test's own folder."""

    def __init__(self, folder: Path) -> None:
        program = shutil.which("snake-server", path=sysconfig.get_path("scripts"))
        assert program, "the wheel must install snake-server"
        self.program = program
        self.folder = folder

    def run(self, *args: object) -> str:
        command = [self.program, *map(str, args)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def match(self, bot: str, *args: object) -> Any:
        """Plays `bot` against greedy with no time limit, and keeps the replays and logs."""
        bots = ["--bot", f"mine={bot}", "--bot", "greedy"]
        kept = ["--replays", "games", "--logs", "logs"]
        flags = ["--tick-ms", 0, "--seed", 1, "--jobs", 1, "--json"]
        return json.loads(self.run("match", *bots, *kept, *flags, *args))


@pytest.fixture
def server(tmp_path: Path) -> Server:
    return Server(tmp_path)


@pytest.fixture
def address(server: Server) -> Iterator[str]:
    """A running server, whose games are duels of 20 ticks that wait for every answer."""
    flags = "--port 0 --players 2 --wait 0 --countdown 0 --pace lockstep --tick-ms 0 --max-ticks 20"
    with subprocess.Popen(
        [server.program, *flags.split()],
        cwd=server.folder,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stderr
            line = next(line for line in process.stderr if "listening on " in line)
            yield line.split("listening on ")[1].strip()
        finally:
            process.kill()


@pytest.fixture
def examples() -> Path:
    return Path(__file__).parents[1] / "examples"
