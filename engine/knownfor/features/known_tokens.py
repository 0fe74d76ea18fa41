"""Tokenising each distinct text once, whichever filter, model or later import asks for it."""

import numpy as np
import pandas as pd

from knownfor.data.cache import ArrayCache
from knownfor.text.strings import text_hashes
from knownfor.text.tokens import Tokens, tokenise


def cached_tokens(texts: pd.Series, cache: ArrayCache) -> Tokens:
    """The same as `tokenise` gives."""
    if not cache.text_files:
        return tokenise(texts)
    wanted = text_hashes(texts)
    stored = cache.read_texts()
    hashes = stored["hashes"] if stored else np.zeros(0, np.uint64)
    known = Tokens.unpacked(stored) if stored else tokenise(texts.iloc[:0])
    row = pd.Index(hashes).get_indexer(wanted)
    missing = np.flatnonzero(row < 0)
    if len(missing):
        new_hashes, first, number = np.unique(wanted[missing], return_index=True, return_inverse=True)
        row[missing] = len(hashes) + number
        known = known.followed_by(tokenise(texts.iloc[missing[first]]))
        cache.write_texts(known.packed() | {"hashes": np.concatenate([hashes, new_hashes])})
    return known.take(row)
