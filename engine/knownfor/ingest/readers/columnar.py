"""Typed columns: Parquet files and pandas frames."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from knownfor.core.errors import InputError
from knownfor.ingest.batch import Origin, cell_text
from knownfor.ingest.readers.sheet import Sheet, cells_of
from knownfor.ingest.sources.walk import Budget

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 1 << 18
_BYTES_AT_ONCE = 64 << 20
_SHOWN = 5
_opened = partial(parquet.ParquetFile, buffer_size=1 << 20, pre_buffer=False)


def read_parquet(source: str, stream: IO[bytes]) -> Iterator[Sheet]:
    origin, size = Origin(source), partial(int, stream.seek(0, os.SEEK_END))
    file = _opened(stream)
    names, groups = file.schema_arrow.names, map(file.metadata.row_group, range(file.num_row_groups))
    Budget(source, size).spend(sum(group.total_byte_size for group in groups))

    def read(first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
        done, chosen, budget = 0, [names[at] for at in wanted], Budget(source, size)
        at_once = min(_ROWS_AT_ONCE, _BYTES_AT_ONCE // (_longest_repeats(stream, file, chosen) + 1) + 1)
        for batch in file.iter_batches(at_once, columns=chosen):
            budget.spend(batch.nbytes)
            columns = {at: _text(origin, names[at], batch[names[at]]) for at in wanted}
            yield cells_of(columns, np.arange(len(batch)) + done + 1)
            done += len(batch)

    shown: list[dict] = next((batch.to_pylist() for batch in file.iter_batches(_SHOWN)), [])
    yield Sheet(origin, [names, *([cell_text(row[name]) for name in names] for row in shown)], read, titled=False)


def _longest_repeats(stream: IO[bytes], file: parquet.ParquetFile, names: list[str]) -> int:
    """The most bytes that one row can take from the columns' dictionaries, whose texts are stored only once."""
    texts = [column.path for column in file.schema if column.path in names and column.physical_type == "BYTE_ARRAY"]
    coded, longest = _opened(stream, metadata=file.metadata, read_dictionary=texts), 0
    for group in range(file.num_row_groups if texts else 0):
        for row in islice(coded.iter_batches(1, [group], texts), 1):
            words = (column.dictionary for column in row.columns if pa.types.is_dictionary(column.type))
            longest = max(longest, sum(pc.max(pc.binary_length(own)).as_py() or 0 for own in words))
    return longest


def read_frame(origin: Origin, frame: "pd.DataFrame") -> Sheet:
    names = [str(name) for name in frame.columns]

    def read(first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
        columns = {}
        for at in wanted:
            values = frame.iloc[:, at]
            if values.dtype == object:  # May mix numbers and text.
                values = values.map(cell_text, na_action="ignore")
            columns[at] = _text(origin, names[at], pa.array(values, from_pandas=True))
        cells = cells_of(columns, np.arange(len(frame)) + 1)
        for start in range(0, len(cells), _ROWS_AT_ONCE):
            yield pa.Table.from_batches(cells.slice(start, _ROWS_AT_ONCE).to_batches())

    shown = [[cell_text(value) for value in row] for row in frame.head(_SHOWN).itertuples(index=False)]
    return Sheet(origin, [names, *shown], read, titled=False)


def _text(origin: Origin, name: str, values: pa.Array) -> pa.Array:
    if pa.types.is_nested(values.type):
        raise InputError(f"{origin.source}: the {name} column holds lists or records. Give it one value a row.")
    if pa.types.is_floating(values.type) and (pc.max(pc.abs(values)).as_py() or 0) >= 1e9:
        return pa.array([cell_text(value) for value in values.to_pylist()], pa.string())
    return values.cast(pa.large_string())
