"""Keeping only the commonest of many things, so that the work stays bounded on large data."""

import numpy as np


def commonest(counts: np.ndarray, most: int) -> np.ndarray:
    """The positions of up to `most` of the largest counts, in order of position. A count of 0 is never chosen."""
    kept = min(np.count_nonzero(counts), most)
    return np.sort(np.argsort(-counts, kind="stable")[:kept])


def most_shared(users: np.ndarray, most: int) -> np.ndarray:
    """The `commonest` of the things that have several users. What one account alone has links it to nobody."""
    return commonest(np.where(users > 1, users, 0), most)
