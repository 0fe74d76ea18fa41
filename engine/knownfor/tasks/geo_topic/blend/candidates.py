"""Proposing candidate pairs of a tag and a cell for a block of members."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.features.signals import SignalSet
from knownfor.features.walks import NamedWalks, Walk, Walked
from knownfor.geo.distance import unit_vectors
from knownfor.numeric.matrices import indicator
from knownfor.numeric.ranking import top_k_of
from knownfor.numeric.sparse_rows import largest_in_rows, shares, values_at
from knownfor.numeric.walks import Walks
from knownfor.tasks.geo_topic.blend.network import MOST_LINKS, NEIGHBOURS, Network
from knownfor.tasks.geo_topic.predictor import Triples, crossed
from knownfor.tasks.geo_topic.tensor import Tensor

_ENTRIES_PER_PROFILE = 200


class Sources:
    """Everything that is known of members, given one tensor of counts."""

    def __init__(self, data: Dataset, tensor: Tensor, network: Network) -> None:
        self.data = data
        self.tensor = tensor
        self.followers = data.followers
        self.to_like_members = Walks([network.profile_holders])
        # The walk has made its own copy, so this one need not take memory.
        self.network = replace(network, profile_holders=sparse.csr_array((0, 0)))
        self.cells = tensor.totals("cell")
        self.cell_places = unit_vectors(tensor.cells.latitude, tensor.cells.longitude)
        self.tag_listings = network.tags.sum(axis=0)
        self.cell_listings = self.cells.sum(axis=0)
        # A pair that nobody has is numbered -1, and so finds the 0 at the end of these.
        self.pair_listings = np.append(tensor.pairs[2].sum(axis=0), 0)
        self.pair_lists = np.append(network.list_pairs.sum(axis=0), 0)


@dataclass(frozen=True)
class MemberBlock:
    """Some members, and what several signals need to know of them. Each matrix has a row for each."""

    sources: Sources
    members: np.ndarray

    @cached_property
    def tags(self) -> sparse.csr_array:
        return self.sources.network.tags[self.members]

    @cached_property
    def cells(self) -> sparse.csr_array:
        return self.sources.cells[self.members]

    @cached_property
    def lists(self) -> sparse.csr_array:
        return self.sources.network.lists[self.members]

    @cached_property
    def curators(self) -> sparse.csr_array:
        return self.sources.network.curators[self.members]

    @cached_property
    def curated_tags(self) -> sparse.csr_array:
        return self.sources.network.curated_tags[self.members]

    @cached_property
    def related_tags(self) -> sparse.csr_array:
        """Each member's shares of its tags, passed on to the tags that go with them."""
        return shares(self.tags) @ self.sources.network.related_tags

    @cached_property
    def related_cells(self) -> sparse.csr_array:
        return shares(self.cells) @ self.sources.network.related_cells

    def like_members(self) -> sparse.csr_array:
        """The squared cosines of the members whose profiles are nearest."""
        profiles = largest_in_rows(self.sources.network.profiles[self.members], _ENTRIES_PER_PROFILE)
        count = len(self.members)
        themselves = indicator(np.arange(count), self.members, (count, self.sources.tensor.accounts))
        return self.sources.to_like_members.best(profiles, NEIGHBOURS, themselves).power(2)


@dataclass(frozen=True)
class Pairs:
    """Candidates, each a member with a tag and a cell, with all that signals need to describe them."""

    block: MemberBlock
    first_steps: dict[str, sparse.csr_array]
    walked: Walked
    tag: np.ndarray
    cell: np.ndarray

    @property
    def sources(self) -> Sources:
        return self.block.sources

    @property
    def row(self) -> np.ndarray:
        """The member's row in the block."""
        return self.walked.query

    @property
    def pair(self) -> np.ndarray:
        """The number of the tag and the cell among the pairs that anyone has, or -1."""
        return self.walked.item

    @cached_property
    def listings(self) -> np.ndarray:
        """All of the member's."""
        return self.block.tags.sum(axis=1)[self.row]

    @cached_property
    def with_tag(self) -> np.ndarray:
        """The member's listings with this tag, from any cell."""
        return values_at(self.block.tags, self.row, self.tag)

    @cached_property
    def from_cell(self) -> np.ndarray:
        """The member's listings from this cell, with any tag."""
        return values_at(self.block.cells, self.row, self.cell)

    @cached_property
    def home(self) -> np.ndarray:
        return self.sources.data.accounts.points[self.block.members][self.row]


