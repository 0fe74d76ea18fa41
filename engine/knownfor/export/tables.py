"""Tables as CSV, Parquet or xlsx, in which nobody's text can become a spreadsheet formula."""

import io
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv

from knownfor.errors import InputError
from knownfor.files import replacing

XLSX_ROWS = 1_048_575
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# Scripts join on ids and handles, so those that cannot call a function or reach a cell's contents stay as they are.
_PLAIN_NAME = r"[+\-@][\w.@\-]*"


def _csv(frame: pd.DataFrame) -> bytes:
    safe = frame.copy(deep=False)
    for name in frame.select_dtypes(["str", "category"]):
        text = frame[name].astype("str")
        risky = text.str.contains(_FORMULA)
        if name.endswith(("_id", "handle")):
            risky &= ~text.str.fullmatch(_PLAIN_NAME)
        safe[name] = text.mask(risky, "'" + text) if risky.any() else text
    content = io.BytesIO()
    options = arrow_csv.WriteOptions(quoting_header="none")
    arrow_csv.write_csv(pa.Table.from_pandas(safe, preserve_index=False), content, options)
    return content.getvalue()


def _parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=False)


def _xlsx(frame: pd.DataFrame) -> bytes:
    if len(frame) > XLSX_ROWS:
        raise InputError(f"A worksheet holds {XLSX_ROWS:,} rows and this table has {len(frame):,}. Use CSV or Parquet.")
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        sheet = writer.book.add_worksheet("Knownfor")
        # Left to itself, the library turns text into formulas and links.
        sheet.add_write_handler(
            str, lambda sheet, row, column, text, *style: sheet.write_string(row, column, text, *style) if text else 0
        )
        frame.to_excel(writer, sheet_name="Knownfor", index=False, freeze_panes=(1, 0))
    return content.getvalue()


WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {".csv": _csv, ".parquet": _parquet, ".xlsx": _xlsx}


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"Cannot tell which format {path.name} should have. End it with one of: {', '.join(WRITERS)}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path.name}: there is no folder {path.parent}. Create it first.")


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write in the format that the path's ending names."""
    check_destination(path)
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(WRITERS[path.suffix.lower()](frame))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
