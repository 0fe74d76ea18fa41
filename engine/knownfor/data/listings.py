"""A dataset's listings: which curator lists which member, and on which topics."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from knownfor.core.errors import InputError, MissingDataError, suggest
from knownfor.numeric.matrices import indicator, row_numbers
from knownfor.text.strings import arrow_text
from knownfor.text.topics import simpler_forms


@dataclass(frozen=True)
class Listings:
    """One entry a listing. Its `wording`, the given topic or else the list's name, says which topics it has."""

    curator: np.ndarray
    member: np.ndarray
    wording: np.ndarray
    """A place in `wordings`."""
    wordings: pd.Index
    wording_topics: sparse.csr_array
    """Wordings by `topics`, with a 1 where a wording has a topic."""
    topics: pd.Index
    accounts: int
    """How many accounts the dataset has, listed or not."""
    stand_in: bool = False
    """They are reposts and mentions, and their wordings are hashtags. Whatever is made of them must say so."""

    def __len__(self) -> int:
        return len(self.member)

    @cached_property
    def pairs(self) -> sparse.csr_array:
        """Curators by members, over all accounts."""
        return indicator(self.curator, self.member, (self.accounts, self.accounts))

    @cached_property
    def audiences(self) -> sparse.csr_array:
        """Members by curators."""
        return self.pairs.T.tocsr()

    @cached_property
    def curators(self) -> np.ndarray:
        has_list = np.zeros(self.accounts, bool)
        has_list[self.curator] = True
        return np.flatnonzero(has_list)

    @cached_property
    def members(self) -> np.ndarray:
        return np.flatnonzero(self.curator_counts)

    @cached_property
    def curator_counts(self) -> np.ndarray:
        """How many curators list each account."""
        return np.bincount(self.pairs.indices, minlength=self.accounts)

    @cached_property
    def member_topics(self) -> sparse.csr_array:
        """How many listings give each account each topic."""
        return self._topic_counts(self.member)

    @cached_property
    def curator_topics(self) -> sparse.csr_array:
        """How many listings each account has made on each topic."""
        return self._topic_counts(self.curator)

    def _topic_counts(self, account: np.ndarray) -> sparse.csr_array:
        shape = (self.accounts, len(self.wordings))
        counts = sparse.csr_array((np.ones(len(self), np.float32), (account, self.wording)), shape=shape)
        return (counts @ self.wording_topics).sorted_indices()

    def by_topic(self) -> tuple[np.ndarray, np.ndarray]:
        """For each topic of each listing: the listing's position, and the topic's."""
        entries = self.wording_topics[self.wording]
        return row_numbers(entries), entries.indices

    @cached_property
    def digest(self) -> str:
        """Names these listings among those of one dataset, in whatever order the database gave them."""
        rows = pd.DataFrame({"curator": self.curator, "member": self.member, "wording": self.wording}, copy=False)
        return f"{len(self)}-{pd.util.hash_pandas_object(rows, index=False).to_numpy().sum():x}"

    @cached_property
    def topic_sizes(self) -> pd.Series:
        """The number of listings on each topic, largest first."""
        sizes = np.bincount(self.wording, minlength=len(self.wordings)) @ self.wording_topics.astype(np.int64)
        return pd.Series(sizes, self.topics)[sizes > 0].sort_values(ascending=False, kind="stable")

    def select(self, keep: np.ndarray) -> "Listings":
        """The listings at these positions, or where this mask is true."""
        keep = np.flatnonzero(keep) if keep.dtype == bool else keep
        return replace(self, curator=self.curator[keep], member=self.member[keep], wording=self.wording[keep])

    def wordings_by(self, account: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """The distinct values of `account`, which is `curator` or `member`, and each one's wordings in a line."""
        used = indicator(account, self.wording, (self.accounts, len(self.wordings)))
        accounts = np.flatnonzero(np.diff(used.indptr))
        named = used[accounts].multiply(np.asarray(self.wordings != "")).tocsr()
        named.eliminate_zeros()
        texts = pa.LargeListArray.from_arrays(named.indptr, arrow_text(self.wordings.take(named.indices)))
        return accounts, pc.binary_join(texts, pa.scalar(", ", pa.large_string())).to_pylist()

    def need_topics(self) -> None:
        if len(self.topic_sizes):
            return
        if self.stand_in:
            raise MissingDataError("These listings have no topics. No post among them has a hashtag.")
        raise MissingDataError("These listings have no topics. Import them with a list_name or topic column.")

    def find_topic(self, name: str) -> str:
        """The topic with this name, in any letter case, or else its singular or plural."""
        known = self.topic_sizes.index
        self.need_topics()
        for spelling in (name.strip(), name.strip().removeprefix("#")):
            matches = known.str.casefold() == spelling.casefold()
            if matches.any():
                return str(known[matches][0])
        wanted = list(simpler_forms(name.strip()))
        longest_variant = len(name) + len("es")
        for topic in known[known.str.len() <= longest_variant].tolist():
            forms = list(simpler_forms(topic))
            if forms[0] in wanted or wanted[0] in forms:
                return topic
        phrases = [topic for topic in known if name.strip().casefold() in topic.casefold().split()]
        if phrases:
            raise InputError(f"No list has the topic {name}. It is part of: {', '.join(phrases[:5])}.")
        remedy = suggest(name, known) or f" The largest topics are: {', '.join(known[:5])}."
        raise InputError(f"No list has the topic {name}.{remedy}")

    def on_topic(self, topic: str | None) -> "Listings":
        if topic is None:
            return self
        column = self.topics.get_loc(self.find_topic(topic))
        has_topic = self.wording_topics[:, [column]].toarray().ravel() > 0
        return self.select(has_topic.take(self.wording))
