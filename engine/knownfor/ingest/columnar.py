"""Typed columns: Parquet files and pandas frames."""

from collections.abc import Iterator, Sequence
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from knownfor.errors import InputError
from knownfor.ingest.batch import Origin, cell_text
from knownfor.ingest.sheet import Sheet, cells_of

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 1 << 18
_SHOWN = 5


def read_parquet(origin: Origin, stream: IO[bytes]) -> Sheet:
    file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    names = file.schema_arrow.names

    def read(first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
        done = 0
        for batch in file.iter_batches(_ROWS_AT_ONCE, columns=[names[at] for at in wanted]):
            columns = {at: _text(origin, names[at], batch[names[at]]) for at in wanted}
            yield cells_of(columns, np.arange(len(batch)) + done + 1)
            done += len(batch)

    shown: list[dict] = next((batch.to_pylist() for batch in file.iter_batches(_SHOWN)), [])
    return Sheet(origin, [names, *([cell_text(row[name]) for name in names] for row in shown)], read, titled=False)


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
