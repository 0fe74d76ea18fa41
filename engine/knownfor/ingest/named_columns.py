"""Reading a few named columns from one table that is not imported, such as a file of labels."""

from collections.abc import Iterator, Sequence

import pandas as pd
import pyarrow as pa

from knownfor.core.errors import InputError
from knownfor.ingest.batch import Batch
from knownfor.ingest.mapping.names import plain
from knownfor.ingest.mapping.spreadsheets import Mappings
from knownfor.ingest.questions import Answer
from knownfor.ingest.readers.sheet import Sheet
from knownfor.ingest.reading import Reading
from knownfor.ingest.sources.walk import Source

_TABLE = "named columns"


def read_columns(source: Source, names: Sequence[str]) -> tuple[str, pd.DataFrame]:
    """The source's name, and these columns of it as text. It may be anything that an import reads as a sheet."""
    sources = []

    def named_columns(sheet: Sheet, answer: Answer, mappings: Mappings) -> Iterator[Batch]:
        sources.append(sheet.origin.source)
        return (Batch(sheet.origin, _TABLE, cells) for cells in _cells(sheet, names))

    batches = [batch for batch in Reading(interpret=named_columns).batches([source]) if batch.table == _TABLE]
    if not batches:
        name = sources[0] if sources else "The file"
        raise InputError(f"{name} has no rows under the columns {' and '.join(names)}. Name them in its header.")
    for batch in batches:
        unreadable = batch.cells.filter(batch.cells["problem"].is_valid()).to_pylist()
        if unreadable:
            raise InputError(f"Line {unreadable[0]['line']} of {batch.origin.source} has {unreadable[0]['problem']}.")
    table = pa.concat_tables(batch.cells.select(names) for batch in batches)
    return batches[0].origin.source, table.to_pandas().astype("str")


def _cells(sheet: Sheet, names: Sequence[str]) -> Iterator[pa.Table]:
    """Nothing, if no row near the top has all the names."""
    wanted = [plain(name) for name in names]
    for at, row in enumerate(sheet.head):
        header = [plain(cell) for cell in row]
        if set(wanted) <= set(header):
            places = [header.index(name) for name in wanted]
            for cells in sheet.read(at + 1, len(header), sorted(places)):
                yield cells.rename_columns({str(place): name for place, name in zip(places, names, strict=True)})
            return
