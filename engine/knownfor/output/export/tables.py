"""Tables as CSV, Parquet or xlsx, in which nobody's text can become a spreadsheet formula."""

import io
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_integer_dtype, is_numeric_dtype

from knownfor.core.errors import InputError

XLSX_ROWS = 1_048_575
_ROWS_A_PART = 250_000
_EXCEL_DIGITS = 15
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# Scripts join on ids and handles, so those that cannot call a function stay as they are.
_PLAIN_NAME = r"[+\-@][\w.@\-]*"


def has_long_ids(frame: pd.DataFrame) -> bool:
    """Whether Excel would round some id, if it opened the table as CSV."""
    ids = (frame[name].astype("str") for name in frame if str(name).endswith("_id"))
    return any(values.str.fullmatch(rf"\d{{{_EXCEL_DIGITS + 1},}}").any() for values in ids)


def _disarmed(values: pd.Series, are_names: bool = False) -> pd.Series:
    text = values.astype("str")
    risky = text.str.contains(_FORMULA)
    if are_names:
        risky &= ~text.str.fullmatch(_PLAIN_NAME)
    return text.mask(risky, "'" + text) if risky.any() else text


def csv_parts(frame: pd.DataFrame) -> Iterator[bytes]:
    """In parts, since a large table's text takes more room than the table."""
    header = _disarmed(frame.columns.to_series())
    quoting = "needed" if header.str.contains('[,"\r\n]').any() else "none"
    for start in range(0, max(len(frame), 1), _ROWS_A_PART):
        safe, content = frame.iloc[start : start + _ROWS_A_PART], io.BytesIO()
        for name in safe.select_dtypes(["str", "string", "category", "object"]):
            safe[name] = _disarmed(safe[name], str(name).endswith(("_id", "handle")))
        safe.columns = header
        options = arrow_csv.WriteOptions(include_header=not start, quoting_header=quoting)
        arrow_csv.write_csv(pa.Table.from_pandas(safe, preserve_index=False), content, options)
        yield content.getvalue()


def _csv(frame: pd.DataFrame) -> bytes:
    return b"".join(csv_parts(frame))


def _parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=False)


def _xlsx(frame: pd.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    if len(frame) > XLSX_ROWS:
        raise InputError(f"A worksheet holds {XLSX_ROWS:,} rows and this table has {len(frame):,}. Use CSV or Parquet.")
    content = io.BytesIO()
    with Workbook(content, {"use_zip64": True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet("Knownfor"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, (name, values) in enumerate(frame.items()):
            values, write, style = _cells(sheet, values.reset_index(drop=True).dropna())
            width = max(len(str(name)), *(len(str(value)) for value in values[:200] if style != "General"), 8)
            cell_format = book.add_format({"num_format": style})
            sheet.set_column(column, column, min(width, 60) + 2, cell_format)
            sheet.write_string(0, column, str(name), bold)
            for row, value in zip((values.index + 1).tolist(), values.tolist(), strict=True):
                write(row, column, value, cell_format)
    return content.getvalue()


def _cells(sheet: Any, values: pd.Series) -> tuple[pd.Series, Callable[..., int], str]:
    """The values, their typed writer and their format. The untyped writer would make formulas and links of text."""
    if is_bool_dtype(values):
        return values, sheet.write_boolean, "General"
    if is_datetime64_any_dtype(values):
        return values, sheet.write_datetime, "yyyy-mm-dd hh:mm:ss"
    if is_numeric_dtype(values) and not (is_integer_dtype(values) and (values.abs() >= 10**_EXCEL_DIGITS).any()):
        return values[np.isfinite(values)], sheet.write_number, "General"
    # Formatted as text, an id keeps its digits even when its cell is edited.
    return values.astype("str"), sheet.write_string, "@"


WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {".csv": _csv, ".parquet": _parquet, ".xlsx": _xlsx}
