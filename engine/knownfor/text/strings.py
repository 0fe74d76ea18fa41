"""Whole columns of text: in the one Arrow layout that the rest of the engine computes on, and folded."""

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from knownfor.text.grammar import fold


def arrow_text(texts: pd.Series | pd.Index | list[str]) -> pa.LargeStringArray:
    values = pa.array(pd.array(texts, dtype="str")).cast(pa.large_string())
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def text_hashes(texts: pd.Series) -> np.ndarray:
    """A 64-bit number for each text, which is the same in every process."""
    with duckdb.connect() as db:
        hashed = db.from_arrow(pa.table({"text": arrow_text(texts)})).select("hash(text) AS hash")
        return np.asarray(hashed.fetchnumpy()["hash"])


def folded(texts: pd.Series) -> pd.Series:
    """Each text as `fold` spells it. Python sees only those that are not ASCII."""
    lowered = texts.str.lower()
    is_other = ~texts.str.isascii().to_numpy(bool)
    if is_other.any():
        lowered[is_other] = [fold(text) for text in texts[is_other]]
    return lowered
