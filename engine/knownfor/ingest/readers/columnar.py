"""Typed columns: Parquet files and pandas frames."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from knownfor.core.errors import InputError
from knownfor.ingest.batch import Origin, cell_text
from knownfor.ingest.mapping.names import has_role
from knownfor.ingest.readers.json_shapes import Flattener
from knownfor.ingest.readers.sheet import HEAD_ROWS, SAMPLED_CHARACTERS, Sheet, cells_of
from knownfor.ingest.sources.files import UnpackingBudget

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 1 << 18
_BYTES_AT_ONCE = 64 << 20
_LARGE_FLOAT = 1e9
"""From here on Arrow may write a float with an exponent, which would spoil an id or a time."""
_open_parquet = partial(parquet.ParquetFile, buffer_size=1 << 20, pre_buffer=False)


def read_parquet(source: str, stream: IO[bytes]) -> Iterator[Sheet]:
    origin = Origin(source)
    size = stream.seek(0, os.SEEK_END)
    file = _open_parquet(stream)
    names = _flat(file.schema_arrow.empty_table()).column_names
    declared_bytes = sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups))
    UnpackingBudget(source, lambda: size).spend(declared_bytes)

    def read(first: int, width: int, wanted: Sequence[int]) -> Iterator[pa.Table]:
        chosen = [names[at] for at in wanted]
        budget = UnpackingBudget(source, lambda: size)
        rows_that_fit = _BYTES_AT_ONCE // (_most_dictionary_bytes(stream, file, chosen) + 1) + 1
        done = 0
        for batch in file.iter_batches(min(_ROWS_AT_ONCE, rows_that_fit), columns=chosen):
            budget.spend(batch.nbytes)
            flat = _flat(pa.table(batch))
            columns = {at: _text(origin, names[at], flat[names[at]]) for at in wanted}
            yield cells_of(columns, np.arange(len(batch)) + done + 1)
            done += len(batch)

    first_batch = next(file.iter_batches(HEAD_ROWS), None)
    first_rows = [] if first_batch is None else _flat(pa.table(first_batch)).to_pylist()
    shown = [[cell_text(row[name])[:SAMPLED_CHARACTERS] for name in names] for row in first_rows]
    yield Sheet(origin, [names, *shown], read, titled=False)


def _flat(table: pa.Table) -> pa.Table:
    """With a column such as author.id for each field of a record."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _most_dictionary_bytes(stream: IO[bytes], file: parquet.ParquetFile, names: list[str]) -> int:
    """The most bytes that one row can take from the columns' dictionaries, whose texts are stored only once."""
    texts = [column.path for column in file.schema if column.path in names and column.physical_type == "BYTE_ARRAY"]
    if not texts:
        return 0
    with_dictionaries = _open_parquet(stream, metadata=file.metadata, read_dictionary=texts)
    most = 0
    for group in range(file.num_row_groups):
        row = next(with_dictionaries.iter_batches(1, [group], texts), None)
        if row is not None:
            dictionaries = [column.dictionary for column in row.columns if pa.types.is_dictionary(column.type)]
            most = max(most, sum(pc.max(pc.binary_length(words)).as_py() or 0 for words in dictionaries))
    return most


def read_frame(origin: Origin, frame: "pd.DataFrame") -> Sheet:
    frame = _with_fields_as_columns(frame)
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

    shown = [[cell_text(value) for value in row] for row in frame.head(HEAD_ROWS).itertuples(index=False)]
    return Sheet(origin, [names, *shown], read, titled=False)


def _with_fields_as_columns(frame: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    nested = [name for name, values in frame.head(HEAD_ROWS).items() if dict in set(map(type, values))]
    if not nested:
        return frame
    fields = pd.DataFrame(Flattener().rows(frame[nested].to_dict("records")), frame.index, dtype=object)
    fields = fields.drop(columns=nested, errors="ignore")
    return pd.concat([frame.drop(columns=nested), fields], axis=1)


def _text(origin: Origin, name: str, values: pa.Array) -> pa.Array:
    if pa.types.is_nested(values.type):
        if has_role([name], "hashtags"):
            return pa.array(map(cell_text, values.to_pylist()), pa.string())
        raise InputError(f"{origin.source}: the {name} column holds lists or records. Give it one value a row.")
    if pa.types.is_floating(values.type) and (pc.max(pc.abs(values)).as_py() or 0) >= _LARGE_FLOAT:
        return pa.array([cell_text(value) for value in values.to_pylist()], pa.string())
    return values.cast(pa.large_string())
