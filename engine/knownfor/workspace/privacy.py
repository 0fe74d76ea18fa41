"""The pseudonym switch and its key. They are files, so that asking costs nothing and switching outdates no run."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knownfor.errors import MissingDataError, WorkspaceError
from knownfor.workspace import database

_KEY, _SWITCH = "pseudonyms.key", "pseudonyms.on"
_KEY_BYTES = 32


def uses_pseudonyms(folder: Path) -> bool:
    return (folder / _SWITCH).exists()


def switch_pseudonyms(folder: Path, on: bool) -> None:
    with _writing(folder):
        if on:
            (folder / _SWITCH).touch()
        else:
            (folder / _SWITCH).unlink(missing_ok=True)


def pseudonym_key(folder: Path) -> bytes:
    """Made on first use, readable by its owner alone."""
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


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    if not database.stamp(folder):
        raise MissingDataError(f"The workspace at {folder} is empty. Import some files first.")
    try:
        yield
    except OSError as error:
        raise WorkspaceError(f"Cannot use {error.filename}: {error.strerror}. Check its permissions.") from error
