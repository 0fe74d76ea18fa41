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
from knownfor.geo_topic.tensor import Axis, Tensor, places_in
from knownfor.numeric.ranking import top_k_of
from knownfor.numeric.sparse_rows import largest_in_rows, scale_columns, scale_rows, shares, unit_rows, values_at
from knownfor.numeric.walks import Walks
from knownfor.text.tfidf import tfidf

_MOST_STEPS = 300
_RELATED = 40
_WALKS = 10
FEATURES = 3 * _WALKS + 25


def _inverse(counts: np.ndarray, power: float, doubt: float = 1) -> np.ndarray:
    return (counts + doubt) ** -float(power)


def _together(groups: sparse.csr_array, power: float) -> sparse.csr_array:
    """For each column, the others that share most rows with it. Large rows say less, and so do common columns."""
    groups, sizes = groups.astype(np.float32), np.bincount(groups.indices, minlength=groups.shape[1])
    left = scale_rows(groups.T.tocsr(), _inverse(sizes, 1 - power))
    right = scale_rows(scale_columns(groups, _inverse(sizes, power)), _inverse(np.diff(groups.indptr), 0.5, 0.01))
    itself = sparse.eye_array(groups.shape[1], dtype=np.float32, format="csr")
    return Walks([largest_in_rows(right, _MOST_STEPS)]).best(largest_in_rows(left, 2000), _RELATED, itself)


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
        return places_in(self.tensor.key(0, pair_tag, pair_cell), self.tensor.key(0, tag, cell))

    @cached_property
    def _own(self) -> dict[str, sparse.csr_array]:
        """What each account has: its tags, cells, curators, members and followers, and the tags of its own lists."""
        tensor, tokens = self.tensor, self.tensor.tokens
        ones, accounts, tags = np.ones(len(tokens.tag), np.float32), tensor.accounts, len(tensor.tags)
        return {
            "tag": sparse.csr_array((ones, (tokens.member, tokens.tag)), (accounts, tags)),
            "cell": tensor.totals("cell"),
            "curator": sparse.csr_array((ones, (tokens.member, tokens.curator)), (accounts, accounts)),
            "member": sparse.csr_array((ones, (tokens.curator, tokens.member)), (accounts, accounts)),
            "follower": self.data.followers,
            "curated": sparse.csr_array((ones, (tokens.curator, tokens.tag)), (accounts, tags)),
        }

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
            "given together": _together(self._visits() @ list_tags, 0.1),
            "tag": _together(self._own["tag"].sign(), 0.3),
            "cell": _together(self._own["cell"].sign(), 0.2),
            "curator": _together(self._own["curator"].sign(), 0.3),
        }

    @cached_property
    def _walks(self) -> Walks:
        """Each walk's second step: from lists, curators, tags or other members to pairs."""
        tensor, (curator, _, members, pair_of_list) = self.tensor, self._lists
        pair_tag, _, counts = tensor.pairs

        def by_size(sizes: np.ndarray, owner: np.ndarray, owners: int) -> sparse.csr_array:
            return shares(sparse.csr_array((sizes, (owner, np.arange(len(owner)))), (owners, len(owner))))

        def bounded(step: sparse.csr_array) -> sparse.csr_array:
            return largest_in_rows(step, _MOST_STEPS)

        from_curators = bounded(by_size(members.sum(axis=0), curator, tensor.accounts) @ pair_of_list)
        from_tags = bounded(by_size(counts.sum(axis=0), pair_tag, len(tensor.tags)))
        from_members = bounded(scale_rows(counts.sign(), _inverse(tensor.sizes, 0.5)))
        visits = self._visits()
        from_lists = (
            _together(groups, power) @ pair_of_list for groups, power in ((visits, 0), (visits, 0.5), (members, 0.4))
        )
        return Walks([*from_lists, *[from_curators] * 2, from_tags, from_members, *[from_curators] * 2, from_tags])

    @cached_property
    def _likeness(self) -> tuple[sparse.csr_array, Walks]:
        """Each member's lists, tags and curators, and the way from those to other members."""
        own = self._own
        profile = unit_rows(
            sparse.hstack([tfidf(self._lists[2]), 0.7 * tfidf(own["tag"]), 0.7 * tfidf(own["curator"])], format="csr")
        )
        return profile, Walks([largest_in_rows(profile.T.tocsr(), _MOST_STEPS)])

    def _first_steps(self, members: np.ndarray) -> list[sparse.csr_array]:
        """In the order of `_walks`."""
        own, (profile, to_members) = self._own, self._likeness
        itself = indicator(np.arange(len(members)), members, (len(members), self.tensor.accounts))
        lists, knows = self._lists[2][members], own["curator"][members].log1p()
        steps = [
            *[lists] * 3,
            knows,
            largest_in_rows(knows, _MOST_STEPS) @ self._related["curator"],
            own["tag"][members],
            to_members.best(largest_in_rows(profile[members], 200), _RELATED, itself).power(2),
            own["follower"][members],
            own["member"][members].log1p(),
            unit_rows(own["curated"][members]),
        ]
        return [largest_in_rows(step, _MOST_STEPS) for step in steps]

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
        _ = self._walks, self._likeness, self._related, self._sizes

    def smoothed(self, members: np.ndarray, axis: Axis) -> sparse.csr_array:
        """Each member's share of each tag or cell, as its related ones have it."""
        return shares(self._own[axis][members]) @ self._related[axis]

    def candidates(self, members: np.ndarray, count: int) -> tuple[Triples, np.ndarray]:
        """Each walk's best `count` pairs without a count, and the member's leading tags in its leading cells; and
        their features."""
        pair_tag, pair_cell, counts = self.tensor.pairs
        tags, _ = top_k_of(self._own["tag"][members] + self.smoothed(members, "tag"), count // 2)
        cells, _ = top_k_of(self._own["cell"][members] + self.smoothed(members, "cell"), count // 3)
        row, tag, cell = crossed(np.arange(len(members)), tags, cells)
        first, pair = self._first_steps(members), self._pair(tag, cell)
        known, unheard_of = pair >= 0, np.flatnonzero(pair < 0)
        extra = indicator(row[known], pair[known], (len(members), self._pair_count))
        reached = self._walks.reach(first, count, counts[members], extra)

        row, pair = np.append(reached.query, row[unheard_of]), np.append(reached.item, pair[unheard_of])
        tag, cell = (
            np.append(pair_tag[reached.item], tag[unheard_of]),
            np.append(pair_cell[reached.item], cell[unheard_of]),
        )
        walked = np.vstack([reached.totals, np.zeros((len(unheard_of), _WALKS), np.float32)])
        order = np.argsort(self.tensor.key(row, tag, cell))
        row, tag, cell, pair, walked = (values[order] for values in (row, tag, cell, pair, walked))
        return (members[row], tag, cell), self._features(members, first, row, tag, cell, pair, walked)

    def features(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """For any triples of a block of members."""
        members, row = np.unique(member, return_inverse=True)
        first, pair = self._first_steps(members), self._pair(tag, cell)
        return self._features(members, first, row, tag, cell, pair, self._walk_totals(first, row, pair))

    def _features(
        self,
        members: np.ndarray,
        first: list[sparse.csr_array],
        row: np.ndarray,
        tag: np.ndarray,
        cell: np.ndarray,
        pair: np.ndarray,
        walked: np.ndarray,
    ) -> np.ndarray:
        own, sizes = {name: self._own[name][members] for name in ("tag", "cell", "curator", "curated")}, self._sizes
        with_tag, from_cell = values_at(own["tag"], row, tag), values_at(own["cell"], row, cell)
        listings, curators = own["tag"].sum(axis=1)[row], np.diff(own["curator"].indptr)[row]
        together, accounts = self._related["given together"], self.data.accounts
        home = accounts.points[members][row]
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
        reach, walked = np.array([step.sum(axis=1) for step in first], np.float32)[:, row] + 0.1, walked.T
        columns = np.vstack([100 * walked, 1000 * walked / reach, *counted, walked > 0, *marks], dtype=np.float32)
        amounts = columns[: 2 * _WALKS + len(counted)]
        np.log1p(amounts, out=amounts)
        return columns.T

    def _walk_totals(self, first: list[sparse.csr_array], row: np.ndarray, pair: np.ndarray) -> np.ndarray:
        known, shape = np.flatnonzero(pair >= 0), (first[0].shape[0], self._pair_count)
        wanted = indicator(row[known], pair[known], shape)
        reached = self._walks.reach(first, 0, sparse.csr_array(shape), wanted)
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
