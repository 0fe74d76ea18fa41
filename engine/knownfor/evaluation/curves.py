"""Cumulative distributions, thinned for drawing."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

_POINTS = 200


def cumulative_shares(groups: Mapping[str, np.ndarray], value: str, size: str) -> pd.DataFrame:
    """A curve for each group that has values: the `share` of the group at or below each value.

    `value` names the column of the values, and `size` the column of the group's size.
    """
    curves = []
    for group, values in groups.items():
        if len(values):
            steps = np.unique(np.quantile(values, np.linspace(0, 1, _POINTS), method="inverted_cdf"))
            share = np.searchsorted(np.sort(values), steps, side="right") / len(values)
            curves.append(pd.DataFrame({"group": group, size: len(values), value: steps, "share": share}))
    if not curves:
        return pd.DataFrame(columns=["group", size, value, "share"])
    return pd.concat(curves, ignore_index=True)
