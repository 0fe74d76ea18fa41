"""Stochastic gradient ascent on (curator, listed member, unlisted member) triples."""

from typing import NamedTuple

import numpy as np

from knownfor.numeric.compiling import inlined, kernel
from knownfor.numeric.draws import below, scramble
from knownfor.numeric.sparse_rows import Rows, find
from knownfor.numeric.vectors import LANES, broadcast, load, prefetch, sigmoid, store, total

LISTED, FOLLOWED = 1, 2
FOLLOW_WEIGHT, AFFINITY_SCALE = 0, 1
_CHUNK = 32 * LANES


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
    member_topics: Rows
    follows: bool
    curator_tension: np.ndarray
    """The weighted sum of a curator's ties."""
    curator_pull: np.ndarray
    """The weighted sum of the tastes at their other ends, as of the start of the pass."""
    member_tension: np.ndarray
    member_pull: np.ndarray


class Relations(NamedTuple):
    """Which members each curator has LISTED or FOLLOWED, behind a Bloom filter that dismisses most other pairs."""

    rows: Rows
    sieve: np.ndarray


@inlined
def _sieve_slot(sieve: np.ndarray, curator: int, member: int) -> tuple[np.uint64, np.uint64]:
    bits, one, low = scramble(np.int64(curator) << 32 | member), np.uint64(1), np.uint64(63)
    return below(bits, len(sieve)), one << (bits & low) | one << (bits >> np.uint64(6) & low)


