"""A result table that is compressed as it grows, since as one frame it could outweigh the model."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from knownfor.core import checksums

_ROWS_PER_GROUP = 50_000
"""Few enough that reading one account's rows is quick."""


@dataclass(frozen=True)
class PackedTable:
    parquet: pa.Buffer

    @classmethod
    def of(cls, frames: Iterable[pd.DataFrame]) -> "PackedTable":
        """From frames with the same columns."""
        sink = pa.BufferOutputStream()
        writer = None
        with ExitStack() as stack:
            for frame in frames:
                table = pa.Table.from_pandas(frame, preserve_index=False)
                writer = writer or stack.enter_context(_writer(sink, table.schema))
                writer.write_table(table, _ROWS_PER_GROUP)
            if writer:
                writer.add_key_value_metadata({"checksum": checksums.BLANK})
        return cls(sink.getvalue())


def _writer(sink: pa.BufferOutputStream, schema: pa.Schema) -> pq.ParquetWriter:
    """Scores seldom repeat, and rows are looked up by account, so other dictionaries and statistics only cost time."""
    repeating = [field.name for field in schema if not pa.types.is_floating(field.type)]
    return pq.ParquetWriter(sink, schema, use_dictionary=repeating, write_statistics=["account_id"])


def write_parquet(table: pd.DataFrame | PackedTable, path: Path) -> None:
    packed = table if isinstance(table, PackedTable) else PackedTable.of([table])
    path.write_bytes(packed.parquet)
    checksums.seal(path)
