"""The pseudonym switch, its key and the mark of an erasure. They are files, so that asking costs nothing."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knownfor.core.errors import EmptyWorkspaceError, WorkspaceError, naming_disk_faults
from knownfor.core.files import write_text
from knownfor.workspace.storage import database

_FOLDER = "privacy"
_KEY = f"{_FOLDER}/key"
_SWITCH = f"{_FOLDER}/pseudonyms-on"
_ERASURE = f"{_FOLDER}/last-erasure"
_KEY_BYTES = 32


def uses_pseudonyms(folder: Path) -> bool:
    return (folder / _SWITCH).exists()


def switch_pseudonyms(folder: Path, on: bool) -> None:
    database.check_version(folder)
    with _writing(folder):
        if on:
            (folder / _SWITCH).touch()
        else:
            (folder / _SWITCH).unlink(missing_ok=True)


def pseudonym_key(folder: Path) -> bytes:
    """The secret from which pseudonyms are made. It is created on first use, and only its owner can read it."""
    path = folder / _KEY
    with _writing(folder):
        if not path.exists() or not path.stat().st_size:
            path.touch(0o600)
            # Of two processes that race to append, both then read the first one's bytes.
            with path.open("ab") as file:
                file.write(secrets.token_bytes(_KEY_BYTES))
        key = path.read_bytes()[:_KEY_BYTES]
    if len(key) < _KEY_BYTES:
        raise WorkspaceError(f"{path} is damaged. Restore it from a backup, or delete it to get new pseudonyms.")
    return key


def mark_erasure(folder: Path) -> None:
    """Lets the fits that are running find out that an account was erased."""
    with _writing(folder):
        write_text(folder / _ERASURE, secrets.token_hex(8))


@contextmanager
def unless_erased(folder: Path) -> Iterator[None]:
    """Around a fit: refuses to go on if an account was erased meanwhile, as the result would bring it back."""
    before = _last_erasure(folder)
    yield
    if _last_erasure(folder) != before:
        shutil.rmtree(folder / "cache", ignore_errors=True)
        raise WorkspaceError("An account was erased during this fit, so its result was discarded. Run it again.")


def _last_erasure(folder: Path) -> bytes:
    path = folder / _ERASURE
    return path.read_bytes() if path.exists() else b""


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    if not database.stamp(folder):
        raise EmptyWorkspaceError(folder)
    with naming_disk_faults(f"use {folder / _FOLDER}"):
        (folder / _FOLDER).mkdir(exist_ok=True)
        yield
