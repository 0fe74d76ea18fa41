"""Predictions that are sums over components of member x tag x cell, averaged over posterior samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knownfor.numeric.compiling import kernel
from knownfor.numeric.matrices import Arrays
from knownfor.numeric.ranking import Bilinear, top_k, top_k_dense
from knownfor.numeric.vectors import LANES, broadcast, load, total
from knownfor.tasks.geo_topic.predictor import Predictor, Triples
from knownfor.tasks.geo_topic.tensor import Axis, Tensor

# Pairs are searched among each component's leading tags and cells, by the mean factors, and then scored exactly.
_LEADING_TAGS = 128
_LEADING_CELLS = 48
_MOST_PAIRS = 40_000
_SEARCH_DEPTH = 3
_SHOWN_TAGS = 12
_SHOWN_CELLS = 200
_SHOWN_MEMBERS = 12
_SMALLEST_SHOWN_SHARE = 0.002


@dataclass(frozen=True)
class Components(Predictor):
    """Factors are samples by rows by padded components. Those of members have a row for each of the tensor's."""

    by_member: np.ndarray
    by_tag: np.ndarray
    by_cell: np.ndarray
    chains: int = 1
    """Samples come one chain after another. Each chain numbers the components in its own way, so predictions can be
    averaged across chains, and factors cannot."""

    @classmethod
    def unpacked(cls, tensor: Tensor, arrays: Arrays, notes: list[str]) -> "Components":
        factors = (arrays["by_member"], arrays["by_tag"], arrays["by_cell"])
        chains = arrays["trace"].shape[1] - 1
        columns = ["iteration", "log_likelihood", *(f"log_likelihood_{chain + 1}" for chain in range(1, chains))]
        trace = pd.DataFrame(arrays["trace"], columns=columns).astype({"iteration": int})
        first_chain_means = [np.split(samples, chains)[0].mean(axis=0) for samples in factors]
        tables = {"trace": trace, **_describe(tensor, *first_chain_means)}
        if chains > 1:
            notes = [
                *notes,
                f"Predictions average {chains} runs of the sampler. The components are those of the first.",
            ]
        return cls(tensor, *factors, chains, notes=notes, tables=tables)

    @cached_property
    def _searched(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each chain: pairs in order, and their mean factors."""
        chains = zip(np.split(self.by_tag, self.chains), np.split(self.by_cell, self.chains), strict=True)
        return [_likely_pairs(self.tensor, by_tag.mean(axis=0), by_cell.mean(axis=0)) for by_tag, by_cell in chains]

    def contenders(self, members: np.ndarray, k: int) -> tuple[Triples, np.ndarray]:
        """What any chain proposes."""
        keys = []
        weights = np.split(self.by_member[:, self._rows(members)], self.chains)
        for samples, (tag, cell, items) in zip(weights, self._searched, strict=True):
            score = Bilinear.plain(samples.mean(axis=0), items, np.zeros(len(items)))
            best, _ = top_k(score, _SEARCH_DEPTH * k, self.tensor.among(members, tag, cell))
            row, place = np.nonzero(best >= 0)
            keys.append(self.tensor.key(members[row], tag[best[row, place]], cell[best[row, place]]))
        member, tag, cell = self.tensor.triple(pd.unique(np.concatenate(keys)))
        return self.scored((member.astype(members.dtype), tag, cell))

    def predict(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        return self._rates(member, tag, cell).mean(axis=0)

    def posterior_sd(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        if len(self.by_member) < 2:
            return super().posterior_sd(member, tag, cell)
        return self._rates(member, tag, cell).std(axis=0, ddof=1)

    def marginal(self, members: np.ndarray, axis: Axis) -> np.ndarray:
        kept = self.by_tag if axis == "tag" else self.by_cell
        summed = self.by_cell if axis == "tag" else self.by_tag
        weights = self.by_member[:, self._rows(members)] * summed.sum(axis=1, keepdims=True)
        return np.tensordot(weights, kept, ([0, 2], [0, 2])) / len(kept)

    def _rows(self, members: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.tensor.members, members).astype(np.int32)

    def _rates(self, member: np.ndarray, tag: np.ndarray, cell: np.ndarray) -> np.ndarray:
        triples = self._rows(member), tag.astype(np.int32), cell.astype(np.int32)
        samples = zip(self.by_member, self.by_tag, self.by_cell, strict=True)
        return np.array([rates(*factors, *triples) for factors in samples])


def _likely_pairs(tensor: Tensor, by_tag: np.ndarray, by_cell: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    tags, _ = top_k_dense(by_tag.T, min(_LEADING_TAGS, len(by_tag)))
    cells, _ = top_k_dense(by_cell.T, min(_LEADING_CELLS, len(by_cell)))
    _, tag, cell = tensor.triple(np.unique(tensor.key(0, tags[:, :, None], cells[:, None, :])))
    items = by_tag[tag] * by_cell[cell]
    # A pair that is no component's likely outcome is nobody's best, and most pairs are such.
    share = items / np.maximum(by_tag.sum(axis=0) * by_cell.sum(axis=0), 1e-30)
    kept = np.sort(np.argsort(-share.max(axis=1), kind="stable")[:_MOST_PAIRS])
    return tag[kept], cell[kept], items[kept]


@kernel
def rates(
    by_member: np.ndarray,
    by_tag: np.ndarray,
    by_cell: np.ndarray,
    member: np.ndarray,
    tag: np.ndarray,
    cell: np.ndarray,
) -> np.ndarray:
    """The expected count of each triple, by one sample of the factors."""
    out = np.empty(len(member), np.float32)
    for at in range(len(member)):
        sums = broadcast(0)
        for column in range(0, by_member.shape[1], LANES):
            pair = load(by_tag, tag[at], column) * load(by_cell, cell[at], column)
            sums = sums + load(by_member, member[at], column) * pair
        out[at] = total(sums)
    return out


def _describe(
    tensor: Tensor, by_member: np.ndarray, by_tag: np.ndarray, by_cell: np.ndarray
) -> dict[str, pd.DataFrame]:
    """Components from the largest down, as far as they explain a listing: their leading tags, cells and members."""
    listings = by_member.sum(axis=0) * by_tag.sum(axis=0) * by_cell.sum(axis=0)
    order = np.argsort(-listings, kind="stable")[: max((listings >= 1).sum(), 1)]

    def leading(factor: np.ndarray, most: int) -> tuple[pd.DataFrame, np.ndarray]:
        """A table of each component's largest shares, and the factor's row behind each."""
        shares = factor[:, order] / factor[:, order].sum(axis=0)
        best, share = top_k_dense(shares.T, most)
        is_shown = share >= _SMALLEST_SHOWN_SHARE
        is_shown[:, 0] = True
        row, rank = np.nonzero((best >= 0) & is_shown)
        table = pd.DataFrame({"component": row + 1, "listings": listings[order][row], "share": share[row, rank]})
        return table, best[row, rank]

    tags, tag = leading(by_tag, _SHOWN_TAGS)
    cells, cell = leading(by_cell, _SHOWN_CELLS)
    members, member = leading(by_member, _SHOWN_MEMBERS)
    return {
        "component_tags": tags.assign(tag=tensor.tags.take(tag)),
        "component_cells": cells.join(tensor.cells.iloc[cell].reset_index(drop=True)),
        "component_members": members.assign(account_id=tensor.ids.take(tensor.members[member])),
    }
