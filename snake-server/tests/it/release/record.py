"""Records a release's fixtures with its own programs. README.md describes the result.

Usage: record.py FOLDER_OF_PROGRAMS fixtures/VERSION
"""

import http.client
import json
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PROGRAMS, FIXTURES = (Path(argument).resolve() for argument in sys.argv[1:])
SERVER = str(PROGRAMS / "snake-server")
DATABASE = ["snakefest.db", "snakefest.db-wal", "snakefest.db.key"]
# Fields whose values depend on the run or the wording, and those that follow from ratings.
VARYING = ["message", "error", "resume", "web", "qr", "starts_in_ms"]
RATED = ["rating", "uncertainty", "floor", "rank", "history", "idle", "rate"]


class Session:
    """Uses the programs in a folder, and notes each step with its answer."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.steps: list[dict[str, Any]] = []
        self.server: subprocess.Popen[str] | None = None

    def note(self, step: dict[str, Any], varies: Sequence[str]) -> None:
        text = json.dumps(step)
        found = [
            key
            for key in [*VARYING, *varies]
            if f'"{key}"' in text or key in step.get("csv", "")
        ]
        self.steps.append(step | ({"varies": found} if found else {}))

    def run(
        self, line: str, form: str = "", varies: Sequence[str] = (), **more: Any
    ) -> Any:
        ran = subprocess.run(
            [SERVER, *shlex.split(line)],
            cwd=self.folder,
            capture_output=True,
            check=False,
        )
        out: Any = ran.stdout.decode()
        assert ran.returncode == more.get("status", 0), (line, out, ran.stderr)
        if form == "json":
            out = json.loads(out)
        elif form == "lines":
            out = [json.loads(message) for message in out.splitlines()]
        answer = {form: out} if form else {}
        self.note({"run": line, "status": ran.returncode} | answer | more, varies)
        return out

    def export(self, what: str, varies: Sequence[str] = (), **more: Any) -> None:
        self.run(f"export {what} --format json", "json", varies, **more)
        self.run(f"export {what}", "csv", varies, **more)

    def start(self, line: str) -> None:
        log = self.folder / "log"
        with log.open("w") as errors:
            self.server = subprocess.Popen(
                [SERVER, *shlex.split(line), "--port", "0"],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                text=True,
            )
        pattern = (
            r"listening on [\d.]+:(\d+).*Console: +http://[\d.]+:(\d+)/host#(\w+)\n"
        )
        found = until(lambda: re.search(pattern, log.read_text(), re.DOTALL))
        self.port, self.web_port, self.secret = int(found[1]), int(found[2]), found[3]
        self.steps.append({"start": line})

    def stop(self, kill: bool = False) -> None:
        if self.server:
            (self.server.kill if kill else self.server.terminate)()
            self.server.wait()

    def ask(
        self, path: str, bearer: str = "", body: Any = None
    ) -> tuple[int, str, Any]:
        connection = http.client.HTTPConnection("127.0.0.1", self.web_port)
        headers = {"Content-Type": "application/json"}
        if bearer:
            headers["Authorization"] = (
                f"Bearer {self.secret if bearer == 'host' else bearer}"
            )
        connection.request(
            "POST" if body else "GET", path, body and json.dumps(body), headers
        )
        reply = connection.getresponse()
        kind = reply.getheader("Content-Type", "").split(";")[0]
        return reply.status, kind, json.load(reply) if "json" in kind else reply.read()

    def request(
        self,
        path: str,
        bearer: str = "",
        body: Any = None,
        varies: Sequence[str] = (),
        **more: Any,
    ) -> Any:
        status, kind, answer = self.ask(path, bearer, body)
        step = {
            "request": path,
            "bearer": bearer,
            "body": body,
            "status": status,
            "type": kind,
        }
        step = {key: value for key, value in step.items() if value}
        if path == "/api/host/slips":
            for slip in answer["slips"]:
                slip["qr"] = ""  # It is large, and holds this run's port.
        if path == "/metrics":
            step["metrics"] = re.findall("# TYPE .*", answer.decode())
        self.note(step | ({"json": answer} if "json" in kind else {}) | more, varies)
        return answer

    def command(self, command: str, **fields: Any) -> Any:
        return self.request("/api/host/commands", "host", {"command": command} | fields)

    def tokens(self) -> dict[tuple[str, str], str]:
        slips = self.ask("/api/host/slips", "host")[2]["slips"]
        return {(slip["name"], slip["division"]): slip["token"] for slip in slips}

    def connect(self, binary: bool = False) -> None:
        self.stream = socket.create_connection(("127.0.0.1", self.port), 60).makefile(
            "rwb"
        )
        self.binary = binary
        self.stream.write(b"\0SNK" if binary else b"")
        self.steps.append({"connect": "binary" if binary else "json"})

    def send(self, message: dict[str, Any] | list[int]) -> None:
        """A list is a binary frame's kind and payload."""
        data = (
            bytes(message)
            if isinstance(message, list)
            else json.dumps(message).encode()
        )
        if isinstance(message, dict):
            data = b"\0" + data if self.binary else data + b"\n"
        self.stream.write(
            ((len(data) - 1).to_bytes(4, "little") if self.binary else b"") + data
        )
        self.stream.flush()
        self.steps.append({"send": message})

    def hear(self) -> Any:
        if self.binary:
            frame = self.stream.read(int.from_bytes(self.stream.read(4), "little") + 1)
            message = list(frame) if frame[0] else json.loads(frame[1:])
        else:
            message = json.loads(self.stream.readline())
        self.note({"hear": message}, [])
        return message

    def play(
        self, hello: dict[str, Any], games: int = -1, cut_off: bool = False
    ) -> None:
        """Turns right on every other tick. With `cut_off`, kills the server in the last game."""
        stream = socket.create_connection(("127.0.0.1", self.port), 60).makefile(
            "rwb", 0
        )

        def send(**message: Any) -> None:
            stream.write(json.dumps(message).encode() + b"\n")

        send(type="hello", protocol=1, **hello)
        try:
            for message in map(json.loads, stream):
                games -= message["type"] == "end"
                if games == 0:
                    return
                if message["type"] in ("welcome", "end"):
                    send(type="ready")
                elif message["type"] == "snapshot":
                    game, tick = message["game"], message["tick"]
                    if cut_off and games == 1 and tick == 1:
                        return self.stop(kill=True)
                    send(
                        type="turn",
                        to="right" if tick % 2 else "straight",
                        game=game,
                        tick=tick,
                    )
        except ConnectionError:
            pass

    def keep(self, scenario: str) -> None:
        """Keeps the stopped server's database as the fixture, and each game's replay."""
        for name in DATABASE:
            if (self.folder / name).exists():
                shutil.copyfile(self.folder / name, FIXTURES / scenario / name)
        self.start("serve")
        for game in self.ask("/api/games?limit=200")[2]["games"]:
            replay = self.ask(f"/api/games/{game['game']}/replay")[2]
            (FIXTURES / scenario / f"{game['game']}.replay").write_bytes(replay)


