"""Ranking with a fitted model, and taking its scores apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.geo.cities import group_names
from knownfor.numeric.compiling import in_slices, kernel
from knownfor.numeric.ranking import Bilinear, top_k
from knownfor.numeric.sparse_rows import Rows, as_rows, values_at
from knownfor.numeric.vectors import dot
from knownfor.tasks.recommend.bpr.kernels import FOLLOW_WEIGHT, Parameters
from knownfor.tasks.recommend.bpr.signals import Signals
from knownfor.tasks.recommend.scorers import accounts_at

_SHORTEST_VECTOR = np.float32(1e-12)


@dataclass(frozen=True)
class FittedBpr:
    """A curator without training listings has the average taste. An account that nobody lists can be proposed to
    those who follow it, and starts from the popularity of the least listed members."""

    data: Dataset
    signals: Signals
    parameters: Parameters
    factors: int

    @property
    def notes(self) -> list[str]:
        return self.signals.notes

    def rank(
        self, curators: np.ndarray, k: int, excluded: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        catalogue = self._catalogue(allowed)
        excluded = excluded[:, catalogue]
        followed_scores = None
        if self.signals.followed is not None:
            # Followed accounts have one more term, so they are scored apart and left out of the search.
            followed = self.data.follows[curators][:, catalogue]
            eligible = (followed - followed.multiply(excluded > 0)).tocoo()
            parts, _ = self._parts(curators[eligible.row], catalogue[eligible.col])
            followed_scores = sparse.csr_array((sum(parts.values()), eligible.coords), shape=followed.shape)
            excluded = excluded + followed
        best, scores = top_k(self._score_without_follows(curators), k, excluded, followed_scores)
        return accounts_at(catalogue, best), scores

    def _catalogue(self, allowed: np.ndarray | None) -> np.ndarray:
        """The members, and then the accounts on no list. Those come most followed first, which settles their ties."""
        is_unlisted = self._member_row < 0
        if allowed is not None:
            is_unlisted &= allowed
        unlisted = np.flatnonzero(is_unlisted)
        followers = np.bincount(self.data.follows.indices, minlength=len(self.data.accounts))
        return np.concatenate([self.signals.members, unlisted[np.argsort(-followers[unlisted], kind="stable")]])

    def _score_without_follows(self, curators: np.ndarray) -> Bilinear:
        regions = self.signals.regions
        bias = self.parameters.bias
        if regions is None:
            bias_by_region = bias[:, :1].T
            region = np.zeros(len(curators), np.int32)
        else:
            bias_by_region = bias[:, 0] + bias[:, 1 : regions.max() + 2].T
            region = regions[curators]
        rows = self._curator_row[curators]
        return Bilinear(
            queries=self._taste[rows, : self.factors],
            items=self.parameters.traits[:, : self.factors],
            query_weights=self._affinity[rows],
            item_features=self._member_topics,
            bias=bias_by_region,
            group=region,
        )

    def explain(self, curators: np.ndarray, experts: np.ndarray) -> pd.DataFrame:
        parts, best_topic = self._parts(curators, experts)
        table = pd.DataFrame({f"from_{name}": values for name, values in parts.items()})
        table["similar_to"] = self.data.accounts.labels.array.take(self._most_alike(curators, experts), allow_fill=True)
        if self.signals.followed is not None:
            table["followed"] = values_at(self.data.follows, curators, experts) > 0
        if self.signals.topics is not None:
            table["topic"] = self.data.listings.topics[self.signals.topics].array.take(best_topic, allow_fill=True)
        if self.signals.regions is not None:
            table = table.assign(**self._regional_evidence(self.signals.regions, curators, experts))
        return table

    @cached_property
    def _curator_row(self) -> np.ndarray:
        return _rows(self.signals.curators, len(self.data.accounts))

    @cached_property
    def _member_row(self) -> np.ndarray:
        return _rows(self.signals.members, len(self.data.accounts))

    @cached_property
    def _taste(self) -> np.ndarray:
        return _with_average(self.parameters.taste)

    @cached_property
    def _affinity(self) -> np.ndarray:
        return _with_average(self.parameters.affinity)

    @cached_property
    def _member_topics(self) -> sparse.csr_array:
        topics = self.signals.member_topics
        return sparse.csr_array((len(self.signals.members), 0)) if topics is None else topics

    def _parts(self, curators: np.ndarray, experts: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Each signal's share of the pairs' scores, and the topic that adds most."""
        rows = self._curator_row[curators] % len(self._taste)  # The kernel needs the average's row, and not -1.
        members = self._member_row[experts]
        bias = self.parameters.bias
        counts = self.data.listings.curator_counts[self.signals.members]
        popularity_if_unlisted = bias[counts == counts.min(), 0].mean()
        taste, topics, best_topic = _products(
            self._taste, self.parameters.traits, self._affinity, as_rows(self._member_topics), rows, members
        )
        parts = {"popularity": np.append(bias[:, 0], popularity_if_unlisted)[members], "taste": taste}
        if self.signals.regions is not None:
            parts["region"] = np.where(members < 0, 0, bias[members, 1 + self.signals.regions[curators]])
        if self.signals.topics is not None:
            parts["topics"] = topics
        if self.signals.followed is not None:
            weight = _with_average(self.parameters.personal)[rows, FOLLOW_WEIGHT]
            parts["follows"] = weight * values_at(self.data.follows, curators, experts)
        return parts, best_topic

    def _most_alike(self, curators: np.ndarray, experts: np.ndarray) -> np.ndarray:
        """Of the members that each curator lists, the one nearest the expert in taste; -1 if there is none."""
        traits = self.parameters.traits
        directions = traits / np.maximum(np.linalg.norm(traits, axis=1, keepdims=True), _SHORTEST_VECTOR)
        listed = as_rows(self.signals.listed)
        rows = self._curator_row[curators]
        members = self._member_row[experts]

        def nearest(start: int, stop: int) -> np.ndarray:
            return _nearest_listed(directions, listed, rows[start:stop], members[start:stop])

        return accounts_at(self.signals.members, np.concatenate(in_slices(nearest, len(rows))))

    def _regional_evidence(self, regions: np.ndarray, curators: np.ndarray, experts: np.ndarray) -> dict[str, object]:
        accounts = self.data.accounts
        pairs = self.data.listings.pairs.tocoo()
        located = self.signals.curators[accounts.located[self.signals.curators]]
        names = group_names(regions[located], accounts.latitude[located], accounts.longitude[located])
        counts = sparse.csr_array(
            (pairs.data, (regions[pairs.row], pairs.col)), shape=(regions.max() + 1, len(accounts))
        )
        return {
            "region": names.reindex(regions[curators]).array,
            "curators_in_region": values_at(counts, regions[curators], experts).astype(np.int64),
        }


