"""Stochastic gradient ascent on (curator, listed member, unlisted member) triples."""

from typing import NamedTuple

import numpy as np

from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.draws import below, scramble
from knownfor.numeric.sparse_rows import Rows, find
from knownfor.numeric.vectors import LANES, broadcast, load, prefetch, prefetch_entry, sigmoid, store, total

LISTED, FOLLOWED = 1, 2
FOLLOW_WEIGHT, AFFINITY_SCALE = 0, 1
DRAWS = 4
"""Unlisted members drawn on each visit to a listing, whose two rows are then read and written once for all."""
_A_BATCH = LANES // DRAWS
_CHUNK = 128
_SPREAD = np.uint64(0xD6E8FEB86659FD93)
"""An odd multiplier. The draws of one visit share a full hash, and each costs one product more."""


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
    topics: np.ndarray
    """A row a member, padded to one length so that no branch depends on it."""
    topic_weights: np.ndarray
    follows: bool
    curator_tension: np.ndarray
    """The weighted sum of a curator's ties."""
    curator_pull: np.ndarray
    """The weighted sum of the tastes at their other ends, as of the start of the pass."""
    member_tension: np.ndarray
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


class Relations(NamedTuple):
    """Which members each curator has LISTED or FOLLOWED, behind a Bloom filter that dismisses most other pairs."""

    rows: Rows
    sieve: np.ndarray


@inlined
def _sieve_words(starts: np.ndarray, curator: int) -> tuple[np.uint64, np.uint64]:
    """Where a curator's own words begin, and how many they are. One fetch then serves all of a visit's draws."""
    first, last = starts[curator] >> 1, starts[curator + 1] >> 1
    return np.uint64(first + curator), np.uint64(last - first + 1)


@inlined
def _sieve_hash(member: int) -> tuple[np.uint64, np.uint64]:
    """The bits that choose a member's word among any curator's, and its mask in that word."""
    bits, mask = np.uint64(member + 1) * _SPREAD, np.uint64(0)
    for shift in (20, 26, 32):
        mask |= np.uint64(1) << (bits >> np.uint64(shift) & np.uint64(63))
    return bits, mask


