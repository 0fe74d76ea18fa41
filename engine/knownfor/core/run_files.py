"""Reading a run's files so that damage is noticed. Each holds its own checksum, unless an earlier release wrote it."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from knownfor.core import checksums
from knownfor.core.errors import WorkspaceError

RECORD_FILE = "run.json"
_CHECKSUM = "checksum"
_FILES_REMEMBERED = 4096


class DamagedRunError(WorkspaceError):
    """Takes the run's id."""

    def __str__(self) -> str:
        return f"Run {self.args[0]} is damaged. Delete it, and fit it again."


def record_text(record: dict[str, Any]) -> str:
    return json.dumps(record | {_CHECKSUM: _checksum(record)}, indent=2)


def read_record(folder: Path) -> dict[str, Any] | None:
    """The fields of `run.json`, or None if it is missing or damaged."""
    try:
        record = json.loads((folder / RECORD_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if not isinstance(record, dict):
        return None
    stored = record.pop(_CHECKSUM, None)
    return record if stored is None or stored == _checksum(record) else None


def _checksum(record: dict[str, Any]) -> str:
    """Of the values and not of their layout, since version control may change a text file's line endings."""
    return f"{zlib.crc32(json.dumps(record, sort_keys=True).encode()):08x}"


@contextmanager
def reading_table(path: Path) -> Iterator[None]:
    """Around the reading of a run's table. A fault of the disk itself stays an `OSError`."""
    if checksums.state_of(path) == "damaged":
        _is_sound.cache_clear()  # A failing disk changes a file without changing its dates.
        raise DamagedRunError(path.parent.name)
    try:
        yield
    except (MemoryError, FileNotFoundError):
        raise
    except Exception as error:  # Arrow and pandas fail in many ways on a broken file.
        raise DamagedRunError(path.parent.name) from error


def is_sound_table(path: Path) -> bool:
    """Whether it shows no damage. The answer is remembered until the file changes, as pages ask for every run."""
    try:
        stat = path.stat()
        return _is_sound(path, (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    except OSError:
        return False


@lru_cache(maxsize=_FILES_REMEMBERED)
def _is_sound(path: Path, version: tuple[int, ...]) -> bool:
    from pyarrow import parquet

    if checksums.is_intact(path):
        return True
    try:
        with reading_table(path):
            parquet.read_metadata(path)
    except DamagedRunError:
        return False
    return True
