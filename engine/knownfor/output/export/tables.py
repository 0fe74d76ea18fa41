"""Tables as CSV, Parquet or xlsx, in which nobody's text can become a spreadsheet formula."""

import codecs
import io
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_integer_dtype, is_numeric_dtype

from knownfor.core.columns import Kind, names_holding
from knownfor.core.errors import InputError
from knownfor.output.columns import declared_columns

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

XLSX_ROWS = 1_048_575
_ROWS_A_PART = 100_000
_PARTS_AT_ONCE = 4
_EXCEL_DIGITS = 15
_NARROWEST_COLUMN = 8
_WIDEST_COLUMN = 60
_ROWS_MEASURED_FOR_WIDTH = 200
_GENERAL_FORMAT = "General"
_ID_KINDS = (Kind.ACCOUNT_ID, Kind.OTHER_ID)
_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
# Scripts join on ids and handles, so those that cannot call a function stay as they are.
_PLAIN_NAME = r"[+\-@][\w.@\-]*"


def has_long_ids(frame: pd.DataFrame) -> bool:
    """Whether Excel would round some id, if it opened the table as CSV."""
    ids = (frame[name].astype("str") for name in names_holding(declared_columns(frame), *_ID_KINDS))
    return any(values.str.fullmatch(rf"\d{{{_EXCEL_DIGITS + 1},}}").any() for values in ids)


def csv_parts(frame: pd.DataFrame) -> Iterator[bytes]:
    """In parts, since a large table's text takes more room than the table."""
    header = _without_formulas(frame.columns.to_series())
    quoting = "needed" if header.str.contains('[,"\r\n]').any() else "none"
    ids_and_handles = names_holding(declared_columns(frame), *_ID_KINDS, Kind.HANDLE)

    def text_from(start: int) -> bytes:
        part = frame.iloc[start : start + _ROWS_A_PART]
        for name in part.select_dtypes(["str", "string", "category", "object"]):
            part[name] = _without_formulas(part[name], are_names=name in ids_and_handles)
        part.columns = header
        content = io.BytesIO()
        options = arrow_csv.WriteOptions(include_header=not start, quoting_header=quoting)
        arrow_csv.write_csv(pa.Table.from_pandas(part, preserve_index=False), content, options)
        return content.getvalue()

    yield codecs.BOM_UTF8  # Without it, Excel reads the file in the system's own encoding.
    starts = range(0, max(len(frame), 1), _ROWS_A_PART)
    with ThreadPoolExecutor(_PARTS_AT_ONCE) as pool:
        for first in range(0, len(starts), _PARTS_AT_ONCE):
            yield from pool.map(text_from, starts[first : first + _PARTS_AT_ONCE])


def _without_formulas(values: pd.Series, are_names: bool = False) -> pd.Series:
    """Puts an apostrophe before any text that a spreadsheet would read as a formula."""
    text = values.astype("str")
    # Most texts start with a letter or a digit, and that is seen much sooner than by a pattern.
    risky = ~text.str[:1].str.isalnum() & text.notna()
    doubtful = text[risky]
    is_formula = doubtful.str.contains(_FORMULA)
    risky[risky] = (is_formula & ~doubtful.str.fullmatch(_PLAIN_NAME) if are_names else is_formula).to_numpy()
    return text.mask(risky, "'" + text) if risky.any() else text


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
        sheet = book.add_worksheet("Knownfor")
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for column, (name, values) in enumerate(frame.items()):
            sheet.write_string(0, column, str(name), bold)
            _write_column(book, sheet, column, values.reset_index(drop=True).dropna())
    return content.getvalue()


def _write_column(book: "Workbook", sheet: "Worksheet", column: int, values: pd.Series) -> None:
    values, write, number_format = _cells(sheet, values)
    lengths = [_NARROWEST_COLUMN, len(str(values.name))]
    if number_format != _GENERAL_FORMAT:
        lengths += [len(str(value)) for value in values[:_ROWS_MEASURED_FOR_WIDTH]]
    cell_format = book.add_format({"num_format": number_format})
    sheet.set_column(column, column, min(max(lengths), _WIDEST_COLUMN) + 2, cell_format)
    for row, value in zip((values.index + 1).tolist(), values.tolist(), strict=True):
        write(row, column, value, cell_format)


def _cells(sheet: "Worksheet", values: pd.Series) -> tuple[pd.Series, Callable[..., int], str]:
    """The values, their typed writer and their format. The untyped writer would make formulas and links of text."""
    if is_bool_dtype(values):
        return values, sheet.write_boolean, _GENERAL_FORMAT
    if is_datetime64_any_dtype(values):
        return values, sheet.write_datetime, "yyyy-mm-dd hh:mm:ss"
    would_be_rounded = is_integer_dtype(values) and (values.abs() >= 10**_EXCEL_DIGITS).any()
    if is_numeric_dtype(values) and not would_be_rounded:
        return values[np.isfinite(values)], sheet.write_number, _GENERAL_FORMAT
    # Formatted as text, an id keeps its digits even when its cell is edited.
    return values.astype("str"), sheet.write_string, "@"


WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {".csv": _csv, ".parquet": _parquet, ".xlsx": _xlsx}
