"""Workbooks: every sheet that has anything in it."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import IO

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from knownfor.errors import InputError
from knownfor.ingest import limits
from knownfor.ingest.batch import Origin, cell_text
from knownfor.ingest.sheet import HEAD_ROWS, ROWS_AT_ONCE, Sheet, cells_of_rows

_SHARED_TEXTS = "xl/sharedStrings.xml"
_SHARING_CELL = re.compile(rb"""t=["']s["'][^<]{1,200}<(?:\w+:)?v>(\d{1,9})<""")
_SHORTEST_CELL = len('<c t="s"><v>0</v></c>')


def read_excel(source: str, stream: IO[bytes]) -> Iterator[Sheet]:
    if zipfile.is_zipfile(stream) and _too_large(zipfile.ZipFile(stream)):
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


def _too_large(workbook: zipfile.ZipFile) -> bool:
    """Each cell gets its own copy of a text that the file stores once, and calamine aborts if memory runs out."""
    stored = sum(member.file_size for member in workbook.infolist())
    room = limits.WORKBOOK_BYTES - stored
    if room < 0 or _SHARED_TEXTS not in workbook.namelist():
        return room < 0
    lengths = list(map(len, re.split(rb"</(?:\w+:)?si>", workbook.read(_SHARED_TEXTS))))
    if max(lengths) * stored / _SHORTEST_CELL < room:
        return False
    for name in (name for name in workbook.namelist() if name.startswith("xl/worksheets/")):
        with workbook.open(name) as sheet:
            while room >= 0 and (chunk := sheet.read(1 << 22)):
                room -= sum(lengths[at] for at in map(int, _SHARING_CELL.findall(chunk)) if at < len(lengths))
    return room < 0


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([cell_text(value) for value in row] for row in sheet.iter_rows())


def _read(sheet: CalamineSheet, first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
    rows = islice(enumerate(_rows(sheet), start=1), first, None)
    while some := list(islice(rows, ROWS_AT_ONCE)):
        yield cells_of_rows(width, wanted, some)
