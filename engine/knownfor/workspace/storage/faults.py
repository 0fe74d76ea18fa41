"""DuckDB's errors about its files, as lines that a user can act on."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from knownfor.core.errors import NewerVersionError, WorkspaceError, disk_fault

_DAMAGE = ("not a valid DuckDB", "Corrupt database", "Could not read enough bytes")


def damaged(path: Path) -> WorkspaceError:
    return WorkspaceError(f"{path} is damaged, or is not Knownfor's. Restore it from a backup.")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise WorkspaceError(
            f"There is too little memory, or too little space in {tempfile.gettempdir()}. Free some and try again."
        ) from error
    except duckdb.Error as error:
        message = str(error)
        if "newer version of DuckDB" in message:
            raise NewerVersionError(str(path)) from error
        if any(sign in message for sign in _DAMAGE):
            raise damaged(path) from error
        if isinstance(error, duckdb.IOException | duckdb.FatalException | duckdb.TransactionException):
            # DuckDB's first line ends in the system's own words, after the quoted path.
            cause = message.splitlines()[0].rpartition('": ')[2].rstrip(".")
            raise disk_fault(f"use {path}", cause) from error
        raise
