"""One pass over each expert's audience, for all the measures of locality.

The Atlas waits for these at a first start, so they avoid what numba is slow to compile: assigning whole arrays.
"""

from typing import NamedTuple

import numpy as np

from knownfor.insights.locality.neighbourhoods import Neighbourhoods
from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.selection import select
from knownfor.numeric.vectors import prefetch, prefetch_entry

_ENTROPY_SCALE = 2.0**56
"""Entropies are summed as whole numbers on this scale, so the listings' order changes no digit."""
_Z = 1.96
_BISECTIONS = 16


class Measures(NamedTuple):
    """A row for each account."""

    curators: np.ndarray
    located: np.ndarray
    entropy: np.ndarray
    middle_chords: np.ndarray
    """The straight-line distances to the two middle curators, whose mean gives the median."""
    near_pairs: np.ndarray
    """The share of the pairs of its curators who are neighbours, and that share by chance."""


@kernel
def _audiences(curator: np.ndarray, member: np.ndarray, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """The curators of members `start` to `stop`, member by member, and where each member's begin: a counting sort."""
    in_range = np.empty(len(member) + 1, np.uint32)
    count = 0
    for at in range(len(member)):
        in_range[count] = at
        count += (start <= member[at]) & (member[at] < stop)
    starts = np.zeros(stop - start + 2, np.uint32)
    grouped = np.empty(count, np.uint32)
    for at in in_range[:count]:
        starts[np.uint32(member[at] - start + 2)] += 1
    for row in range(1, len(starts)):
        starts[row] += starts[row - 1]
    for at in in_range[:count]:
        own = np.uint32(member[at] - start + 1)
        grouped[starts[own]] = curator[at]
        starts[own] += 1
    return grouped, starts[:-1]


@kernel
def measure_audiences(
    curator: np.ndarray,
    member: np.ndarray,
    points: np.ndarray,
    cell: np.ndarray,
    neighbourhoods: Neighbourhoods,
    found: Measures,
    start: int,
    stop: int,
) -> None:
    """Chords sort as distances do, so only the one or two in the middle need turning into miles."""
    curators, located, entropy, middle_chords, near_pairs = found
    grouped, starts = _audiences(curator, member, start, stop)
    last_seen = np.full(len(cell), -1, np.int32)
    in_cell = np.zeros(cell.max() + 1, np.int64)
    longest = (starts[1:] - starts[:-1]).max()
    audience = np.empty(longest + 1, np.uint32)
    squares = np.empty(longest)
    at_site = np.zeros(len(neighbourhoods.chance), np.float32)
    for expert in range(start, stop):
        # The expert's distinct curators, and of those the located ones, which make up `audience[:size]`.
        distinct = size = 0
        for at in range(starts[expert - start], starts[expert - start + 1]):
            account = grouped[at]
            coming = grouped[min(at + 16, len(grouped) - 1)]
            prefetch(points, coming, 1)
            prefetch_entry(last_seen, coming)
            prefetch_entry(cell, coming)
            is_new = last_seen[account] != expert
            audience[size] = account
            last_seen[account] = expert
            distinct += is_new
            size += is_new & (cell[account] >= 0)
        curators[expert] = distinct
        if not size:
            continue

        for at in range(size):
            account = audience[at]
            in_cell[cell[account]] += 1
            a, b, c = points[account, 0], points[account, 1], points[account, 2]
            squares[at] = (a - points[expert, 0]) ** 2 + (b - points[expert, 1]) ** 2 + (c - points[expert, 2]) ** 2

        scaled_entropy = 0
        for at in range(size):
            account = audience[at]
            count = in_cell[cell[account]]
            if count:
                scaled_entropy += int(count / size * np.log(size / count) * _ENTROPY_SCALE)
                in_cell[cell[account]] = 0
        near_pairs[expert, 0], near_pairs[expert, 1] = _near_pairs(audience[:size], neighbourhoods, at_site)
        located[expert] = size
        entropy[expert] = scaled_entropy / _ENTROPY_SCALE
        if np.isnan(squares[0]):
            middle_chords[expert] = np.nan
        else:
            middle_chords[expert, 1] = np.sqrt(select(squares, size, size // 2))
            middle_chords[expert, 0] = np.sqrt(select(squares, size // 2 + 1, (size - 1) // 2))


@kernel
def near_pairs_of_groups(curators: np.ndarray, starts: np.ndarray, neighbourhoods: Neighbourhoods) -> np.ndarray:
    """As `Measures.near_pairs`, for the groups of curators that begin at `starts`."""
    at_site = np.zeros(len(neighbourhoods.chance), np.float32)
    shares = np.empty((len(starts) - 1, 2))
    for group in range(len(shares)):
        audience = curators[starts[group] : starts[group + 1]]
        shares[group, 0], shares[group, 1] = _near_pairs(audience, neighbourhoods, at_site)
    return shares


@kernel
def _near_pairs(audience: np.ndarray, neighbourhoods: Neighbourhoods, at_site: np.ndarray) -> tuple[float, float]:
    """`at_site` is scratch space that is left all zeros."""
    site, near, chance, _ = neighbourhoods
    size = len(audience)
    if size < 2:
        return np.nan, np.nan
    for account in audience:
        at_site[site[account]] += 1
    pairs = 0.0
    expected = 0.0
    for here in range(len(at_site)):
        if at_site[here]:
            around = np.float32(0)
            for there in range(len(at_site)):
                around += near[here, there] * at_site[there]
            pairs += np.float64(at_site[here]) * (around - 1)
            expected += at_site[here] * chance[here]
    at_site[:] = 0
    return pairs / (size * (size - 1)), expected / size


@kernel
def locality_with_interval(near_pairs: np.ndarray, sizes: np.ndarray, unevenness: float) -> np.ndarray:
    """For each audience: the excess of near pairs over chance as a share of what it could be, and its 95% interval.

    The interval holds the values that a score test with a continuity correction does not reject.
    """
    found = np.full((len(sizes), 3), np.nan)
    for at in range(len(sizes)):
        observed, chance = near_pairs[at]
        if sizes[at] < 2 or chance >= 1:
            continue
        found[at, 0] = (observed - chance) / (1 - chance)
        found[at, 1] = (_limit(observed, chance, sizes[at], unevenness, 0.0) - chance) / (1 - chance)
        found[at, 2] = (_limit(observed, chance, sizes[at], unevenness, 1.0) - chance) / (1 - chance)
    return found


@inlined
def _limit(observed: float, chance: float, size: int, unevenness: float, outermost: float) -> float:
    """The share of near pairs, between `observed` and `outermost`, at which the test starts to reject."""
    pairs = size * (size - 1) / 2
    inner = observed
    outer = outermost
    for _ in range(_BISECTIONS):
        share = (inner + outer) / 2
        # Hoeffding's variance of a U-statistic, if a part of the audience is from one place and the rest is random.
        from_one_place = np.sqrt(max(share - chance, 0) / (1 - chance))
        living_there = from_one_place + (1 - from_one_place) * chance
        of_one_curator = living_there * (1 - living_there) * from_one_place**2
        variance = (2 * (size - 2) * of_one_curator + share * (1 - share)) / pairs
        # The random part also varies by how many of it happen to come from crowded places.
        variance += (1 - from_one_place) * unevenness / size
        if abs(observed - share) - 0.5 / pairs > _Z * np.sqrt(variance):
            outer = share
        else:
            inner = share
    return outer
