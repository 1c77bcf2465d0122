"""The build backend: maturin, with snake-server, snake-client and snake-bot added to the wheel.

maturin packs either a module or programs. So this builds the programs first, and puts them in the
data folder from which maturin takes a wheel's scripts.
"""

import argparse
import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import maturin

PROGRAMS = ["snake-server", "snake-client", "snake-bot"]
# maturin looks for a folder that is named after the module.
DATA = Path("snakefest._native.data")

Settings = Mapping[str, Any] | None

prepare_metadata_for_build_wheel = maturin.prepare_metadata_for_build_wheel
prepare_metadata_for_build_editable = maturin.prepare_metadata_for_build_wheel


def build_wheel(
    wheel_directory: str,
    config_settings: Settings = None,
    metadata_directory: str | None = None,
) -> str:
    with programs(config_settings):
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str,
    config_settings: Settings = None,
    metadata_directory: str | None = None,
) -> str:
    with programs(config_settings):
        return maturin.build_editable(
            wheel_directory, config_settings, metadata_directory
        )


class UnsupportedOperation(Exception):
    """PEP 517 has installers look for this name, and then build a wheel directly."""


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> NoReturn:
    raise UnsupportedOperation(
        "snakefest is built from its whole repository: run `pip wheel ./python` there"
    )


@contextmanager
def programs(settings: Settings) -> Iterator[None]:
    """Has the programs in the data folder meanwhile."""
    shutil.rmtree(DATA, ignore_errors=True)
    built = build_programs(settings)
    try:
        (DATA / "scripts").mkdir(parents=True)
        for program in built:
            shutil.copy(program, DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA, ignore_errors=True)


def build_programs(settings: Settings) -> list[str]:
    """Builds with the profile, target and config that maturin is given. Returns the programs' paths."""
    if not shutil.which("cargo"):
        raise SystemExit(
            "building snakefest needs Rust (https://rustup.rs). Its wheels need none"
        )
    parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    parser.add_argument("--config", action="append", default=[])
    flags, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))
    command = ["cargo", "build", "--locked", f"--profile={flags.profile}"]
    command += [f"--target={flags.target}"] if flags.target else []
    command += [f"--config={setting}" for setting in flags.config]
    command += [f"--{key}={name}" for name in PROGRAMS for key in ("package", "bin")]
    command += ["--message-format=json-render-diagnostics"]
    build = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if build.returncode != 0:
        raise SystemExit(f"`{' '.join(command)}` failed")
    messages = map(json.loads, build.stdout.splitlines())
    return [message["executable"] for message in messages if message.get("executable")]
