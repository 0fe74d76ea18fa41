"""Counter-based random numbers: each depends only on a key, so that no thread's order can change it."""

import math
from functools import partial

import numpy as np

from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.functions import exp, log, sine
from knownfor.numeric.vectors import (
    LANES,
    SPLITMIX_FIRST_MULTIPLIER,
    SPLITMIX_INCREMENT,
    SPLITMIX_SECOND_MULTIPLIER,
    Vector,
    broadcast,
    count_bits,
    greatest,
    lanes_above,
    load,
    root,
    running_sums,
    store,
    total,
    uniforms,
    where,
)

SMALLEST = 1e-12
"""The floor of a positive draw: the product of three is still a normal float32."""
_EVERY_LANE = (1 << LANES) - 1
# Floors that keep logarithms finite, and products clear of subnormal numbers, which are slow.
_SMALLEST_BASE = 1e-6
_SMALLEST_DRAW = 1e-3 * SMALLEST
_SMALLEST_SHRINKAGE = 1e-20
_KEY_BITS_PER_COLUMN = 20
"""Columns' keys lie this many bits apart, so that a run of rejections does not use another column's."""
_FEWEST_ROWS_PER_THREAD = 1000


@inlined
def splitmix64(key: int | np.int64) -> np.uint64:
    """64 random bits for each key: the SplitMix64 generator of Steele, Lea and Flood (2014)."""
    bits = np.uint64(key) * np.uint64(SPLITMIX_INCREMENT)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(SPLITMIX_FIRST_MULTIPLIER)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(SPLITMIX_SECOND_MULTIPLIER)
    return bits ^ (bits >> np.uint64(31))


@inlined
def random_below(bits: np.uint64, bound: int | np.uint64) -> np.uint64:
    """A number from 0 to `bound` - 1, from the upper half of `bits` by Lemire's multiply-and-shift."""
    return ((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)


@inlined
def uniform(key: int | np.int64) -> np.float32:
    """From 0 up to, but not including, 1."""
    return np.float32(np.int32(splitmix64(key) >> np.uint64(40))) * np.float32(2.0**-24)


@inlined
def stream(key: int | np.int64, number: int) -> np.int64:
    """The first of a run of keys that belongs to `number` alone."""
    return np.int64(splitmix64(key + number))


def fresh_key(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))


@inlined
def gammas(shape: Vector, key: np.int64) -> Vector:
    """Gamma draws of rate 1, by the rejection method of Marsaglia and Tsang (2000), whose d and c these are.

    It needs a shape of 1 or more. A smaller one is raised by 1, and the draw is shrunk by uniform ** (1 / shape).
    """
    small = lanes_above(1, shape)
    d = where(small, shape + 2 / 3, shape - 1 / 3)
    c = 1 / root(9 * d)
    draws = d
    accepted = 0
    shrinkage = where(small, exp(log(uniforms(key)) / shape), 1) if small else broadcast(1)
    while accepted != _EVERY_LANE:
        # The Box-Muller transform.
        normal = root(-2 * log(uniforms(key + 1))) * sine((uniforms(key + 2) - 0.5) * math.pi)
        base = greatest(1 + c * normal, _SMALLEST_BASE)
        cube = base * base * base
        # Testing for rejection, not for acceptance, ends the loop even on a value that is not a number.
        rejected = lanes_above(log(uniforms(key + 3)), 0.5 * normal * normal + d * (1 - cube + log(cube)))
        draws = where(accepted, draws, d * cube)
        accepted |= _EVERY_LANE & ~rejected
        key += 3
    return greatest(draws, _SMALLEST_DRAW) * greatest(shrinkage, _SMALLEST_SHRINKAGE)


@inlined
def draw_gamma_row(
    out: np.ndarray, row: int, size: int, shape: np.ndarray, shape_row: int, scale: np.float32, key: np.int64
) -> np.float32:
    """Draws the first `size` values of `out[row]`, none below `SMALLEST`, and returns their sum."""
    sums = broadcast(0)
    for column in range(0, size, LANES):
        draws = gammas(greatest(load(shape, shape_row, column), SMALLEST), key + (column << _KEY_BITS_PER_COLUMN))
        lanes_in_use = (1 << min(size - column, LANES)) - 1
        draws = where(lanes_in_use, greatest(draws * scale, SMALLEST), 0)
        store(out, row, column, draws)
        sums = sums + draws
    return total(sums)


def draw_gammas(out: np.ndarray, size: int, counts: np.ndarray, prior: float, rate: np.ndarray, key: int) -> np.ndarray:
    """out[i, :size] ~ Gamma(prior + counts[i], rate[i]), for padded rows. Returns the rows' sums."""
    sums = np.empty(len(out), np.float32)
    draw = partial(_draw_gammas, out, size, counts, np.float32(prior), rate.astype(np.float32), key, sums)
    in_slices(draw, len(out), smallest=_FEWEST_ROWS_PER_THREAD)
    return sums


@kernel
def _draw_gammas(
    out: np.ndarray,
    size: int,
    counts: np.ndarray,
    prior: np.float32,
    rate: np.ndarray,
    key: int,
    sums: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for row in range(start, stop):
        for column in range(0, size, LANES):
            store(out, row, column, load(counts, row, column) + prior)
        sums[row] = draw_gamma_row(out, row, size, out, row, np.float32(1) / rate[row], stream(key, row))


@inlined
def close_sums(sums: np.ndarray, blocks: int) -> np.float32:
    """Readies `sums` for `draw_category`, and returns the whole weight.

    Row b + 1 of `sums` must hold, lane by lane, the sum of the weights' first b + 1 blocks, and row 0 zeros.
    """
    store(sums, blocks + 1, 0, running_sums(load(sums, blocks, 0)))
    return sums[blocks + 1, LANES - 1]


@inlined
def draw_category(sums: np.ndarray, blocks: int, point: np.float32) -> int:
    """A categorical draw by inverse transform: the outcome on which `point`, from 0 to the whole weight, falls.

    It finds the lane first and then the block. Rounding can push a point past the last outcome, so callers cap the
    result.
    """
    lane = min(LANES - count_bits(lanes_above(load(sums, blocks + 1, 0), point)), LANES - 1)
    remainder = point - (sums[blocks + 1, lane] - sums[blocks, lane])
    block = 0
    for before in range(1, blocks):
        block += sums[before, lane] <= remainder
    return block * LANES + lane