def until(found: Callable[[], Any]) -> Any:
    for _ in range(3000):
        if result := found():
            return result
        time.sleep(0.02)
    raise TimeoutError


@contextmanager
def session(scenario: str, transcript: str = "") -> Iterator[Session]:
    """Works in a copy of a scenario's folder. The steps are kept if `transcript` names them."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(FIXTURES / scenario, folder, dirs_exist_ok=True)
        it = Session(Path(folder))
        try:
            yield it
        finally:
            it.stop(kill=True)
        if transcript:
            lines = [
                json.dumps(step, separators=(",", ":")) + "\n" for step in it.steps
            ]
            (FIXTURES / scenario / f"{transcript}.jsonl").write_text("".join(lines))


def finished_fest() -> None:
    with session("finished-fest") as it:
        it.start("fest fest.toml")
        it.command("reissue", name="Vipers", division="human")
        it.command("withdraw", name="Absent")
        until(lambda: json.dumps(it.ask("/api/standings")[2]).count('"passed"') == 4)
        for (_, division), token in it.tokens().items():
            if division == "human":
                hello = {"token": token, "human": True}
                threading.Thread(target=it.play, args=[hello], daemon=True).start()
        it.command("start", division="automated")
        until(lambda: it.ask("/api/fest")[2]["games"] >= 2)
        voided = it.command("replay", game=it.ask("/api/games")[2]["games"][-1]["game"])
        assert "message" in voided, voided

        def is_over() -> Any:
            for division in ("human", "automated"):
                it.command("start_round", division=division)
            return it.ask("/api/fest")[2]["over"]

        until(is_over)
        it.stop()
        it.keep("finished-fest")
    with session("finished-fest", "exports") as it:
        it.export("games --contest 'Finished Fest'")
        it.export("standings")
        it.run("fest fest.toml --auto --json --port 0", "json")
        it.run("backup copy.db")
        it.run("export standings --db copy.db --format json", "json")
    with session("finished-fest", "api") as it:
        it.start("fest fest.toml")
        for path in (
            "fest",
            "standings",
            "standings?offset=1&limit=2",
            "ladder",
            "me",
            "host",
        ):
            it.request(f"/api/{path}")
        it.request("/api/games?contest=Finished%20Fest&limit=2")
        console(it)
        it.request("/fest")


def console(it: Session, varies: Sequence[str] = (), **more: Any) -> None:
    """Every token, as the host is shown it and as it signs its entrant in."""
    it.request("/api/host", "host", varies=varies, **more)
    it.request("/api/host/slips", "host", varies=["game"], **more)
    for token in it.tokens().values():
        it.request("/api/me", token, varies=varies)


def cut_off_fest() -> None:
    with session("cut-off-fest") as it:
        it.start("fest fest.toml --auto")
        it.play({"token": it.tokens()["Ada", "automated"]}, games=2, cut_off=True)
        it.keep("cut-off-fest")
    with session("cut-off-fest", "exports") as it:
        it.export("games")
        it.export("standings")
    with session("cut-off-fest", "api") as it:
        it.start("fest fest.toml")
        it.request("/api/fest")
        console(it)
        heat = {"division": "automated", "round": 1, "heat": 1}
        it.command("pause")
        it.command("replay", game=1)
        it.command("replay_heat", **heat)
        it.command("replace_bot", name="Bo")
        it.command("check", name="Bo")
        it.command("add", name="Late", division="automated")
        it.command("withdraw", name="Ed", division="automated")
        it.command("reissue", name="Ada", division="automated")
        it.request("/api/host/slips", "host", varies=["game"])
        it.command("forfeit", division="automated", heat=1)
        it.command("resume")
        it.command("start", **heat)
        it.command("start_round", division="automated", round=1)
        it.command("no_such_command")
    with session("cut-off-fest") as it:
        for name in DATABASE[:2]:
            (it.folder / name).unlink()
        it.start("fest fest.toml --auto")
        token = it.tokens()["Ada", "automated"]
        it.play({"token": token})
        it.stop()
        table = it.run("fest fest.toml --auto --json --port 0", "json")
        games = it.run("export games --format json", "json")
        unbroken = json.dumps({"token": token, "table": table, "games": games})
        (FIXTURES / "cut-off-fest/unbroken.json").write_text(unbroken + "\n")


def ladder() -> None:
    last = (FIXTURES / "ladder/ladder.toml").read_text()
    # The same entrants, all of which connect, so that no game starts and the answers stay still.
    idle = (
        re.sub(r"bot = .*\n|roster = .*\n|#.*\n", "", last)
        + '\n[[entrant]]\nname = "Cy"\n'
    )
    (FIXTURES / "ladder/idle.toml").write_text(idle)
    with session("ladder") as it:
        second = last.replace('version = "2"', 'version = "1"').replace(
            "retired = true", ""
        )
        for text in (second.replace("max_ticks = 25", "max_ticks = 15"), second, last):
            (it.folder / "ladder.toml").write_text(text)
            it.run("ladder ladder.toml --games 4 --port 0")
        it.start("ladder idle.toml")
        it.command("reissue", name="Visitor")
        it.stop()
        it.run("ladder ladder.toml --games 1 --port 0")
        it.keep("ladder")
    with session("ladder", "exports") as it:
        it.export("games")
        for season in ("", " --season 1"):
            for subject in (
                "standings",
                "standings --recompute",
                "ratings",
                "head-to-head",
            ):
                it.export(subject + season, RATED, unordered=True)
        it.run(
            "ladder ladder.toml --games 0 --json --port 0",
            "json",
            RATED,
            unordered=True,
        )
    with session("ladder", "api") as it:
        it.start("ladder idle.toml")
        players = it.request("/api/ladder", varies=RATED, unordered=True)["standings"]
        paths = [f"ladder/{standing['player']}" for standing in players]
        for path in (
            *paths,
            "ladder/1?season=1",
            "standings",
            "standings?season=1",
            "fest",
        ):
            it.request(f"/api/{path}", varies=RATED, unordered=True)
        console(it, RATED, unordered=True)
        it.request("/ladder")
        it.request("/ladder/1")
        for command in ("pause", "resume", "reload"):
            it.command(command)
        for command in ("unbench", "restart", "reissue"):
            it.command(command, name="Bo")
        it.request("/api/host/slips", "host", varies=["game"], unordered=True)


def casual() -> None:
    serve = "serve --wait 0 --countdown 0 --pace lockstep --tick-ms 0 --width 12 --height 12 --seed 3"
    with session("casual") as it:
        it.start(f"{serve} --players 3 --house greedy --max-ticks 20")
        it.play({"name": "Zoë"}, games=2)
        it.play({"name": "=1+2", "human": True}, games=1)
        until(lambda: len(it.ask("/api/games")[2]["games"]) == 3)
        it.stop()
        it.keep("casual")
    with session("casual", "exports") as it:
        it.export("games")
        it.run("replay 1.replay --json", "lines")
    with session("casual", "api") as it:
        it.start("serve")
        it.request("/api/server", varies=["version", "game"])
        for path in (
            "qr",
            "pits",
            "games",
            "games?limit=1&before=3",
            "games/9",
            "standings",
        ):
            it.request(f"/api/{path}")
        for path in (
            "",
            "/replay",
            "/timeline",
            "/snapshots",
            "/snapshots?from=2&limit=2",
        ):
            it.request(f"/api/games/1{path}")
        for page in [
            "play",
            "watch",
            "games",
            "games/1",
            "screen",
            "me",
            "host",
            "host/slips",
            "healthz",
            "metrics",
        ]:
            it.request(f"/{page}")
        for page in ("", "assets/any/fonts/rubik-license.txt"):
            it.request(f"/{page}")
    for encoding in ("json", "binary"):
        with session("workbench", f"wire-{encoding}") as it:
            it.start(f"{serve} --players 2 --house none --health 30")
            conversation(it, encoding == "binary")


def conversation(it: Session, binary: bool) -> None:
    def say(kind: str, replies: int, **fields: Any) -> None:
        it.send({"type": kind} | fields)
        for _ in range(replies):
            it.hear()

    for hello in (
        {"protocol": 0},
        {"protocol": 1, "token": "x"},
        {"protocol": 1, "resume": "x"},
    ):
        it.connect(binary)
        say("hello", 1, **hello)
    it.connect(binary)
    say("hello", 1, protocol=1, name="Ada", human=False)
    say("jump", 1)
    say("name", 1, name="")
    say("watch", 1, game=99)
    say("name", 0, name="Zoë")
    say("ready", 3, pit="side")
    it.request("/api/pits")
    it.request("/api/host", "host", varies=["clients"])
    names = ["north", "east", "south", "west", "straight", "left", "right"]
    ticks = [*names[:4], "right", "right", "left", *["straight"] * 12]
    for tick, to in enumerate(ticks):
        turn = {"type": "turn", "to": to, "game": 1, "tick": tick}
        it.send([2, names.index(to), 1, 1, tick] if binary else turn)
        snapshot = it.hear()
        if (
            snapshot[2] == snapshot[4]
            if binary
            else snapshot["tick"] == snapshot["ends_at"]
        ):
            break
    assert it.hear()["type"] == "end"


def workbench() -> None:
    with session("workbench", "commands") as it:
        match = "match --bot A=greedy --bot B=random --seed 1 --max-ticks 20 --tick-ms 20000 --json"
        it.run(f"{match} --games 4 --replays . --logs . --jobs 1", "json", ["timing"])
        it.run(f"{match} --games 4 --sprt", "json", ["timing"])
        it.run("replay 1.replay --verify")
        it.run("replay 1.replay --tick 1 --ask greedy")
        it.run("check pathfinder --tests tests.txt --tick-ms 20000")
        it.run("check cmd:no-such-program", status=1)
        it.run("replay tests.txt", status=2)


def help_texts() -> None:
    commands = {
        "snake-server": "serve match check replay fest ladder worker export backup",
        "snake-client": "",
        "snake-bot": "",
        "codebreaker": "moonet server client",
    }
    for program, subcommands in commands.items():
        for words in [[], *([word] for word in subcommands.split())]:
            text = subprocess.check_output([str(PROGRAMS / program), *words, "--help"])
            (FIXTURES / "help" / (".".join([program, *words]) + ".txt")).write_bytes(
                text
            )


if __name__ == "__main__":
    for pattern in ("snakefest.db*", "*.replay", "*.jsonl"):
        for recorded in FIXTURES.glob(f"*/{pattern}"):
            recorded.unlink()
    for record in (help_texts, workbench, casual, ladder, cut_off_fest, finished_fest):
        record()
