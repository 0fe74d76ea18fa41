"""Cumulative distributions, thinned for drawing."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

_POINTS = 200


def cumulative_shares(groups: Mapping[str, np.ndarray], value: str, size: str) -> pd.DataFrame:
    """For each group that has values: its `size`, and the `share` of it at or below each `value`."""
    curves = []
    for group, values in groups.items():
        if len(values):
            steps = np.unique(np.quantile(values, np.linspace(0, 1, _POINTS), method="inverted_cdf"))
            share = np.searchsorted(np.sort(values), steps, side="right") / len(values)
            curves.append(pd.DataFrame({"group": group, size: len(values), value: steps, "share": share}))
    return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame(columns=["group", size, value, "share"])
