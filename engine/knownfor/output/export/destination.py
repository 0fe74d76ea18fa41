"""Where a result is written: checked before the work, and never left half done."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from knownfor.core.errors import InputError, naming_disk_faults
from knownfor.core.files import replacing

TABLE_ENDINGS = (".csv", ".parquet", ".xlsx")
EXPORT_ENDINGS = (*TABLE_ENDINGS, ".geojson", ".gexf")
REPORT_ENDINGS = (".html", ".htm")


def checked_destination(given: str | os.PathLike[str], endings: Sequence[str]) -> Path:
    path = Path(given).expanduser()
    if path.suffix.lower() not in endings:
        raise InputError(f"Cannot tell which format {path.name} should have. End it with one of: {', '.join(endings)}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path.name}: there is no folder {path.parent}. Create it first.")
    return path


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    with naming_disk_faults(f"write {path}"), replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)
