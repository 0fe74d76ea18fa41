"""Candidate pairs of a tag and a cell for members, and what each signal says of them.

The published models see counts alone. These signals also see who made them: a count is a curator's list on a tag, and
the curators who know a member, and the lists that tend to go together, say much about which counts are missing.
"""

import numpy as np
from scipy import sparse

from knownfor.data.dataset import Dataset
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.numeric.matrices import indicator, row_numbers
from knownfor.numeric.ranking import top_k_of
from knownfor.numeric.sparse_rows import largest_in_rows, shares, unit_rows, values_at
from knownfor.numeric.walks import Walks
from knownfor.tasks.geo_topic.blend.network import MOST_STEPS, RELATED, Network
from knownfor.tasks.geo_topic.predictor import Triples, crossed
from knownfor.tasks.geo_topic.tensor import Axis, Tensor

_SECOND_STEPS = (
    "sister list", "rare sister list", "like list", "curator", "curator", "tag", "member", "curator", "curator", "tag"
)  # fmt: skip
_WALKS = len(_SECOND_STEPS)
FEATURES = 3 * _WALKS + 25


class Signals:
    def __init__(self, data: Dataset, tensor: Tensor, network: Network) -> None:
        self.data, self.tensor, self._related = data, tensor, dict(network.related)
        self._own = network.own | {"cell": tensor.totals("cell"), "follower": data.followers}
        self._walks = Walks([network.to_pairs[step] for step in _SECOND_STEPS])
        self._to_members = Walks([self._related.pop("profile")])
        # Listings by tag, by cell and by pair, and lists by pair. A pair that nobody has is the last.
        self._sizes = {
            "tag": self._own["tag"].sum(axis=0),
            "cell": self._own["cell"].sum(axis=0),
            "pair": np.append(tensor.pairs[2].sum(axis=0), 0),
            "lists": np.append(network.to_pairs["list"].sum(axis=0), 0),
        }

    def _first_steps(self, members: np.ndarray) -> list[sparse.csr_array]:
        """In the order of `_SECOND_STEPS`."""
        own = self._own
        itself = indicator(np.arange(len(members)), members, (len(members), self.tensor.accounts))
        knows = own["curator"][members].log1p()
        steps = [
            *[own["list"][members]] * 3,
            knows,
            largest_in_rows(knows, MOST_STEPS) @ self._related["curator"],
            own["tag"][members],
            self._to_members.best(largest_in_rows(own["profile"][members], 200), RELATED, itself).power(2),
            own["follower"][members],
            own["member"][members].log1p(),
            unit_rows(own["curated"][members]),
        ]
        return [largest_in_rows(step, MOST_STEPS) for step in steps]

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
        first, pair = self._first_steps(members), self.tensor.pair_of(tag, cell)
        known, unheard_of = pair >= 0, np.flatnonzero(pair < 0)
        extra = indicator(row[known], pair[known], (len(members), len(self.tensor.pairs[0])))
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
        first, pair = self._first_steps(members), self.tensor.pair_of(tag, cell)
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
        known, shape = np.flatnonzero(pair >= 0), (first[0].shape[0], len(self.tensor.pairs[0]))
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
