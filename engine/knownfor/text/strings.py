"""Text in the one Arrow layout that the rest of the engine computes on."""

import pandas as pd
import pyarrow as pa


def arrow_text(texts: pd.Series | pd.Index | list[str]) -> pa.LargeStringArray:
    values = pa.array(pd.array(texts, dtype="str")).cast(pa.large_string())
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
