"""Which themes are emerging or fading in one period, against the periods before it."""

import numpy as np
import pandas as pd

EARLIER_PERIODS = 3
_FACTOR = 2
_FEWEST_POSTS = 3
SLACK = 0.25
"""A collection that misses less than this share of a period is taken to cover it."""


def covered(bounds: np.ndarray, first: np.datetime64, last: np.datetime64) -> np.ndarray:
    """How much of each period between neighbouring `bounds` lies from `first` to `last`."""
    share = np.diff(np.clip(bounds, first, last)) / np.diff(bounds)
    return np.where(share > 1 - SLACK, 1, share)


def judge(counts: np.ndarray, cover: np.ndarray) -> pd.DataFrame:
    """For each theme's posts in some periods, its `trend` in the last one, which may be missing.

    `earlier_posts` is what the earlier periods had in as much time as was collected of the last.
    """
    now = counts[:, -1]
    earlier_cover = cover[:-1].sum()
    earlier = counts[:, :-1].sum(axis=1) * (
        cover[-1] / earlier_cover if earlier_cover > SLACK and cover[-1] else np.nan
    )
    emerging = (now >= _FEWEST_POSTS) & (now >= _FACTOR * earlier)
    fading = (earlier >= _FEWEST_POSTS) & (earlier >= _FACTOR * now)
    trend = pd.Series(np.where(emerging, "emerging", "fading")).where(emerging | fading)
    return pd.DataFrame({"posts": now.astype(int), "earlier_posts": earlier, "trend": trend, "change": now - earlier})
