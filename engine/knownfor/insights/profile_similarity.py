"""Whether near members, and members who share followers, have like profiles (dissertation 6.3.2)."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.units import Unit
from knownfor.data.dataset import Dataset
from knownfor.evaluation.paired import mean_interval
from knownfor.geo.distance import miles_between
from knownfor.numeric.matrices import row_numbers
from knownfor.numeric.sparse_rows import overlaps, shares
from knownfor.tasks.geo_topic.bhuf.context import nearest_others, states
from knownfor.tasks.geo_topic.tensor import Tensor

_PAIRS = 40_000
_PAIRS_A_BLOCK = 2000
_DISTANCES = (0, 10, 25, 50, 100, 250, 500, 1000, 2500, 25_000)
_JACCARD_EDGES = (0, 1e-9, 0.01, 0.03, 0.1, 0.3, 1.01)
_JACCARD_LABELS = ["None", "Under 1%", "1-3%", "3-10%", "10-30%", "30%+"]


def similarity(data: Dataset, view: str, grid: float = 2.5, unit: Unit = Unit.MILES) -> pd.DataFrame:
    """How alike members' profiles are, in one of the views. It rests on a fixed random sample of pairs."""
    if view not in _VIEWS:
        raise InputError(f"There is no view {view}. Choose one of: {', '.join(_VIEWS)}.")
    measure = partial(_by_distance, unit=unit) if view == "distance" else _VIEWS[view]
    return measure(data, Tensor.of(data, grid), np.random.default_rng(0))


def likeness(counts: sparse.csr_array, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """1 less the Jensen-Shannon divergence in bits between pairs of rows. Only what both rows have counts."""
    profiles = shares(counts)
    values: list[np.ndarray] = [np.zeros(0)]
    for start in range(0, len(left), _PAIRS_A_BLOCK):
        block = slice(start, start + _PAIRS_A_BLOCK)
        first = profiles[left[block]]
        second = profiles[right[block]]
        both = first.multiply(second.sign()).sorted_indices()
        p = both.data.astype(float)
        q = second.multiply(first.sign()).sorted_indices().data.astype(float)
        terms = (p * np.log2(1 + q / p) + q * np.log2(1 + p / q)) / 2
        values.append(np.bincount(row_numbers(both), terms, both.shape[0]))
    return np.concatenate(values)


def _pairs(members: np.ndarray, rng: np.random.Generator, requirement: str) -> tuple[np.ndarray, np.ndarray]:
    """Distinct random pairs."""
    if len(members) < 3:
        raise MissingDataError(
            f"This needs at least three members {requirement}, listed by curators who have a location."
        )
    left, right = np.unique(np.sort(rng.choice(members, (_PAIRS, 2)), axis=1), axis=0).T
    return left[left != right], right[left != right]


def _located(data: Dataset, tensor: Tensor) -> tuple[np.ndarray, np.ndarray]:
    places = data.accounts.points
    return np.flatnonzero((tensor.sizes > 0) & data.accounts.located), places


def _summary(groups: dict[str, np.ndarray], name: str) -> pd.DataFrame:
    rows = []
    for group, values in groups.items():
        if len(values):
            low, high = np.clip(mean_interval(values), 0, 1)
            quartiles = np.quantile(values, [0.25, 0.5, 0.75])
            rows.append((group, len(values), values.mean(), low, high, *quartiles))
    columns = [
        name,
        "pairs",
        "similarity",
        "similarity_low",
        "similarity_high",
        "lower_quartile",
        "median",
        "upper_quartile",
    ]
    return pd.DataFrame(rows, columns=columns)


def _binned(values: np.ndarray, by: np.ndarray, edges: tuple[float, ...], labels: list[str]) -> dict[str, np.ndarray]:
    group = np.digitize(by, edges) - 1
    return {label: values[group == at] for at, label in enumerate(labels)}


def _by_distance(data: Dataset, tensor: Tensor, rng: np.random.Generator, unit: Unit = Unit.MILES) -> pd.DataFrame:
    members, places = _located(data, tensor)
    left, right = _pairs(members, rng, "with a location")
    labels = [f"{low:,}-{high:,}" for low, high in pairwise(_DISTANCES[:-1])] + [f"{_DISTANCES[-2]:,}+"]
    distances = miles_between(places[left], places[right]) * unit.per_mile
    return _summary(_binned(likeness(tensor.pair_counts, left, right), distances, _DISTANCES, labels), unit.plural)


def _by_group(data: Dataset, tensor: Tensor, rng: np.random.Generator) -> pd.DataFrame:
    members, places = _located(data, tensor)
    left, right = _pairs(members, rng, "with a location")
    neighbours = np.column_stack(nearest_others(places[members]))
    near = members[rng.permutation(neighbours)[:_PAIRS]].T
    state = np.zeros(len(places), int)
    state[members] = states(places[members])
    random = likeness(tensor.pair_counts, left, right)
    groups = {
        "Five nearest members": likeness(tensor.pair_counts, *near),
        "Same state or country": random[state[left] == state[right]],
        "Any two": random,
    }
    return _summary(groups, "group")


def _shared_followers(data: Dataset, tensor: Tensor, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    followers = data.followers
    sizes = np.diff(followers.indptr)
    left, right = _pairs(np.flatnonzero((tensor.sizes > 0) & (sizes > 0)), rng, "with followers")
    shared = overlaps(followers, left, right)
    return left, right, shared / (sizes[left] + sizes[right] - shared)


def _by_followers(data: Dataset, tensor: Tensor, rng: np.random.Generator) -> pd.DataFrame:
    left, right, jaccard = _shared_followers(data, tensor, rng)
    return _summary(
        _binned(likeness(tensor.pair_counts, left, right), jaccard, _JACCARD_EDGES, _JACCARD_LABELS), "shared_followers"
    )


def _correlations(data: Dataset, tensor: Tensor, rng: np.random.Generator) -> pd.DataFrame:
    left, right, jaccard = _shared_followers(data, tensor, rng)
    profiles = {"Tags and places": tensor.pair_counts, "Tags": tensor.totals("tag"), "Places": tensor.totals("cell")}
    alike = pd.DataFrame({name: likeness(counts, left, right) for name, counts in profiles.items()}).assign(by=jaccard)
    return pd.DataFrame({"profile": list(profiles), "pairs": len(left), "correlation": alike.corr().by.to_numpy()[:-1]})


_VIEWS: dict[str, Callable[[Dataset, Tensor, np.random.Generator], pd.DataFrame]] = {
    "distance": _by_distance,
    "nearness": _by_group,
    "followers": _by_followers,
    "correlations": _correlations,
}
