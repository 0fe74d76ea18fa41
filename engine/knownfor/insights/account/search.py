"""Finding accounts by id, handle or name."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.data.dataset import Dataset

_WORD_START_WEIGHT = 3
"""A match at the start of a word counts as much as having this many times the curators."""
_SEPARATORS = r"[\s_.\-@]+"


def _plain(texts: pd.Index) -> pd.Index:
    """Without letter case or accents."""
    plain = pd.Series(texts.fillna("").str.lower())
    accented = ~plain.str.isascii()
    plain[accented] = plain[accented].str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True)
    return pd.Index(plain)


def best_known(data: Dataset) -> np.ndarray:
    """Accounts from the best example down: listed, located and active ones, the most listed first."""
    curators = data.listings.curator_counts
    size = len(data.accounts)
    posts = np.bincount(data.posts.author, minlength=size)
    is_curator = np.diff(data.listings.pairs.indptr) > 0
    kinds_of_evidence = np.sum([is_curator, posts > 0, data.accounts.located], axis=0)
    return np.lexsort((-posts, -curators, -kinds_of_evidence, curators == 0))


@dataclass(frozen=True)
class Directory:
    data: Dataset

    @cached_property
    def _spellings(self) -> tuple[pd.Index, pd.Index]:
        return _plain(self.data.accounts.labels.str.removeprefix("@")), _plain(self.data.accounts.names)

    @cached_property
    def _words(self) -> pd.Index:
        """Each account's handle and name, with a space before every word."""
        handles, names = self._spellings
        return (" " + handles + " " + names).str.replace(_SEPARATORS, " ", regex=True)

    @cached_property
    def _letters(self) -> pd.Index:
        handles, names = (spellings.str.replace(_SEPARATORS, "", regex=True) for spellings in self._spellings)
        return handles + " " + names

    def search(self, text: str, most: int = 50) -> pd.DataFrame:
        """The accounts that have all the text's words, in any order. Empty text matches all.

        One with that very id, handle or name comes first, and then the most listed.
        """
        accounts = self.data.accounts
        curators = self.data.listings.curator_counts
        [wanted] = _plain(pd.Index([text.strip().removeprefix("@")], dtype="str"))
        words = re.sub(_SEPARATORS, " ", wanted).split() or [wanted]
        same_id = accounts.ids == text.strip()
        holds_all = np.all([self._letters.str.contains(word, regex=False) for word in words], axis=0)
        found = np.flatnonzero(same_id | holds_all)
        starts_a_word = self._words[found].str.contains(" " + words[0], regex=False)
        weight = (1 + curators[found]) * np.where(starts_a_word, _WORD_START_WEIGHT, 1)
        same_spelling = np.any([spellings[found] == wanted for spellings in self._spellings], axis=0) & bool(wanted)
        best = found[np.lexsort((-weight, ~same_spelling, ~same_id[found]))[:most]]
        table = accounts.describe(best).assign(name=accounts.names.take(best), curators=curators[best])
        table.attrs["notes"] = [f"{len(found):,} of {len(accounts):,} accounts match."]
        return table
