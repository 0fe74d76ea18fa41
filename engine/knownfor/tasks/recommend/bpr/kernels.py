"""Negative sampling and stochastic gradient ascent on triples, in which curator i lists member k and not member h.

The two stay in one file, because numba would not recompile the sampler after an edit to a step in another file.
"""

from typing import NamedTuple

import numpy as np

from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.draws import random_below, splitmix64
from knownfor.numeric.sparse_rows import Rows, find
from knownfor.numeric.vectors import LANES, broadcast, load, prefetch, prefetch_entry, sigmoid, store, total

LISTED = 1
FOLLOWED = 2
"""What a curator has done with a member. A pair with both holds their sum."""
_VISITS_AT_ONCE = 128
_HASH_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)
"""An odd number. The draws of one visit share a full hash, and each costs one product more."""
FOLLOW_WEIGHT = 0
AFFINITY_SCALE = 1
"""The columns of `Parameters.personal`."""
DRAWS = 4
"""Unlisted members drawn on each visit to a listing, whose two rows are then read and written once for all."""
_VISITS_A_BATCH = LANES // DRAWS
_LEAST_KEPT = 0.01
"""Regularisation leaves at least this share of a parameter in one visit."""
_SMALLEST_SCALE = 1e-6


class Parameters(NamedTuple):
    """Rows are whole cache lines, so that threads which work on different rows never share one."""

    taste: np.ndarray
    """p: a row a curator."""
    traits: np.ndarray
    """q: a row a member."""
    bias: np.ndarray
    """A row a member: its popularity b, then its popularity s in each region."""
    affinity: np.ndarray
    """t: a row a curator, to be multiplied by its AFFINITY_SCALE, so that shrinking a row costs one product."""
    personal: np.ndarray
    """A row a curator: its FOLLOW_WEIGHT (theta) and AFFINITY_SCALE."""


class Context(NamedTuple):
    """What a pass reads and does not change. The arrays of a signal that is off are empty."""

    region: np.ndarray
    """For each curator, the column of `Parameters.bias` that belongs to their region."""
    topics: np.ndarray
    """A row a member, padded to one length so that no branch depends on it."""
    topic_weights: np.ndarray
    follows: bool
    curator_degree: np.ndarray
    """The weighted sum of a curator's ties."""
    curator_pull: np.ndarray
    """The weighted sum of the tastes at their other ends, as of the start of the pass."""
    member_degree: np.ndarray
    member_pull: np.ndarray


class Visits(NamedTuple):
    """Listings, each with DRAWS lanes. A lane is `live` unless its draw was dropped."""

    curator: np.ndarray
    member: np.ndarray
    other: np.ndarray
    live: np.ndarray
    follow_gap: np.ndarray
    """Whether the curator follows the member, less whether they follow the other."""
    push: np.ndarray
    """The step size times the chance that the model ranks the triple wrongly."""


class Relations(NamedTuple):
    """Which members each curator has LISTED or FOLLOWED, behind a Bloom filter that dismisses most other pairs."""

    rows: Rows
    bloom_filter: np.ndarray


@inlined
def _bloom_words(starts: np.ndarray, curator: int) -> tuple[np.uint64, np.uint64]:
    """Where a curator's own words begin, and how many they are. One fetch then serves all of a visit's draws."""
    first = starts[curator] >> 1
    last = starts[curator + 1] >> 1
    return np.uint64(first + curator), np.uint64(last - first + 1)


@inlined
def _bloom_hash(member: int) -> tuple[np.uint64, np.uint64]:
    """The bits that choose a member's word among any curator's, and its mask of three bits in that word."""
    bits = np.uint64(member + 1) * _HASH_MULTIPLIER
    mask = np.uint64(0)
    for shift in (20, 26, 32):
        mask |= np.uint64(1) << (bits >> np.uint64(shift) & np.uint64(63))
    return bits, mask


