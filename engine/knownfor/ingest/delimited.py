"""CSV and its relatives: any common separator, a title above the header, line breaks inside quotes."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from knownfor.errors import InputError
from knownfor.ingest.sheet import Sheet, batch_of_rows, make_batch
from knownfor.ingest.tables import HEADER_SEARCH_ROWS, Header, find_header, recognise, resemblance

_SEPARATORS = ",;\t|"
_BLOCK_CHARACTERS = 1 << 24
_MAX_CELL_CHARACTERS = 1 << 24


def read_delimited(source: str, stream: TextIO) -> Iterator[Sheet]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    head = list(islice(stream, HEADER_SEARCH_ROWS))
    readings = [_best_reading(line[:100_000]) for line in head]
    at = find_header([cells for _, cells in readings])
    separator, cells = readings[at]
    header = recognise(source, cells)
    yield Sheet(source, header, _batches(source, header, separator, "".join(head[at + 1 :]), stream, at + 2))


def _best_reading(line: str) -> tuple[str, list[str]]:
    """The separator under which a line most resembles a header, and its cells."""
    readings = [(separator, _loose_cells(line, separator)) for separator in _SEPARATORS]
    return max(readings, key=lambda reading: (resemblance(reading[1]), len(reading[1])))


def _loose_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.strip("\ufeff\n")], delimiter=separator, skipinitialspace=True), [])


def _batches(source: str, header: Header, separator: str, block: str, stream: TextIO, line: int) -> Iterator[pa.Table]:
    while block := block + stream.read(_BLOCK_CHARACTERS) + stream.readline():
        batch = _regular_batch(header, separator, block, line)
        if batch is None:
            rows, lines_read = _irregular_rows(source, separator, block, stream, line)
            batch = batch_of_rows(header, rows)
        else:
            lines_read = len(batch)
        yield batch
        block, line = "", line + lines_read


def _regular_batch(header: Header, separator: str, block: str, line: int) -> pa.Table | None:
    """The block read at full speed, provided that each of its lines is one complete row."""
    block = block.removesuffix("\n")
    if block.rpartition("\n")[2].count('"') % 2 or f'{separator} "' in block:
        return None
    names = [str(at) for at in range(len(header.cells))]
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(block.encode() + b"\n"),
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values='"' in block, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != block.count("\n") + 1:
        return None
    return make_batch({name: table[at] for name, at in header.positions.items()}, np.arange(line, line + len(table)))


def _irregular_rows(
    source: str, separator: str, block: str, stream: TextIO, first_line: int
) -> tuple[list[tuple[int, list[str]]], int]:
    """Each row that starts in the block with its line, and how many lines they took: the last may run on."""
    lines = io.StringIO(block).readlines()
    reader = csv.reader(chain(lines, stream), delimiter=separator, strict=True, skipinitialspace=True)
    rows = []
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise InputError(
                    f"{source}, line {first_line + start}: a quote opens here and is not closed properly, so the rows "
                    'after it cannot be told apart. Close it, or double it ("") inside a quoted value.'
                ) from error
            cells = _loose_cells(lines[start], separator)  # Such as: "Quoted" and more.
        rows.append((first_line + start, cells))
    return rows, reader.line_num