@kernel
def build_sieve(rows: Rows) -> np.ndarray:
    sieve = np.zeros(len(rows.columns) // 4 + 1, np.uint64)
    for curator in range(len(rows.starts) - 1):
        for at in range(rows.starts[curator], rows.starts[curator + 1]):
            word, mask = _sieve_slot(sieve, curator, rows.columns[at])
            sieve[word] |= mask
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
    triples, follow_gaps = np.zeros((_CHUNK + LANES, 3), np.uint32), np.zeros(_CHUNK, np.float32)
    lanes, count = np.zeros((1, LANES), np.float32), 0
    for _ in range(negatives):
        for at in range(len(listings)):
            key += 1
            curator, other = listings[at, 0], candidates[below(scramble(key), len(candidates))]
            word, mask = _sieve_slot(relations.sieve, curator, other)
            relation = 0
            if relations.sieve[word] & mask == mask:
                found = find(relations.rows, curator, other)
                relation = int(relations.rows.values[found]) if found >= 0 else 0
                if relation & LISTED:
                    continue
            triples[count, 0], triples[count, 1], triples[count, 2] = curator, listings[at, 1], other
            follow_gaps[count] = np.float32(listings[at, 2]) - np.float32(relation == FOLLOWED)
            count += 1
            if count == _CHUNK:
                ascend(parameters, context, triples, follow_gaps, count, lanes, np.float32(step), np.float32(shrink))
                count = 0
    ascend(parameters, context, triples, follow_gaps, count, lanes, np.float32(step), np.float32(shrink))


@inlined
def _topic_score(affinity: np.ndarray, topics: Rows, curator: int, member: int) -> np.float32:
    score = np.float32(0)
    for at in range(np.uint64(topics.starts[member]), np.uint64(topics.starts[member + 1])):
        score += affinity[curator, np.uint32(topics.columns[at])] * topics.values[at]
    return score


@inlined
def _add_topics(affinity: np.ndarray, topics: Rows, curator: int, member: int, amount: np.float32) -> None:
    for at in range(np.uint64(topics.starts[member]), np.uint64(topics.starts[member + 1])):
        affinity[curator, np.uint32(topics.columns[at])] += amount * topics.values[at]


@kernel
def ascend(
    parameters: Parameters, context: Context, triples: np.ndarray, follow_gaps: np.ndarray, count: int, lanes: np.ndarray, step: np.float32, shrink: np.float32
) -> None:
    """The usual case gets its own copy of the loop, compiled for its width and without the tests for signals."""
    width = parameters.taste.shape[1]
    signals = len(context.region) + len(context.member_topics.columns) + context.follows
    if width == 2 * LANES and not signals + len(context.curator_tension) + len(context.member_tension):
        _ascend(parameters, context, triples, follow_gaps, count, lanes, step, shrink, 2 * LANES, False)
    else:
        _ascend(parameters, context, triples, follow_gaps, count, lanes, step, shrink, width, True)


@inlined
def _ascend(
    parameters: Parameters,
    context: Context,
    triples: np.ndarray,
    follow_gaps: np.ndarray,
    count: int,
    lanes: np.ndarray,
    step: np.float32,
    shrink: np.float32,
    width: int,
    signals: bool,
) -> None:
    """One step for each of the first `count` triples, whose errors are taken LANES at a time.

    In a triple, curator i lists member k and not member h. `triples` has LANES spare rows, for prefetching.
    """
    taste, traits, bias, affinity, personal = parameters
    region, topics, follows, curator_tension, curator_pull, member_tension, member_pull = context
    regional, topical, follows = signals and len(region) > 0, signals and len(topics.columns) > 0, signals and follows
    curators_tied, members_tied = signals and len(curator_tension) > 0, signals and len(member_tension) > 0
    keep = np.float32(1) - step * shrink

    for first in range(0, count, LANES):
        size = min(LANES, count - first)
        for lane in range(size):
            at = np.uint64(first + lane)
            i, k, h = triples[at, 0], triples[at, 1], triples[at, 2]
            ahead = at + np.uint64(LANES)
            for column in range(0, min(width, 2 * LANES), LANES):
                prefetch(taste, triples[ahead, 0], column)
                prefetch(traits, triples[ahead, 1], column)
                prefetch(traits, triples[ahead, 2], column)
            if regional:
                prefetch(bias, triples[ahead, 1], region[triples[ahead, 0]])
                prefetch(bias, triples[ahead, 2], region[triples[ahead, 0]])

            products = broadcast(0)
            for column in range(0, width, LANES):
                products = products + load(taste, i, column) * (load(traits, k, column) - load(traits, h, column))
            margin = total(products) + bias[k, 0] - bias[h, 0]
            if regional:
                margin += bias[k, region[i]] - bias[h, region[i]]
            if topical:
                gap = _topic_score(affinity, topics, i, k) - _topic_score(affinity, topics, i, h)
                margin += personal[i, AFFINITY_SCALE] * gap
            if follows:
                margin += personal[i, FOLLOW_WEIGHT] * follow_gaps[at]
            lanes[0, lane] = -margin

        store(lanes, 0, 0, sigmoid(load(lanes, 0, 0)) * step)

        for lane in range(size):
            at = np.uint64(first + lane)
            i, k, h = triples[at, 0], triples[at, 1], triples[at, 2]
            push = lanes[0, lane]
            keep_i = keep - step * curator_tension[i] if curators_tied else keep
            keep_k = keep - step * member_tension[k] if members_tied else keep
            keep_h = keep - step * member_tension[h] if members_tied else keep
            for column in range(0, width, LANES):
                p, q_k, q_h = load(taste, i, column), load(traits, k, column), load(traits, h, column)
                new_p, new_k, new_h = p * keep_i + (q_k - q_h) * push, q_k * keep_k + p * push, q_h * keep_h - p * push
                if curators_tied:
                    new_p = new_p + load(curator_pull, i, column) * step
                if members_tied:
                    new_k = new_k + load(member_pull, k, column) * step
                    new_h = new_h + load(member_pull, h, column) * step
                store(taste, i, column, new_p)
                store(traits, k, column, new_k)
                store(traits, h, column, new_h)

            bias[k, 0] = bias[k, 0] * keep + push
            bias[h, 0] = bias[h, 0] * keep - push
            if regional:
                bias[k, region[i]] = bias[k, region[i]] * keep + push
                bias[h, region[i]] = bias[h, region[i]] * keep - push
            if topical:
                scale = personal[i, AFFINITY_SCALE] * keep
                if scale < 1e-6:
                    for column in range(0, affinity.shape[1], LANES):
                        store(affinity, i, column, load(affinity, i, column) * scale)
                    scale = np.float32(1)
                personal[i, AFFINITY_SCALE] = scale
                _add_topics(affinity, topics, i, k, push / scale)
                _add_topics(affinity, topics, i, h, -push / scale)
            if follows:
                personal[i, FOLLOW_WEIGHT] = personal[i, FOLLOW_WEIGHT] * keep + push * follow_gaps[at]
