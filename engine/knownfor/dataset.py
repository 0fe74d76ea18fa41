"""What models see: a workspace's data as immutable arrays, with accounts numbered in the order of their ids."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from knownfor.array_cache import ArrayCache
from knownfor.errors import InputError, MissingDataError, suggest
from knownfor.geo.cities import metro_names, metros
from knownfor.geo.distance import unit_vectors
from knownfor.text.topics import simpler_forms

Part = Literal["listings", "follows", "posts", "profiles"]
_NOT_LOOKED_UP = -2


class OnlyPostsError(MissingDataError):
    """There are no listings, but there are posts that could stand in for them."""


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a 1 at each given cell, however often it is given."""
    # SciPy keeps the indices' type, and one wide operand widens every product that it takes part in.
    cells = tuple(np.asarray(own, sparse.get_index_dtype(maxval=max(shape))) for own in (rows, columns))
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), cells), shape=shape)
    matrix.data[:] = 1
    return matrix


def arrow_text(texts: pd.Series | pd.Index | list[str]) -> pa.LargeStringArray:
    values = pa.array(pd.array(texts, dtype="str")).cast(pa.large_string())
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def row_numbers(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


@dataclass(frozen=True)
class Accounts:
    """The one place where ids and positions meet."""

    ids: pd.Index
    handles: pd.Index
    latitude: np.ndarray
    longitude: np.ndarray
    names: pd.Index
    descriptions: pd.Index
    """Like `names`: missing where unknown, and everywhere unless the part "profiles" was asked for."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def located(self) -> np.ndarray:
        return ~np.isnan(self.latitude)

    @cached_property
    def points(self) -> np.ndarray:
        """Unit vectors, of NaN for the unlocated."""
        return unit_vectors(self.latitude, self.longitude)

    @cached_property
    def _metros(self) -> np.ndarray:
        return np.full(len(self), _NOT_LOOKED_UP, np.int32)

    def cities(self, positions: np.ndarray) -> pd.Index:
        """Their metropolitan areas. Each account's is looked up once."""
        new = positions[self._metros[positions] == _NOT_LOOKED_UP]
        self._metros[new] = metros(self.points[new])
        return metro_names(self._metros[positions])

    @cached_property
    def labels(self) -> pd.Index:
        """How screens name each account: @handle, or the id if there is none."""
        marked = "@" + self.handles.str.removeprefix("@")
        return marked.where(marked.notna(), self.ids)

    @cached_property
    def _shares_label(self) -> np.ndarray:
        return self.labels.str.lower().duplicated(keep=False)

    def unique_labels(self, positions: np.ndarray) -> list[str]:
        """Names that `find` takes back to these accounts: the id, where a handle is shared."""
        return self.labels.take(positions).where(~self._shares_label[positions], self.ids.take(positions)).tolist()

    def positions(self, ids: pd.Series | pd.Index | list[str]) -> np.ndarray:
        """-1 for an unknown id. The few are hashed and the many scanned, which needs no index of all the ids."""
        wanted = pc.dictionary_encode(arrow_text(ids))
        known = pc.index_in(arrow_text(self.ids), wanted.dictionary).fill_null(-1).to_numpy()
        position = np.full(len(wanted.dictionary) + 1, -1)
        position[known[known >= 0]] = np.flatnonzero(known >= 0)
        return position[wanted.indices.fill_null(-1).to_numpy()]

    def find(self, name: str) -> int:
        """The account with this id or, failing that, this handle in any letter case."""
        name = name.strip()
        bare = name.removeprefix("@").lower()
        matches = np.flatnonzero(self.ids == name)
        for names in (self.handles, self.ids):
            if not len(matches):
                matches = np.flatnonzero(names.str.removeprefix("@").str.lower() == bare)
        if len(matches) == 1:
            return int(matches[0])
        if len(matches):
            raise InputError(
                f"Several accounts are called {name}. Give one of their ids: {', '.join(self.ids[matches[:5]])}."
            )
        alike = self.labels[self.labels.str.lower().str.contains(bare[:3], regex=False)][:5000]
        remedy = suggest(name, alike) or " Check the spelling against your accounts file."
        raise InputError(f"No account has the id or handle {name}.{remedy}")

    def describe(
        self, positions: np.ndarray, id_column: str = "account_id", handle_column: str = "handle"
    ) -> pd.DataFrame:
        return pd.DataFrame({id_column: self.ids.take(positions), handle_column: self.handles.take(positions)})


@dataclass(frozen=True)
class Listings:
    """One entry a listing. Its `wording`, the given topic or else the list's name, says which topics it has."""

    curator: np.ndarray
    member: np.ndarray
    wording: np.ndarray
    wordings: pd.Index
    wording_topics: sparse.csr_array
    topics: pd.Index
    accounts: int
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
        """Names these listings among those of one dataset."""
        return hashlib.sha256(
            b"".join(array.tobytes() for array in (self.curator, self.member, self.wording))
        ).hexdigest()

    @cached_property
    def topic_sizes(self) -> pd.Series:
        """The number of listings on each topic, largest first."""
        sizes = np.bincount(self.wording, minlength=len(self.wordings)) @ self.wording_topics.astype(np.int64)
        return pd.Series(sizes, self.topics)[sizes > 0].sort_values(ascending=False, kind="stable")

    def select(self, keep: np.ndarray) -> "Listings":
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
        if not len(self.topic_sizes):
            remedy = (
                "No post among them has a hashtag."
                if self.stand_in
                else "Import them with a list_name or topic column."
            )
            raise MissingDataError(f"These listings have no topics. {remedy}")

    def find_topic(self, name: str) -> str:
        """The topic with this name, in any letter case, or else its singular or plural."""
        known = self.topic_sizes.index
        self.need_topics()
        for spelling in (name.strip(), name.strip().removeprefix("#")):
            if (matches := known.str.casefold() == spelling.casefold()).any():
                return str(known[matches][0])
        wanted = list(simpler_forms(name.strip()))
        for topic in known[known.str.len() <= len(name) + 2].tolist():
            forms = list(simpler_forms(topic))
            if forms[0] in wanted or wanted[0] in forms:
                return topic
        remedy = suggest(name, known) or f" The largest topics are: {', '.join(known[:5])}."
        raise InputError(f"No list has the topic {name}.{remedy}")

    def on_topic(self, topic: str | None) -> "Listings":
        if topic is None:
            return self
        has_topic = self.wording_topics[:, [self.topics.get_loc(self.find_topic(topic))]].toarray().ravel() > 0
        return self.select(has_topic.take(self.wording))


@dataclass(frozen=True)
class Posts:
    """One entry a post, oldest first. `repost_of` is -1 for an original, and `created_at` is UTC or NaT."""

    author: np.ndarray
    text: pd.Series
    created_at: np.ndarray
    repost_of: np.ndarray

    def __len__(self) -> int:
        return len(self.author)

    def select(self, keep: np.ndarray) -> "Posts":
        return Posts(
            self.author[keep], self.text[keep].reset_index(drop=True), self.created_at[keep], self.repost_of[keep]
        )


@dataclass(frozen=True)
class Dataset:
    """Parts that were not asked for are empty."""

    accounts: Accounts
    listings: Listings
    follows: sparse.csr_array
    posts: Posts
    fingerprint: str
    cache: ArrayCache
    """Where a model may keep what it derives from exactly this data."""
    has_posts: bool = False
    """Whether the workspace has any, loaded or not."""

    @cached_property
    def followers(self) -> sparse.csr_array:
        """A row for each account, marking those who follow it."""
        return self.follows.T.tocsr()

    def need_listings(self) -> None:
        if len(self.listings):
            return
        if self.listings.stand_in:
            raise MissingDataError(
                "Reposts and mentions stand in for listings, and no post reposts or mentions another account. "
                "Import more posts, or go back to lists with `knownfor stand-in off`."
            )
        lack = "This needs listings, and the workspace has none. Import a file with curator_id and member_id columns"
        if self.has_posts:
            raise OnlyPostsError(f"{lack}, or let reposts and mentions stand in for them (`knownfor stand-in on`).")
        raise MissingDataError(f"{lack}.")

    def need_posts(self) -> None:
        if not len(self.posts):
            raise MissingDataError(
                "This needs posts, and the workspace has none. Import a file with author_id and text columns."
            )