class CandidateFinder:
    def __init__(self, signals: SignalSet[Pairs], sources: Sources) -> None:
        self._signals = signals
        self._sources = sources
        self._walks: NamedWalks[MemberBlock, Network] = NamedWalks(signals.recipes(Walk), sources.network)

    def find(self, members: np.ndarray, count: int) -> tuple[Triples, np.ndarray]:
        """Candidates without a count, and their features.

        They are each walk's best `count` pairs, and the member's leading tags in its leading cells.
        """
        tensor = self._sources.tensor
        pair_tag, pair_cell, counts = tensor.pairs
        block = MemberBlock(self._sources, members)
        leading_tags, _ = top_k_of(block.tags + block.related_tags, count // 2)
        leading_cells, _ = top_k_of(block.cells + block.related_cells, count // 3)
        row, tag, cell = crossed(np.arange(len(members)), leading_tags, leading_cells)
        pair = tensor.pair_of(tag, cell)

        first_steps = self._first_steps(block)
        reached = self._walks.reach(first_steps, count, counts[members], self._marked(block, row, pair))

        # No walk leads to a pair that nobody has, so those are added with totals of 0.
        new = np.flatnonzero(pair < 0)
        walked = Walked(
            query=np.append(reached.query, row[new]),
            item=np.append(reached.item, pair[new]),
            totals=np.pad(reached.totals, ((0, len(new)), (0, 0))),
            names=reached.names,
        )
        tag = np.append(pair_tag[reached.item], tag[new])
        cell = np.append(pair_cell[reached.item], cell[new])

        order = np.argsort(tensor.key(walked.query, tag, cell))
        pairs = Pairs(block, first_steps, walked.select(order), tag[order], cell[order])
        return (members[pairs.row], pairs.tag, pairs.cell), self._signals.matrix(pairs, len(order))

    def features(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """For any triples of a block of members."""
        members, row = np.unique(member, return_inverse=True)
        block = MemberBlock(self._sources, members)
        pair = self._sources.tensor.pair_of(tag, cell)
        first_steps = self._first_steps(block)
        wanted = self._marked(block, row, pair)
        reached = self._walks.reach(first_steps, 0, sparse.csr_array(wanted.shape), wanted)

        known = np.flatnonzero(pair >= 0)
        reached_keys = reached.query.astype(np.int64) * wanted.shape[1] + reached.item
        wanted_keys = row[known] * wanted.shape[1] + pair[known]
        totals = np.zeros((len(row), len(reached.names)), np.float32)
        totals[known] = reached.totals[np.searchsorted(reached_keys, wanted_keys)]
        pairs = Pairs(block, first_steps, Walked(row, pair, totals, reached.names), tag, cell)
        return self._signals.matrix(pairs, len(row))

    def _first_steps(self, block: MemberBlock) -> dict[str, sparse.csr_array]:
        return {name: largest_in_rows(step, MOST_LINKS) for name, step in self._walks.first_steps(block).items()}

    def _marked(self, block: MemberBlock, row: np.ndarray, pair: np.ndarray) -> sparse.csr_array:
        """The block's members by pairs, with a 1 for each of these that anyone has."""
        known = pair >= 0
        return indicator(row[known], pair[known], (len(block.members), len(self._sources.tensor.pairs[0])))
