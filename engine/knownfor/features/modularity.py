"""Groups in a weighted network, by the Louvain method (Blondel et al., 2008). Their number is not given."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from knownfor.numeric.compiling import kernel
from knownfor.numeric.matrices import indicator, row_numbers
from knownfor.numeric.sparse_rows import Rows, as_rows

_MOST_SWEEPS = 12
_SETTLED = 0.002
"""A sweep that moves under this share of the nodes is the last."""


def louvain(ties: sparse.csr_array, rng: np.random.Generator, resolution: float = 1.0) -> np.ndarray:
    """Each node's group, numbered from 0. `ties` is symmetric. A node without ties is a group of its own."""
    group = np.arange(ties.shape[0], dtype=np.int32)
    if not ties.nnz:
        return group
    merged = ties
    while True:
        moved = _moved(merged, np.arange(merged.shape[0], dtype=np.int32), rng, resolution)
        if moved.max() + 1 == merged.shape[0]:
            break
        group = moved[group]
        merged = ties_between(merged, moved)
    # Nodes that were carried along with their first group may now fit another better.
    return _connected_parts(ties, _moved(ties, group, rng, resolution))


def ties_between(ties: sparse.csr_array, group: np.ndarray) -> sparse.csr_array:
    """Groups by groups: the summed weight of their ties. Nodes of group -1 are left out."""
    members = membership(group)
    return (members @ ties @ members.T).tocsr()


def membership(group: np.ndarray, groups: int | None = None) -> sparse.csr_array:
    """Groups by nodes, with a 1 for each member."""
    nodes = np.flatnonzero(group >= 0)
    return indicator(group[nodes], nodes, (int(group.max(initial=-1)) + 1 if groups is None else groups, len(group)))


def by_size(group: np.ndarray, fewest: float = 1, weights: np.ndarray | None = None) -> np.ndarray:
    """Numbers the groups again from the largest. Members of those that are smaller than `fewest` get -1."""
    sizes = np.bincount(group + 1, weights, minlength=1)[1:]
    number = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.append(np.where(sizes >= fewest, number, -1), -1).astype(np.int32)[group]


def modularity(ties: sparse.csr_array, group: np.ndarray) -> float:
    """The share of the ties' weight that lies within groups, less the share that chance would put there."""
    between = ties_between(ties, group)
    total = ties.sum()
    return float(between.diagonal().sum() / total - np.square(between.sum(axis=1) / total).sum())


def _connected_parts(ties: sparse.csr_array, group: np.ndarray) -> np.ndarray:
    """Moving a node can cut its old group in two."""
    row = row_numbers(ties)
    inside = group[row] == group[ties.indices]
    return connected_components(indicator(row[inside], ties.indices[inside], ties.shape), directed=False)[1]


def _moved(ties: sparse.csr_array, start: np.ndarray, rng: np.random.Generator, resolution: float) -> np.ndarray:
    group = start.astype(np.int32)
    degree = ties.sum(axis=1).astype(np.float64)
    _move_nodes(as_rows(ties, ordered=False), degree, rng.permutation(len(group)), resolution / degree.sum(), group)
    return np.unique(group, return_inverse=True)[1].astype(np.int32)


@kernel
def _move_nodes(ties: Rows, degree: np.ndarray, order: np.ndarray, cost: float, group: np.ndarray) -> None:
    """Moves each node in turn to the neighbouring group that raises modularity most."""
    size = len(group)
    group_degree = np.zeros(size)
    for node in range(size):
        group_degree[group[node]] += degree[node]
    pull = np.zeros(size)
    touched = np.empty(size, np.int32)
    for _ in range(_MOST_SWEEPS):
        moves = 0
        for node in order:
            count = 0
            for at in range(ties.starts[node], ties.starts[node + 1]):
                if ties.columns[at] != node and ties.values[at] > 0:
                    other = group[ties.columns[at]]
                    if pull[other] == 0:
                        touched[count] = other
                        count += 1
                    pull[other] += ties.values[at]
            best = group[node]
            group_degree[best] -= degree[node]
            best_gain = pull[best] - cost * degree[node] * group_degree[best] + 1e-9
            for at in range(count):
                other = touched[at]
                gain = pull[other] - cost * degree[node] * group_degree[other]
                pull[other] = 0
                if gain > best_gain:
                    best = other
                    best_gain = gain
            group_degree[best] += degree[node]
            moves += best != group[node]
            group[node] = best
        if moves <= _SETTLED * size:
            break