@kernel
def build_sieve(rows: Rows) -> np.ndarray:
    sieve = np.zeros(len(rows.columns) // 2 + len(rows.starts), np.uint64)
    for curator in range(len(rows.starts) - 1):
        first, words = _sieve_words(rows.starts, curator)
        for at in range(rows.starts[curator], rows.starts[curator + 1]):
            bits, mask = _sieve_hash(rows.columns[at])
            sieve[first + below(bits, words)] |= mask
    return sieve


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
    free, grouped = starts.copy(), np.empty_like(listings)
    for at in range(len(listings)):
        for column in range(3):
            grouped[free[group[at]], column] = listings[at, column]
        free[group[at]] += 1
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
    visits, count, (rows, sieve) = empty_visits(_CHUNK), 0, relations
    # Each candidate is drawn many times, so it is hashed once, and shares a word with the upper half of its bits.
    hashed, last = np.empty((len(candidates), 2), np.uint64), np.uint64(len(listings) - 1)
    for at in range(len(candidates)):
        bits, hashed[at, 1] = _sieve_hash(candidates[at])
        hashed[at, 0] = bits >> np.uint64(32) << np.uint64(32) | candidates[at]
    for done in range(0, negatives, DRAWS):
        for at in range(np.uint64(len(listings))):
            prefetch_entry(rows.starts, listings[min(at + np.uint64(16), last), 0])
            prefetch_entry(sieve, _sieve_words(rows.starts, listings[min(at + np.uint64(8), last), 0])[0])
            curator, followed = listings[at, 0], np.float32(listings[at, 2])
            visits.curator[np.uint64(count)], visits.member[np.uint64(count)] = curator, listings[at, 1]
            key += 1
            bits, (first, words) = scramble(key), _sieve_words(rows.starts, curator)
            for draw in range(DRAWS):
                bits *= _SPREAD
                drawn, lane = below(bits, len(candidates)), np.uint64(count * DRAWS + draw)
                other, mask = np.uint32(hashed[drawn, 0]), hashed[drawn, 1]
                word = sieve[first + below(hashed[drawn, 0], words)]
                visits.other[lane] = other
                visits.live[0, lane], visits.follow_gap[0, lane] = done + draw < negatives, followed
                found = find(rows, curator, other) if word & mask == mask else -1
                if found >= 0:
                    only_followed = np.float32(rows.values[found] == FOLLOWED)
                    visits.live[0, lane] *= only_followed
                    visits.follow_gap[0, lane] -= only_followed
            count += 1
            if count == _CHUNK:
                ascend(parameters, context, visits, count, np.float32(step), np.float32(shrink))
                count = 0
    ascend(parameters, context, visits, count, np.float32(step), np.float32(shrink))


@kernel
def empty_visits(size: int) -> Visits:
    rows, lanes = size + _A_BATCH, (size + _A_BATCH) * DRAWS  # With spare ones, for prefetching.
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
    signals = len(context.region) + len(context.topics) + context.follows
    plain = width == 2 * LANES and not signals + len(context.curator_tension) + len(context.member_tension)
    for first in range(0, count, _A_BATCH):
        if plain:  # The usual case gets its own copy, compiled for its width and without the tests for signals.
            _ascend_batch(
                parameters, context, visits, first, min(first + _A_BATCH, count), step, shrink, 2 * LANES, False
            )
        else:
            _ascend_batch(parameters, context, visits, first, min(first + _A_BATCH, count), step, shrink, width, True)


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
    """In a triple, curator i lists member k and not member h."""
    taste, traits, bias, affinity, personal = parameters
    region, topics, _, follows, curator_tension, curator_pull, member_tension, member_pull = context
    curator, member, other, live, follow_gap, push = visits
    regional, topical, follows = signals and len(region) > 0, signals and len(topics) > 0, signals and follows
    curators_tied, members_tied = signals and len(curator_tension) > 0, signals and len(member_tension) > 0
    one, ahead = np.float32(1), np.uint64(_A_BATCH)

    for at in range(np.uint64(first), np.uint64(last)):
        i, k, lanes = curator[at], member[at], at * np.uint64(DRAWS)
        for column in range(0, min(width, 2 * LANES), LANES):
            prefetch(taste, curator[at + ahead], column)
            prefetch(traits, member[at + ahead], column)
        prefetch(bias, member[at + ahead], 0)
        listed = _score(parameters, context, i, k, width, regional, topical)
        for draw in range(DRAWS):
            lane = lanes + np.uint64(draw)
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

    store(push, 0, first * DRAWS, sigmoid(load(push, 0, first * DRAWS)) * load(live, 0, first * DRAWS) * step)

    for at in range(np.uint64(first), np.uint64(last)):
        i, k, lanes = curator[at], member[at], at * np.uint64(DRAWS)
        lift = steps = np.float32(0)
        for draw in range(DRAWS):
            lift += push[0, lanes + np.uint64(draw)]
            steps += live[0, lanes + np.uint64(draw)] * step
        keep = max(one - steps * shrink, np.float32(0.01))
        for column in range(0, width, LANES):
            p, rivals = load(taste, i, column), broadcast(0)
            for draw in range(DRAWS):
                lane = lanes + np.uint64(draw)
                h, own_step = other[lane], live[0, lane] * step
                q_h = load(traits, h, column)
                rivals = rivals + q_h * push[0, lane]
                new_h = q_h * (one - own_step * shrink) - p * push[0, lane]
                if members_tied:
                    new_h = new_h + (load(member_pull, h, column) - q_h * member_tension[h]) * own_step
                store(traits, h, column, new_h)
            q_k = load(traits, k, column)
            new_p, new_k = p * keep + q_k * lift - rivals, q_k * keep + p * lift
            if curators_tied:
                new_p = new_p + (load(curator_pull, i, column) - p * curator_tension[i]) * steps
            if members_tied:
                new_k = new_k + (load(member_pull, k, column) - q_k * member_tension[k]) * steps
            store(taste, i, column, new_p)
            store(traits, k, column, new_k)

        scale = _shrink_affinity(affinity, personal, i, keep) if topical else one
        if follows:
            personal[i, FOLLOW_WEIGHT] *= keep
        for draw in range(DRAWS):
            lane = lanes + np.uint64(draw)
            _nudge(
                parameters,
                context,
                i,
                other[lane],
                -push[0, lane],
                one - live[0, lane] * step * shrink,
                scale,
                regional,
                topical,
            )
            if follows:
                personal[i, FOLLOW_WEIGHT] += push[0, lane] * follow_gap[0, lane]
        _nudge(parameters, context, i, k, lift, keep, scale, regional, topical)


@inlined
def _score(
    parameters: Parameters, context: Context, curator: int, member: int, width: int, regional: bool, topical: bool
) -> np.float32:
    """Without the follow term."""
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
    scale = personal[curator, AFFINITY_SCALE] * keep
    if scale < 1e-6:
        for column in range(0, affinity.shape[1], LANES):
            store(affinity, curator, column, load(affinity, curator, column) * scale)
        scale = np.float32(1)
    personal[curator, AFFINITY_SCALE] = scale
    return scale
