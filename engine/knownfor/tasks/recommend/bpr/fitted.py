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
        members, regions = self.signals.members, self.signals.regions
        rows, bias = self._curator_row[curators], self.parameters.bias
        score = Bilinear(
            queries=self._taste[rows, : self.factors],
            items=self.parameters.traits[:, : self.factors],
            query_weights=self._affinity[rows],
            item_features=self._member_topics,
            bias=bias[:, :1].T if regions is None else bias[:, 0] + bias[:, 1 : regions.max() + 2].T,
            group=np.zeros(len(curators), np.int32) if regions is None else regions[curators],
        )
        # Columns go on past the members to the unlisted, most followed first, which settles their ties.
        followers = np.bincount(self.data.follows.indices, minlength=len(self.data.accounts))
        unlisted = np.flatnonzero((self._member_row < 0) & (True if allowed is None else allowed))
        catalogue = np.concatenate([members, unlisted[np.argsort(-followers[unlisted], kind="stable")]])
        excluded, fixed = excluded[:, catalogue], None
        if self.signals.followed is not None:
            followed = self.data.follows[curators][:, catalogue]
            open_follows = (followed - followed.multiply(excluded > 0)).tocoo()
            parts, _ = self._parts(curators[open_follows.row], catalogue[open_follows.col])
            fixed = sparse.csr_array((sum(parts.values()), open_follows.coords), shape=followed.shape)
            excluded = excluded + followed
        best, scores = top_k(score, k, excluded, fixed)
        return np.append(catalogue, -1)[best], scores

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
        rows, members, bias = (
            self._curator_row[curators] % len(self._taste),
            self._member_row[experts],
            self.parameters.bias,
        )
        counts = self.data.listings.curator_counts[self.signals.members]
        taste, topics, best_topic = _products(
            self._taste, self.parameters.traits, self._affinity, as_rows(self._member_topics), rows, members
        )
        parts = {"popularity": np.append(bias[:, 0], bias[counts == counts.min(), 0].mean())[members], "taste": taste}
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
        traits, listed = self.parameters.traits, as_rows(self.signals.listed)
        directions = traits / np.maximum(np.linalg.norm(traits, axis=1, keepdims=True), np.float32(1e-12))
        rows, members = self._curator_row[curators], self._member_row[experts]
        nearest = in_slices(lambda a, b: _nearest_listed(directions, listed, rows[a:b], members[a:b]), len(rows))
        return np.append(self.signals.members, -1)[np.concatenate(nearest)]

    def _regional_evidence(self, regions: np.ndarray, curators: np.ndarray, experts: np.ndarray) -> dict[str, object]:
        accounts, pairs = self.data.accounts, self.data.listings.pairs.tocoo()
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
    from_taste, from_topics = np.zeros(len(rows), np.float32), np.zeros(len(rows), np.float32)
    best_topic = np.full(len(rows), -1, np.int32)
    for pair in range(len(rows)):
        row, member, best = rows[pair], members[pair], np.float32(0)
        if member >= 0:
            from_taste[pair] = dot(taste, row, traits, member)
            for at in range(topics.starts[member], topics.starts[member + 1]):
                share = affinity[row, topics.columns[at]] * topics.values[at]
                from_topics[pair] += share
                if share > best:
                    best, best_topic[pair] = share, topics.columns[at]
    return from_taste, from_topics, best_topic


@kernel
def _nearest_listed(directions: np.ndarray, listed: Rows, rows: np.ndarray, members: np.ndarray) -> np.ndarray:
    nearest = np.full(len(rows), -1, np.int32)
    for pair in range(len(rows)):
        row, best = rows[pair], np.float32(0)
        if row >= 0 and members[pair] >= 0:
            for at in range(listed.starts[row], listed.starts[row + 1]):
                cosine = dot(directions, members[pair], directions, listed.columns[at])
                if cosine > best:
                    best, nearest[pair] = cosine, listed.columns[at]
    return nearest