@kernel
def build_bloom_filter(rows: Rows) -> np.ndarray:
    """Each curator gets one 64-bit word, and one more for every two of their members."""
    bloom_filter = np.zeros(len(rows.columns) // 2 + len(rows.starts), np.uint64)
    for curator in range(len(rows.starts) - 1):
        first, words = _bloom_words(rows.starts, curator)
        for at in range(rows.starts[curator], rows.starts[curator + 1]):
            bits, mask = _bloom_hash(rows.columns[at])
            bloom_filter[first + random_below(bits, words)] |= mask
    return bloom_filter


@kernel
def sort_into_blocks(
    listings: np.ndarray, curator_block: np.ndarray, member_block: np.ndarray, blocks: int
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of (curator, member, followed) grouped by their pair of blocks, and where each group starts."""
    group = np.empty(len(listings), np.uint32)
    starts = np.zeros(blocks * blocks + 1, np.int64)
    for at in range(len(listings)):
        group[at] = curator_block[listings[at, 0]] * blocks + member_block[listings[at, 1]]
        starts[group[at] + 1] += 1
    starts = np.cumsum(starts)
    next_free = starts.copy()
    grouped = np.empty_like(listings)
    for at in range(len(listings)):
        for column in range(3):
            grouped[next_free[group[at]], column] = listings[at, column]
        next_free[group[at]] += 1
    return grouped, starts


@kernel
def train_block(
    parameters: Parameters,
    context: Context,
    relations: Relations,
    listings: np.ndarray,
    candidates: np.ndarray,
    negatives: int,
    step: float,
    shrink: float,
    key: int,
) -> None:
    """Draws `negatives` of `candidates` against each listing. A draw that the curator lists is dropped."""
    rows, bloom_filter = relations
    # Each candidate is drawn many times, so it is hashed once, and shares a word with the upper half of its bits.
    hashed = np.empty((len(candidates), 2), np.uint64)
    for at in range(len(candidates)):
        bits, hashed[at, 1] = _bloom_hash(candidates[at])
        hashed[at, 0] = bits >> np.uint64(32) << np.uint64(32) | candidates[at]

    visits = empty_visits(_VISITS_AT_ONCE)
    count = 0
    last = np.uint64(len(listings) - 1)
    for done in range(0, negatives, DRAWS):
        for at in range(np.uint64(len(listings))):
            prefetch_entry(rows.starts, listings[min(at + np.uint64(16), last), 0])
            prefetch_entry(bloom_filter, _bloom_words(rows.starts, listings[min(at + np.uint64(8), last), 0])[0])
            curator = listings[at, 0]
            followed = np.float32(listings[at, 2])
            visits.curator[np.uint64(count)] = curator
            visits.member[np.uint64(count)] = listings[at, 1]
            key += 1
            bits = splitmix64(key)
            first, words = _bloom_words(rows.starts, curator)
            for draw in range(DRAWS):
                bits *= _HASH_MULTIPLIER
                drawn = random_below(bits, len(candidates))
                lane = np.uint64(count * DRAWS + draw)
                other = np.uint32(hashed[drawn, 0])
                mask = hashed[drawn, 1]
                word = bloom_filter[first + random_below(hashed[drawn, 0], words)]
                visits.other[lane] = other
                visits.live[0, lane] = done + draw < negatives
                visits.follow_gap[0, lane] = followed
                found = find(rows, curator, other) if word & mask == mask else -1
                if found >= 0:
                    only_followed = np.float32(rows.values[found] == FOLLOWED)
                    visits.live[0, lane] *= only_followed
                    visits.follow_gap[0, lane] -= only_followed
            count += 1
            if count == _VISITS_AT_ONCE:
                ascend(parameters, context, visits, count, np.float32(step), np.float32(shrink))
                count = 0
    ascend(parameters, context, visits, count, np.float32(step), np.float32(shrink))


@kernel
def empty_visits(size: int) -> Visits:
    rows = size + _VISITS_A_BATCH  # With spare ones, for prefetching.
    lanes = rows * DRAWS
    return Visits(
        np.zeros(rows, np.uint32),
        np.zeros(rows, np.uint32),
        np.zeros(lanes, np.uint32),
        np.zeros((1, lanes), np.float32),
        np.zeros((1, lanes), np.float32),
        np.zeros((1, lanes), np.float32),
    )


@kernel
def ascend(
    parameters: Parameters, context: Context, visits: Visits, count: int, step: np.float32, shrink: np.float32
) -> None:
    """One step for each live triple of the first `count` visits. Their errors are taken LANES at a time."""
    width = parameters.taste.shape[1]
    signal_sizes = len(context.region) + len(context.topics) + context.follows
    tie_sizes = len(context.curator_degree) + len(context.member_degree)
    is_plain = width == 2 * LANES and signal_sizes + tie_sizes == 0  # The default of 20 factors pads to that width.
    for first in range(0, count, _VISITS_A_BATCH):
        last = min(first + _VISITS_A_BATCH, count)
        if is_plain:  # The usual case gets its own copy, compiled for its width and without the tests for signals.
            _ascend_batch(parameters, context, visits, first, last, step, shrink, 2 * LANES, False)
        else:
            _ascend_batch(parameters, context, visits, first, last, step, shrink, width, True)


@inlined
def _ascend_batch(
    parameters: Parameters,
    context: Context,
    visits: Visits,
    first: int,
    last: int,
    step: np.float32,
    shrink: np.float32,
    width: int,
    signals: bool,
) -> None:
    """Scores the triples of a few visits, and then updates their parameters."""
    taste, traits, bias, affinity, personal = parameters
    region, topics, _, follows, curator_degree, curator_pull, member_degree, member_pull = context
    curator, member, other, live, follow_gap, push = visits
    regional = signals and len(region) > 0
    topical = signals and len(topics) > 0
    follows = signals and follows
    curators_tied = signals and len(curator_degree) > 0
    members_tied = signals and len(member_degree) > 0
    one = np.float32(1)
    ahead = np.uint64(_VISITS_A_BATCH)

    # First every triple's error is found, while the rows of the next batch are fetched.
    for at in range(np.uint64(first), np.uint64(last)):
        i = curator[at]
        k = member[at]
        first_lane = at * np.uint64(DRAWS)
        for column in range(0, min(width, 2 * LANES), LANES):
            prefetch(taste, curator[at + ahead], column)
            prefetch(traits, member[at + ahead], column)
        prefetch(bias, member[at + ahead], 0)
        listed = _score(parameters, context, i, k, width, regional, topical)
        for draw in range(DRAWS):
            lane = first_lane + np.uint64(draw)
            coming = other[lane + np.uint64(LANES)]
            for column in range(0, min(width, 2 * LANES), LANES):
                prefetch(traits, coming, column)
            prefetch(bias, coming, 0)
            if regional:
                prefetch(bias, coming, region[curator[at + ahead]])
            if topical:
                prefetch(topics, coming, 0)
                prefetch(context.topic_weights, coming, 0)
            push[0, lane] = _score(parameters, context, i, other[lane], width, regional, topical) - listed
            if follows:
                push[0, lane] -= personal[i, FOLLOW_WEIGHT] * follow_gap[0, lane]

    chance_of_error = sigmoid(load(push, 0, first * DRAWS))
    store(push, 0, first * DRAWS, chance_of_error * load(live, 0, first * DRAWS) * step)

    # Each parameter then moves along its gradient.
    for at in range(np.uint64(first), np.uint64(last)):
        i = curator[at]
        k = member[at]
        first_lane = at * np.uint64(DRAWS)
        total_push = total_step = np.float32(0)
        for draw in range(DRAWS):
            total_push += push[0, first_lane + np.uint64(draw)]
            total_step += live[0, first_lane + np.uint64(draw)] * step
        keep = max(one - total_step * shrink, np.float32(_LEAST_KEPT))

        for column in range(0, width, LANES):
            p = load(taste, i, column)
            others = broadcast(0)
            for draw in range(DRAWS):
                lane = first_lane + np.uint64(draw)
                h = other[lane]
                lane_step = live[0, lane] * step
                q_h = load(traits, h, column)
                others = others + q_h * push[0, lane]
                new_h = q_h * (one - lane_step * shrink) - p * push[0, lane]
                if members_tied:
                    new_h = new_h + (load(member_pull, h, column) - q_h * member_degree[h]) * lane_step
                store(traits, h, column, new_h)
            q_k = load(traits, k, column)
            new_p = p * keep + q_k * total_push - others
            new_k = q_k * keep + p * total_push
            if curators_tied:
                new_p = new_p + (load(curator_pull, i, column) - p * curator_degree[i]) * total_step
            if members_tied:
                new_k = new_k + (load(member_pull, k, column) - q_k * member_degree[k]) * total_step
            store(taste, i, column, new_p)
            store(traits, k, column, new_k)

        scale = _shrink_affinity(affinity, personal, i, keep) if topical else one
        if follows:
            personal[i, FOLLOW_WEIGHT] *= keep
        for draw in range(DRAWS):
            lane = first_lane + np.uint64(draw)
            lane_keep = one - live[0, lane] * step * shrink
            _nudge(parameters, context, i, other[lane], -push[0, lane], lane_keep, scale, regional, topical)
            if follows:
                personal[i, FOLLOW_WEIGHT] += push[0, lane] * follow_gap[0, lane]
        _nudge(parameters, context, i, k, total_push, keep, scale, regional, topical)


@inlined
def _score(
    parameters: Parameters, context: Context, curator: int, member: int, width: int, regional: bool, topical: bool
) -> np.float32:
    """The member's score for the curator, without the follow term."""
    products = broadcast(0)
    for column in range(0, width, LANES):
        products = products + load(parameters.taste, curator, column) * load(parameters.traits, member, column)
    score = total(products) + parameters.bias[member, 0]
    if regional:
        score += parameters.bias[member, context.region[curator]]
    if topical:
        liking = np.float32(0)
        for at in range(context.topics.shape[1]):
            liking += parameters.affinity[curator, context.topics[member, at]] * context.topic_weights[member, at]
        score += parameters.personal[curator, AFFINITY_SCALE] * liking
    return score


@inlined
def _nudge(
    parameters: Parameters,
    context: Context,
    curator: int,
    member: int,
    push: np.float32,
    keep: np.float32,
    scale: np.float32,
    regional: bool,
    topical: bool,
) -> None:
    """Moves the member's popularity, and the curator's liking for the member's topics."""
    bias = parameters.bias
    bias[member, 0] = bias[member, 0] * keep + push
    if regional:
        bias[member, context.region[curator]] = bias[member, context.region[curator]] * keep + push
    if topical:
        for at in range(context.topics.shape[1]):
            parameters.affinity[curator, context.topics[member, at]] += push / scale * context.topic_weights[member, at]


@inlined
def _shrink_affinity(affinity: np.ndarray, personal: np.ndarray, curator: int, keep: np.float32) -> np.float32:
    """Shrinks a whole row by its scale alone, and folds the scale in before it would underflow."""
    scale = personal[curator, AFFINITY_SCALE] * keep
    if scale < _SMALLEST_SCALE:
        for column in range(0, affinity.shape[1], LANES):
            store(affinity, curator, column, load(affinity, curator, column) * scale)
        scale = np.float32(1)
    personal[curator, AFFINITY_SCALE] = scale
    return scale
