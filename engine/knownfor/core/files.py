"""Saving files: never half of one, with no scratch left for ever, and marked with the code that made them."""

import hashlib
import os
import platform
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil
from platformdirs import user_data_path

from knownfor.core.windows import when_free

DATABASE_FILE = "knownfor.duckdb"
"""The file that makes a folder a workspace."""
SCRATCH = ".knownfor-"
"""How the name of every scratch file and folder starts. It goes on with the machine and the process that own it."""
_CHANGE_NO_RESULT = ("cli", "collect", "output")
_SOURCE_ENDINGS = (".py", ".toml", ".gz", ".parquet")
_HERE = SCRATCH + hashlib.sha256(platform.node().encode()).hexdigest()[:6]
_OWNER = re.compile(rf"{re.escape(_HERE)}-(\d{{1,9}})-[0-9a-f]{{8}}")


def data_folder() -> Path:
    """Where the default workspace, the named ones, the sample's and the text encoder live."""
    return Path(os.environ.get("KNOWNFOR_HOME") or user_data_path("knownfor", appauthor=False)).absolute()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` if the block succeeds."""
    with scratch_path(path.parent) as scratch:
        yield scratch
        when_free(lambda: scratch.replace(path))


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder that goes when the block ends."""
    with scratch_path(parent) as folder:
        folder.mkdir(0o700)
        yield folder


@contextmanager
def scratch_path(parent: Path) -> Iterator[Path]:
    """A new name in `parent`, free again when the block ends. What killed processes left there is cleared first."""
    with suppress(OSError), os.scandir(parent) as entries:
        for entry in entries:
            owner = _OWNER.fullmatch(entry.name)
            if owner and not psutil.pid_exists(int(owner[1])):
                _remove(Path(entry))
    path = parent / f"{_HERE}-{os.getpid()}-{secrets.token_hex(4)}"
    try:
        yield path
    finally:
        _remove(path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


@cache
def code_digest() -> str:
    """Changes with whatever can change a result, so that nothing derived by other code is taken for this code's.

    That includes the gazetteer and the lists of words, and not what only fetches, shows or prints.
    """
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        if path.suffix in _SOURCE_ENDINGS and path.relative_to(package).parts[0] not in _CHANGE_NO_RESULT:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
