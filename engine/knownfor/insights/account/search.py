"""Finding accounts by id, handle or name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.data.dataset import Dataset

# How closely an account matches. 0 is not at all.
_CONTAINS = 1
_STARTS_WITH = 2
_SAME_SPELLING = 3
_SAME_ID = 4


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

    def search(self, text: str, most: int = 50) -> pd.DataFrame:
        """Whole matches, then those that start with the text, then those that hold it. Empty text matches all."""
        accounts = self.data.accounts
        curators = self.data.listings.curator_counts
        [wanted] = _plain(pd.Index([text.strip().removeprefix("@")], dtype="str"))
        closeness = np.where(accounts.ids == text.strip(), _SAME_ID, 0)
        for spellings in self._spellings:
            holding = np.flatnonzero(spellings.str.contains(wanted, regex=False))
            matches = spellings[holding]
            fit = np.where(matches.str.startswith(wanted), _STARTS_WITH, _CONTAINS)
            if wanted:
                fit[matches == wanted] = _SAME_SPELLING
            closeness[holding] = np.maximum(closeness[holding], fit)
        found = np.flatnonzero(closeness)
        best = found[np.lexsort((-curators[found], -closeness[found]))[:most]]
        table = accounts.describe(best).assign(name=accounts.names.take(best), curators=curators[best])
        table.attrs["notes"] = [f"{len(found):,} of {len(accounts):,} accounts match."]
        return table
