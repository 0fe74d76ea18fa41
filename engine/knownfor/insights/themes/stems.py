"""The words that say what a text is about, cut to their beginnings so that the forms of a word meet."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.features.post_words import only_where, words_of
from knownfor.text.function_words import function_words
from knownfor.text.tokens import Tokens

_STEM_LETTERS = 5
_FEWEST_TEXTS = 2


class Stems(NamedTuple):
    uses: sparse.csr_array
    """Texts by stems, with a 1 for any use."""
    spellings: pd.Index


def stems_of(words: pd.Index) -> pd.Index:
    """A hashtag has the stem of its word, and accents do not count. A mention stays whole."""
    bare = words.str.removeprefix("#")
    is_plain = bare.str.isascii()
    # Composed again, or a Korean syllable would count as three letters.
    unaccented = (
        bare[~is_plain].str.normalize("NFD").str.replace("[\u0300-\u036f]", "", regex=True).str.normalize("NFC")
    )
    spelt = pd.Series(bare)
    spelt[~is_plain] = unaccented
    return pd.Index(spelt.str[:_STEM_LETTERS]).where(~words.str.startswith("@"), words)


def count_stems(tokens: Tokens) -> Stems:
    """Without function words, lone characters, and stems that only one text has."""
    words = words_of(tokens)
    is_telling = np.asarray(words.vocabulary.str.len() > 1)
    words = only_where(words, is_telling[words.token] & ~function_words(words))
    stem, spellings = pd.factorize(stems_of(words.vocabulary))
    uses = Tokens(spellings, stem.astype(np.int32)[words.token], words.starts).counts(np.arange(len(spellings)))
    uses.data[:] = 1
    shared = np.flatnonzero(np.bincount(uses.indices, minlength=len(spellings)) >= _FEWEST_TEXTS)
    return Stems(uses[:, shared], spellings[shared])
