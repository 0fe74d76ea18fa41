"""The matrices that the signals walk over. They take most of a fit's time, and serve any question afterwards."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.numeric.matrices import Arrays, indicator, packed, row_numbers, unpacked
from knownfor.numeric.sparse_rows import largest_in_rows, scale_columns, scale_rows, shares, unit_rows
from knownfor.numeric.walks import Walks
from knownfor.tasks.geo_topic.tensor import Tensor
from knownfor.text.tfidf import tfidf

MOST_STEPS = 300
RELATED = 40

Matrices = dict[str, sparse.csr_array]


@dataclass(frozen=True)
class Network:
    """A list here is a curator's listings on one tag, and a pair is a tag and a cell that anyone has."""

    own: Matrices
    """Each account's tags, curators, members and lists, the tags of the lists that it made, and its profile."""
    related: Matrices
    """For each tag, cell or curator, those that go with it. For each part of a profile, the members who have it."""
    to_pairs: Matrices
    """From curators, tags and members, and from lists: to their own pair, and to those of lists with the same members.
    A sister list is the same curator's."""

    @classmethod
    def of(cls, tensor: Tensor) -> "Network":
        lists = _Lists.of(tensor)
        own = _own(tensor, lists)
        to_pairs = _to_pairs(tensor, lists)
        list_tags = indicator(np.arange(len(lists.tag)), lists.tag, (len(lists.tag), len(tensor.tags)))
        related = {
            "given together": _together(lists.visits @ list_tags, 0.1),
            "tag": _together(own["tag"].sign(), 0.3),
            "cell": _together(tensor.totals("cell").sign(), 0.2),
            "curator": _together(own["curator"].sign(), 0.3),
        }
        own["profile"] = unit_rows(
            sparse.hstack([tfidf(own["list"]), 0.7 * tfidf(own["tag"]), 0.7 * tfidf(own["curator"])], format="csr")
        )
        related["profile"] = largest_in_rows(own["profile"].T.tocsr(), MOST_STEPS)
        return cls(own, related, to_pairs)

    def packed(self) -> Arrays:
        return {
            f"{group}.{name}.{part}": array
            for group, matrices in vars(self).items()
            for name, matrix in matrices.items()
            for part, array in packed(matrix).items()
        }

    @classmethod
    def unpacked(cls, arrays: Arrays) -> "Network":
        parts, network = defaultdict[tuple[str, str], Arrays](dict), cls({}, {}, {})
        for key, array in arrays.items():
            group, name, part = key.split(".")
            parts[group, name][part] = array
        for (group, name), own in parts.items():
            getattr(network, group)[name] = unpacked(own)
        return network


@dataclass(frozen=True)
class _Lists:
    curator: np.ndarray
    tag: np.ndarray
    members: sparse.csr_array
    """Accounts by lists."""
    pair: sparse.csr_array
    """Lists by pairs. A list whose curator has no location has none."""
    visits: sparse.csr_array
    """A row for each curator and member, marking the curator's lists that hold the member."""

    @classmethod
    def of(cls, tensor: Tensor) -> "_Lists":
        tokens = tensor.tokens
        _, first, own = np.unique(tensor.key(tokens.curator, tokens.tag, 0), return_index=True, return_inverse=True)
        curator, tag, cell = tokens.curator[first], tokens.tag[first], tokens.cell[first]
        placed, members = np.flatnonzero(cell >= 0), indicator(tokens.member, own, (tensor.accounts, len(first)))
        pair = indicator(placed, tensor.pair_of(tag[placed], cell[placed]), (len(first), len(tensor.pairs[0])))
        visit = np.unique(
            row_numbers(members).astype(np.int64) * tensor.accounts + curator[members.indices], return_inverse=True
        )[1]
        return cls(curator, tag, members, pair, indicator(visit, members.indices, (visit.max(initial=0) + 1, len(tag))))


def _own(tensor: Tensor, lists: _Lists) -> Matrices:
    tokens, accounts, tags = tensor.tokens, tensor.accounts, len(tensor.tags)
    ones = np.ones(len(tokens.tag), np.float32)
    return {
        "tag": sparse.csr_array((ones, (tokens.member, tokens.tag)), (accounts, tags)),
        "curator": sparse.csr_array((ones, (tokens.member, tokens.curator)), (accounts, accounts)),
        "member": sparse.csr_array((ones, (tokens.curator, tokens.member)), (accounts, accounts)),
        "curated": sparse.csr_array((ones, (tokens.curator, tokens.tag)), (accounts, tags)),
        "list": lists.members,
    }


def _to_pairs(tensor: Tensor, lists: _Lists) -> Matrices:
    pair_tag, _, counts = tensor.pairs

    def by_size(sizes: np.ndarray, owner: np.ndarray, owners: int) -> sparse.csr_array:
        return shares(sparse.csr_array((sizes, (owner, np.arange(len(owner)))), (owners, len(owner))))

    def bounded(step: sparse.csr_array) -> sparse.csr_array:
        return largest_in_rows(step, MOST_STEPS)

    return {
        "list": lists.pair,
        "sister list": _together(lists.visits, 0) @ lists.pair,
        "rare sister list": _together(lists.visits, 0.5) @ lists.pair,
        "like list": _together(lists.members, 0.4) @ lists.pair,
        "curator": bounded(by_size(lists.members.sum(axis=0), lists.curator, tensor.accounts) @ lists.pair),
        "tag": bounded(by_size(counts.sum(axis=0), pair_tag, len(tensor.tags))),
        "member": bounded(scale_rows(counts.sign(), _inverse(tensor.sizes, 0.5))),
    }


def _inverse(counts: np.ndarray, power: float, doubt: float = 1) -> np.ndarray:
    return (counts + doubt) ** -float(power)


def _together(groups: sparse.csr_array, power: float) -> sparse.csr_array:
    """For each column, the others that share most rows with it. Large rows say less, and so do common columns."""
    groups, sizes = groups.astype(np.float32), np.bincount(groups.indices, minlength=groups.shape[1])
    left = scale_rows(groups.T.tocsr(), _inverse(sizes, 1 - power))
    right = scale_rows(scale_columns(groups, _inverse(sizes, power)), _inverse(np.diff(groups.indptr), 0.5, 0.01))
    itself = sparse.eye_array(groups.shape[1], dtype=np.float32, format="csr")
    return Walks([largest_in_rows(right, MOST_STEPS)]).best(largest_in_rows(left, 2000), RELATED, itself)
