"""When each imported file begins and ends, so that the start of a file is not taken for the start of a theme."""

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.posts import Posts
from knownfor.numeric.matrices import indicator
from knownfor.numeric.sparse_rows import unit_rows
from knownfor.tasks.biaswatch.themes.periods import without_strays

_LEAST_GAP = pd.Timedelta(days=1)
_USUAL_GAPS = 5
_ALIKE_FROM = 0.5


def file_numbers(posts: Posts) -> np.ndarray:
    """Posts that came from no file count as one file."""
    return np.zeros(len(posts), int) if posts.file is None else posts.file.codes


def file_spans(posts: Posts) -> pd.DataFrame:
    """Each `file` with dated posts, by its number: their `first_post`, `last_post` and number, the earliest first."""
    times = pd.Series(without_strays(posts.created_at)).groupby(file_numbers(posts))
    spans = times.agg(first_post="min", last_post="max", posts="count").query("posts > 0")
    spans.insert(0, "file", "" if posts.file is None else posts.file.categories.take(spans.index))
    return spans.sort_values("first_post", kind="stable")


def joined_spans(spans: pd.DataFrame, file_of_post: np.ndarray, themes_of_post: sparse.csr_array) -> pd.DataFrame:
    """For each file, the `first_post` and `last_post` of the whole collection that it is a part of.

    A file goes on from another if it starts where that one stops and has much the same themes, as daily files do.
    """
    row = spans.index.get_indexer(file_of_post)
    posts = np.flatnonzero(row >= 0)
    profiles = unit_rows(indicator(row[posts], posts, (len(spans), len(row))) @ themes_of_post).toarray()
    gap = (_USUAL_GAPS * (spans.last_post - spans.first_post) / spans.posts).clip(lower=_LEAST_GAP).to_numpy()
    first, last = spans.first_post.to_numpy(), spans.last_post.to_numpy()
    collection = np.arange(len(spans))
    for at in range(1, len(spans)):
        likeness = profiles[:at] @ profiles[at] * (np.abs(first[at] - last[:at]) <= gap[:at])
        if likeness.max() >= _ALIKE_FROM:
            collection[at] = collection[likeness.argmax()]
    parts = spans.groupby(collection)
    return pd.DataFrame(
        {"first_post": parts.first_post.transform("min"), "last_post": parts.last_post.transform("max")}
    )
