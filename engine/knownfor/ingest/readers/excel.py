"""Workbooks: every sheet that has anything in it."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import IO

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from knownfor.core.errors import InputError
from knownfor.ingest import limits
from knownfor.ingest.batch import Origin, cell_text
from knownfor.ingest.readers.sheet import HEAD_ROWS, ROWS_AT_ONCE, Sheet, cells_of_rows
from knownfor.ingest.readers.workbook_size import too_large


def read_excel(source: str, stream: IO[bytes]) -> Iterator[Sheet]:
    if too_large(stream):
        raise InputError(f"{source} is over {limits.WORKBOOK_BYTES >> 30} GB unpacked. Save it as CSV.")
    stream.seek(0)
    workbook = CalamineWorkbook.from_filelike(stream)
    for name in workbook.sheet_names:
        origin = Origin(f"{source}, sheet {name}" if len(workbook.sheet_names) > 1 else source)
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            if "Cell limit exceeded" not in str(error):
                raise
            raise InputError(
                f"{origin.source} spans over {limits.SHEET_CELLS:,} cells. Delete any stray cell far from the table "
                "(Ctrl+End finds it), or save it as CSV."
            ) from error
        if sheet.height:
            yield Sheet(origin, list(islice(_rows(sheet), HEAD_ROWS)), partial(_read, sheet))


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([cell_text(value) for value in row] for row in sheet.iter_rows())


def _read(sheet: CalamineSheet, first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
    rows = islice(enumerate(_rows(sheet), start=1), first, None)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        yield cells_of_rows(width, wanted, batch)
