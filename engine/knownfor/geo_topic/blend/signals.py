"""Candidate pairs of a tag and a cell for members, and what each signal says of them.

The published models see counts alone. These signals also see who made them: a count is a curator's list on a tag, and
the curators who know a member, and the lists that tend to go together, say much about which counts are missing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from knownfor.dataset import Dataset, indicator, row_numbers
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.geo_topic.predictor import Triples, crossed
from knownfor.geo_topic.tensor import Axis, Tensor
from knownfor.numeric.ranking import top_k_of
from knownfor.numeric.sparse_rows import largest_in_rows, scale_columns, scale_rows, shares, unit_rows, values_at
from knownfor.numeric.walks import Walks, top_products
from knownfor.text.tfidf import tfidf

_MOST_STEPS = 300
_RELATED = 40
_WALKS = 10
FEATURES = 3 * _WALKS + 25


def _inverse(counts: np.ndarray, power: float, doubt: float = 1) -> np.ndarray:
    return (counts + doubt) ** -power


def _together(groups: sparse.csr_array, power: float) -> sparse.csr_array:
    """For each column, the others that share most rows with it. Large rows say less, and so do common columns."""
    groups, sizes = groups.astype(np.float32), np.bincount(groups.indices, minlength=groups.shape[1])
    left = scale_rows(groups.T.tocsr(), _inverse(sizes, 1 - power))
    right = scale_rows(scale_columns(groups, _inverse(sizes, power)), _inverse(np.diff(groups.indptr), 0.5, 0.01))
    itself = sparse.eye_array(groups.shape[1], dtype=np.float32, format="csr")
    return top_products(largest_in_rows(left, 2000), largest_in_rows(right, _MOST_STEPS), _RELATED, itself)


@dataclass(frozen=True)
class Signals:
    data: Dataset
    tensor: Tensor

    @cached_property
    def _lists(self) -> tuple[np.ndarray, np.ndarray, sparse.csr_array, sparse.csr_array]:
        """A list here is a curator's listings on one tag. Each one's curator and tag, its members, and its pair."""
        tensor, tokens = self.tensor, self.tensor.tokens
        _, first, own = np.unique(tensor.key(tokens.curator, tokens.tag, 0), return_index=True, return_inverse=True)
        placed = np.flatnonzero(tokens.cell[first] >= 0)
        pair = self._pair(tokens.tag[first[placed]], tokens.cell[first[placed]])
        members = indicator(tokens.member, own, (tensor.accounts, len(first)))
        return (
            tokens.curator[first],
            tokens.tag[first],
            members,
            indicator(placed, pair, (len(first), self._pair_count)),
        )

    @property
    def _pair_count(self) -> int:
        return len(self.tensor.pairs[0])

    def _pair(self, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """Each pair's place among those that anyone has, or -1."""
        pair_tag, pair_cell, _ = self.tensor.pairs
        keys, wanted = np.append(self.tensor.key(0, pair_tag, pair_cell), -1), self.tensor.key(0, tag, cell)
        found = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[found] == wanted, found, -1)

    @cached_property
    def _own(self) -> dict[str, sparse.csr_array]:
        """What each account has: its tags, cells and curators, and the tags of its own lists."""
        tensor, tokens = self.tensor, self.tensor.tokens
        ones, accounts, tags = np.ones(len(tokens.tag), np.float32), tensor.accounts, len(tensor.tags)
        return {
            "tag": sparse.csr_array((ones, (tokens.member, tokens.tag)), (accounts, tags)),
            "cell": tensor.totals("cell"),
            "curator": sparse.csr_array((ones, (tokens.member, tokens.curator)), (accounts, accounts)),
            "curated": sparse.csr_array((ones, (tokens.curator, tokens.tag)), (accounts, tags)),
        }

    @cached_property
    def _visits(self) -> sparse.csr_array:
        """A row for each curator and member, marking the curator's lists that hold the member."""
        curator, _, members, _ = self._lists
        visit = np.unique(
            row_numbers(members).astype(np.int64) * self.tensor.accounts + curator[members.indices], return_inverse=True
        )[1]
        return indicator(visit, members.indices, (visit.max(initial=0) + 1, len(curator)))

    @cached_property
    def _related(self) -> dict[str, sparse.csr_array]:
        _, tag, _, _ = self._lists
        list_tags = indicator(np.arange(len(tag)), tag, (len(tag), len(self.tensor.tags)))
        return {
            "given together": _together(self._visits @ list_tags, 0.1),
            "tag": _together(self._own["tag"].sign(), 0.3),
            "cell": _together(self._own["cell"].sign(), 0.2),
            "curator": _together(self._own["curator"].sign(), 0.3),
        }

    @cached_property
    def _walks(self) -> tuple[list[sparse.csr_array], Walks]:
        """Each walk goes from a member through lists, curators, tags or other members, and ends at pairs."""
        tensor, own, follows = self.tensor, self._own, self.data.follows
        curator, _, members, pair_of_list = self._lists
        pair_tag, _, counts = tensor.pairs
        by_curator = sparse.csr_array(
            (members.sum(axis=0), (curator, np.arange(len(curator)))), (tensor.accounts, len(curator))
        )
        curators_pairs = shares(by_curator) @ pair_of_list
        tags_pairs = shares(
            sparse.csr_array(
                (counts.sum(axis=0), (pair_tag, np.arange(len(pair_tag)))), (len(tensor.tags), len(pair_tag))
            )
        )
        profile = unit_rows(
            sparse.hstack([tfidf(members), 0.7 * tfidf(own["tag"]), 0.7 * tfidf(own["curator"])], format="csr")
        )
        itself = sparse.eye_array(tensor.accounts, dtype=np.float32, format="csr")
        alike = top_products(
            largest_in_rows(profile, 200), largest_in_rows(profile.T.tocsr(), _MOST_STEPS), _RELATED, itself
        )
        knows = own["curator"].log1p()
        steps = [
            (members, _together(self._visits, 0.0) @ pair_of_list),
            (members, _together(self._visits, 0.5) @ pair_of_list),
            (members, _together(members, 0.4) @ pair_of_list),
            (knows, curators_pairs),
            (knows @ self._related["curator"], curators_pairs),
            (own["tag"], tags_pairs),
            (alike.power(2), scale_rows(counts.sign(), _inverse(tensor.sizes, 0.5))),
            (follows.T.tocsr(), curators_pairs),
            (own["curator"].T.tocsr().log1p(), curators_pairs),
            (unit_rows(own["curated"]), tags_pairs),
        ]
        first = [largest_in_rows(step, _MOST_STEPS) for step, _ in steps]
        return first, Walks([largest_in_rows(step, _MOST_STEPS) for _, step in steps])

    @cached_property
    def _sizes(self) -> dict[str, np.ndarray]:
        """Listings by tag, by cell and by pair, and lists by pair. A pair that nobody has is the last."""
        tensor = self.tensor
        return {
            "tag": self._own["tag"].sum(axis=0),
            "cell": self._own["cell"].sum(axis=0),
            "pair": np.append(tensor.pairs[2].sum(axis=0), 0),
            "lists": np.append(self._lists[3].sum(axis=0), 0),
        }

    def prepare(self) -> None:
        """Derives everything once, before threads ask for it."""
        _ = self._walks, self._sizes

    def smoothed(self, members: np.ndarray, axis: Axis) -> sparse.csr_array:
        """Each member's share of each tag or cell, as its related ones have it."""
        return shares(self._own[axis][members]) @ self._related[axis]

    def candidates(self, members: np.ndarray, count: int) -> Triples:
        """Each walk's best `count` pairs without a count, and the member's leading tags in its leading cells."""
        pair_tag, pair_cell, counts = self.tensor.pairs
        first, walks = self._walks
        reached = walks.reach([step[members] for step in first], count, counts[members])
        tags, _ = top_k_of(self._own["tag"][members] + self.smoothed(members, "tag"), count // 2)
        cells, _ = top_k_of(self._own["cell"][members] + self.smoothed(members, "cell"), count // 3)
        walked = self.tensor.key(members[reached.query], pair_tag[reached.item], pair_cell[reached.item])
        member, tag, cell = self.tensor.triple(np.union1d(walked, self.tensor.key(*crossed(members, tags, cells))))
        new = self.tensor.at(member, tag, cell) == 0
        return member[new], tag[new], cell[new]

    def features(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """For the triples of a block of members."""
        members, row = np.unique(member, return_inverse=True)
        own, sizes, pair = (
            {name: matrix[members] for name, matrix in self._own.items()},
            self._sizes,
            self._pair(tag, cell),
        )
        walked = self._walk_totals(members, row, pair)
        first, _ = self._walks
        with_tag, from_cell = values_at(own["tag"], row, tag), values_at(own["cell"], row, cell)
        listings, curators = own["tag"].sum(axis=1)[row], np.diff(own["curator"].indptr)[row]
        together, accounts = self._related["given together"], self.data.accounts
        home = unit_vectors(accounts.latitude[members], accounts.longitude[members])[row]
        miles = miles_between(home, unit_vectors(self.tensor.cells.latitude, self.tensor.cells.longitude)[cell])
        counted = [
            with_tag, from_cell, listings, curators,
            np.diff(own["tag"].indptr)[row], np.diff(own["cell"].indptr)[row],
            sizes["tag"][tag], sizes["cell"][cell], sizes["pair"][pair], sizes["lists"][pair],
            values_at(own["curated"], row, tag),
            30 * values_at(own["tag"] @ together, row, tag),
            30 * self._in_cell(members, together, row, tag, cell),
            100 * values_at(self.smoothed(members, "tag"), row, tag),
            100 * values_at(self.smoothed(members, "cell"), row, cell),
            100 * with_tag / (listings + 1), 100 * from_cell / (listings + 1),
            100 * with_tag * from_cell / (listings + 1),
            100 * sizes["pair"][pair] / (sizes["tag"][tag] + 1),
            1000 * sizes["pair"][pair] / (sizes["cell"][cell] + 1),
        ]  # fmt: skip
        marks = [
            with_tag > 0,
            from_cell > 0,
            (with_tag > 0) & (from_cell > 0),
            np.isnan(miles),
            np.exp(-np.nan_to_num(miles, nan=1e4) / 150),
        ]
        reach = np.column_stack([step[members].sum(axis=1) for step in first])[row] + 0.1
        columns = [
            np.log1p(100 * walked),
            np.log1p(1000 * walked / reach),
            walked > 0,
            np.log1p(np.column_stack(counted)),
            *marks,
        ]
        return np.column_stack([np.asarray(column, np.float32) for column in columns])

    def _walk_totals(self, members: np.ndarray, row: np.ndarray, pair: np.ndarray) -> np.ndarray:
        known, shape = np.flatnonzero(pair >= 0), (len(members), self._pair_count)
        first, walks = self._walks
        wanted = indicator(row[known], pair[known], shape)
        reached = walks.reach([step[members] for step in first], 0, sparse.csr_array(shape), wanted)
        keys = reached.query.astype(np.int64) * shape[1] + reached.item
        totals = np.zeros((len(row), _WALKS), np.float32)
        totals[known] = reached.totals[np.searchsorted(keys, row[known] * shape[1] + pair[known])]
        return totals

    def _in_cell(
        self, members: np.ndarray, related: sparse.csr_array, row: np.ndarray, tag: np.ndarray, cell: np.ndarray
    ) -> np.ndarray:
        """How much the member's other tags in the same cell point to this tag."""
        pair_tag, pair_cell, counts = self.tensor.pairs
        own, cells = counts[members], len(self.tensor.cells)
        entries = row_numbers(own) * cells + pair_cell[own.indices], pair_tag[own.indices]
        by_cell = sparse.csr_array((own.data, entries), (len(members) * cells, len(self.tensor.tags)))
        return values_at(by_cell @ related, row * cells + cell, tag)
