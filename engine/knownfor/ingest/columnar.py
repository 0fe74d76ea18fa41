"""Typed columns: Parquet files and pandas frames."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from knownfor.errors import InputError
from knownfor.ingest.sheet import Sheet, cell_text, make_batch
from knownfor.ingest.tables import recognise

if TYPE_CHECKING:
    import pandas as pd


def read_parquet(source: str, content: bytes) -> Iterator[Sheet]:
    file = parquet.ParquetFile(pa.BufferReader(content))
    header = recognise(source, file.schema_arrow.names)

    def batches() -> Iterator[pa.Table]:
        done = 0
        for batch in file.iter_batches(1 << 20, columns=[header.cells[at] for at in header.positions.values()]):
            columns = {name: _text(source, name, batch[header.cells[at]]) for name, at in header.positions.items()}
            yield make_batch(columns, np.arange(len(batch)) + done + 1)
            done += len(batch)

    yield Sheet(source, header, batches())


def read_frame(source: str, frame: "pd.DataFrame") -> Iterator[Sheet]:
    header = recognise(source, [str(name) for name in frame.columns])
    columns = {}
    for name, at in header.positions.items():
        values = frame.iloc[:, at]
        if values.dtype == object:  # May mix numbers and text.
            values = values.map(cell_text, na_action="ignore")
        columns[name] = _text(source, name, pa.array(values, from_pandas=True))
    yield Sheet(source, header, iter([make_batch(columns, np.arange(len(frame)) + 1)]))


def _text(source: str, name: str, values: pa.Array) -> pa.Array:
    if pa.types.is_nested(values.type):
        raise InputError(f"{source}: the {name} column holds lists or records. Give it one value a row.")
    if pa.types.is_floating(values.type):
        return pa.array([cell_text(value) for value in values.to_pylist()], pa.string())
    return values.cast(pa.large_string())