def _rows(positions: np.ndarray, size: int) -> np.ndarray:
    """Each account's place among `positions`, or -1."""
    rows = np.full(size, -1, np.int32)
    rows[positions] = np.arange(len(positions))
    return rows


def _with_average(rows: np.ndarray) -> np.ndarray:
    """With one more row, which row number -1 then finds."""
    return np.vstack([rows, rows.mean(axis=0)])


@kernel
def _products(
    taste: np.ndarray, traits: np.ndarray, affinity: np.ndarray, topics: Rows, rows: np.ndarray, members: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair: its score from taste, its score from topics, and the topic that adds most."""
    from_taste = np.zeros(len(rows), np.float32)
    from_topics = np.zeros(len(rows), np.float32)
    best_topic = np.full(len(rows), -1, np.int32)
    for pair in range(len(rows)):
        row = rows[pair]
        member = members[pair]
        best = np.float32(0)
        if member >= 0:
            from_taste[pair] = dot(taste, row, traits, member)
            for at in range(topics.starts[member], topics.starts[member + 1]):
                share = affinity[row, topics.columns[at]] * topics.values[at]
                from_topics[pair] += share
                if share > best:
                    best = share
                    best_topic[pair] = topics.columns[at]
    return from_taste, from_topics, best_topic


@kernel
def _nearest_listed(directions: np.ndarray, listed: Rows, rows: np.ndarray, members: np.ndarray) -> np.ndarray:
    nearest = np.full(len(rows), -1, np.int32)
    for pair in range(len(rows)):
        row = rows[pair]
        best = np.float32(0)
        if row >= 0 and members[pair] >= 0:
            for at in range(listed.starts[row], listed.starts[row + 1]):
                cosine = dot(directions, members[pair], directions, listed.columns[at])
                if cosine > best:
                    best = cosine
                    nearest[pair] = listed.columns[at]
    return nearest
