"""The fixed inputs of a fit. Curators and members are numbered from 0 among those who have a listing."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.geo.regions import cluster_regions
from knownfor.numeric.sparse_rows import largest_in_rows, row_cosines, unit_rows

if TYPE_CHECKING:
    from knownfor.tasks.recommend.bpr.model import Bpr


@dataclass(frozen=True)
class Signals:
    """A signal that is off, by setting or for want of data, is None."""

    curators: np.ndarray
    members: np.ndarray
    listed: sparse.csr_array
    regions: np.ndarray | None
    """For every account of the dataset. The unlocated share the last region."""
    topics: np.ndarray | None
    member_topics: sparse.csr_array | None
    followed: sparse.csr_array | None
    curator_ties: sparse.csr_array | None
    member_ties: sparse.csr_array | None
    notes: list[str]


def gather_signals(data: Dataset, settings: "Bpr", rng: np.random.Generator) -> Signals:
    curators, members = data.listings.curators, data.listings.members
    listed = data.listings.pairs[curators][:, members]
    regions = topics = member_topics = followed = curator_ties = member_ties = None
    notes = []

    if settings.use_regions and settings.regions > 1:
        regions = _regions(data, settings.regions, rng)
        if regions is None:
            notes.append(_switched_off("Regions", "curators are not located in two or more places"))
    if settings.use_topics:
        topics, member_topics = _topics(data, settings.max_topics, settings.topics_per_expert)
        if topics is None:
            notes.append(_switched_off("Topics", "the lists do not have two or more topics"))
    if settings.curator_ties:
        curator_ties = _ties(data.follows[curators][:, curators], listed)
        if curator_ties is None:
            notes.append(_switched_off("Follows among curators", "no curator follows another with a member in common"))
    if settings.expert_ties:
        member_ties = _ties(data.follows[members][:, members], listed.T.tocsr())
        if member_ties is None:
            notes.append(_switched_off("Follows among experts", "no expert follows another with a curator in common"))
    if settings.follow_bias:
        followed = data.follows[curators][:, members]
        if not followed.nnz:
            followed = None
            notes.append(_switched_off("Curators' own follows", "no curator follows a listed account"))

    return Signals(
        curators, members, listed, regions, topics, member_topics, followed, curator_ties, member_ties, notes
    )


def _switched_off(signal: str, cause: str) -> str:
    return f"{signal} are switched off, because {cause}."


def _regions(data: Dataset, count: int, rng: np.random.Generator) -> np.ndarray | None:
    regions = cluster_regions(data.accounts.latitude, data.accounts.longitude, data.listings.curators, count, rng)
    if regions.max() < 1:
        return None
    return np.where(regions < 0, regions.max() + 1, regions).astype(np.int32)


def _topics(data: Dataset, most: int, per_member: int) -> tuple[np.ndarray, sparse.csr_array] | tuple[None, None]:
    """The topics in use, and each member's unit vector of log(1 + listings) over them."""
    topics = data.listings.topics.get_indexer(data.listings.topic_sizes.index[:most])
    if len(topics) < 2:
        return None, None
    counts = data.listings.member_topics[data.listings.members][:, topics]
    return topics, unit_rows(largest_in_rows(counts, per_member).log1p())


def _ties(follows: sparse.csr_array, listed: sparse.csr_array) -> sparse.csr_array | None:
    """W + W', where W holds the cosine between the two ends' rows of `listed` on each follow."""
    edges = follows.tocoo()
    cosines = row_cosines(listed, edges.row, edges.col)
    weights = sparse.csr_array((cosines.astype(np.float32), (edges.row, edges.col)), shape=follows.shape)
    weights.eliminate_zeros()
    return (weights + weights.T).tocsr() if weights.nnz else None
