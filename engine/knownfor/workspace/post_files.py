"""Which imported file each post came from."""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from knownfor.workspace.summary import past_imports

FILE_KEY = "((import_id::BIGINT << 32) + part)"


def file_names(db: DuckDBPyConnection) -> dict[int, str]:
    """By `FILE_KEY`. A name that an earlier file has too is followed by the number of its import and file."""
    query = f"SELECT import_id, list(DISTINCT {FILE_KEY}) FROM post_rows WHERE NOT embedded GROUP BY 1 ORDER BY 1"
    receipts = {past.receipt.number: past.receipt for past in past_imports(db)}
    names: dict[str, int] = {}
    for number, keys in db.execute(query).fetchall():
        files = receipts[number].files if number in receipts else []
        sources = [file.source for file in files if file.table == "posts" and file.read > file.skipped]
        for at, key in enumerate(sorted(keys)):
            place = f"import {number}, file {at + 1}"
            # After an erasure some file may have no post left, and then the receipt no longer says which is which.
            name = sources[at] if len(sources) == len(keys) else place
            names[f"{name} ({place})" if name in names else name] = key
    return {key: name for name, key in names.items()}


def files_of(keys: np.ndarray, names: dict[int, str]) -> pd.Categorical:
    return pd.Categorical.from_codes(pd.Index(list(names), dtype="int64").get_indexer(keys), list(names.values()))
