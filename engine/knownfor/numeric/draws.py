"""Random numbers that depend only on a key, so that no thread's order can change them."""

import numpy as np

from knownfor.numeric.compiling import inlined


@inlined
def scramble(key: int | np.int64) -> np.uint64:
    """64 random bits for each key: the SplitMix64 generator of Steele, Lea and Flood (2014)."""
    bits = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def below(bits: np.uint64, bound: int) -> np.uint64:
    """A number from 0 to `bound` - 1, made from the upper half of `bits`."""
    return ((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)
