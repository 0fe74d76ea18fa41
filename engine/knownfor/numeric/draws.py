"""Random numbers that depend only on a key, so that no thread's order can change them."""

import math
from functools import partial
from typing import Any

import numpy as np

from knownfor.numeric.compiling import in_slices, inlined, kernel
from knownfor.numeric.functions import exp, log, sine
from knownfor.numeric.vectors import (
    LANES,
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


@inlined
def scramble(key: int | np.int64) -> np.uint64:
    """64 random bits for each key: the SplitMix64 generator of Steele, Lea and Flood (2014)."""
    bits = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def below(bits: np.uint64, bound: int | np.uint64) -> np.uint64:
    """A number from 0 to `bound` - 1, made from the upper half of `bits`."""
    return ((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)


@inlined
def uniform(key: int | np.int64) -> np.float32:
    """From 0 up to, but not including, 1."""
    return np.float32(np.int32(scramble(key) >> np.uint64(40))) * np.float32(2.0**-24)


@inlined
def stream(key: int | np.int64, number: int) -> np.int64:
    """The first of a run of keys that belongs to `number` alone."""
    return np.int64(scramble(key + number))


def fresh_key(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))


@inlined
def gammas(shape: Any, key: np.int64) -> Any:
    """Gamma draws of rate 1, by Marsaglia and Tsang (2000). A shape below 1 is raised by 1, and the draw shrunk."""
    small = lanes_above(1, shape)
    centre = where(small, shape + 2 / 3, shape - 1 / 3)
    width = 1 / root(9 * centre)
    draws, accepted = centre, 0
    shrinking = where(small, exp(log(uniforms(key)) / shape), 1) if small else broadcast(1)
    while accepted != _EVERY_LANE:
        normal = root(-2 * log(uniforms(key + 1))) * sine((uniforms(key + 2) - 0.5) * math.pi)
        base = greatest(1 + width * normal, 1e-6)
        cube = base * base * base
        # "Not rejected", so that the loop ends even on a value that is not a number.
        good = _EVERY_LANE & ~lanes_above(
            log(uniforms(key + 3)), 0.5 * normal * normal + centre * (1 - cube + log(cube))
        )
        draws = where(accepted, draws, centre * cube)
        accepted |= good
        key += 3
    return greatest(draws, 1e-3 * SMALLEST) * greatest(shrinking, 1e-20)


@inlined
def draw_gamma_row(
    out: np.ndarray, row: int, size: int, shape: np.ndarray, shape_row: int, scale: np.float32, key: np.int64
) -> np.float32:
    """Draws the first `size` values of `out[row]`, none below `SMALLEST`, and returns their sum."""
    sums = broadcast(0)
    for column in range(0, size, LANES):
        draws = gammas(greatest(load(shape, shape_row, column), SMALLEST), key + (column << 20))
        draws = where((1 << min(size - column, LANES)) - 1, greatest(draws * scale, SMALLEST), 0)
        store(out, row, column, draws)
        sums = sums + draws
    return total(sums)


def draw_gammas(out: np.ndarray, size: int, counts: np.ndarray, prior: float, rate: np.ndarray, key: int) -> np.ndarray:
    """out[i, :size] ~ Gamma(prior + counts[i], rate[i]), for padded rows. Returns the rows' sums."""
    sums = np.empty(len(out), np.float32)
    draw = partial(_draw_gammas, out, size, counts, np.float32(prior), rate.astype(np.float32), key, sums)
    in_slices(draw, len(out), smallest=1000)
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
    """Readies `sums` for `pick`, and returns the whole weight.

    Row b + 1 of `sums` must hold, lane by lane, the sum of the weights' first b + 1 blocks, and row 0 zeros.
    """
    store(sums, blocks + 1, 0, running_sums(load(sums, blocks, 0)))
    return sums[blocks + 1, LANES - 1]


@inlined
def pick(sums: np.ndarray, blocks: int, point: np.float32) -> int:
    """The outcome on which `point`, from 0 to the whole weight, falls: first its lane, then its block.

    Rounding can push a point past the last outcome, so callers cap the result.
    """
    lane = min(LANES - count_bits(lanes_above(load(sums, blocks + 1, 0), point)), LANES - 1)
    left = point - (sums[blocks + 1, lane] - sums[blocks, lane])
    block = 0
    for before in range(1, blocks):
        block += sums[before, lane] <= left
    return block * LANES + lane
