"""The k-th smallest value, inside kernels. `np.partition` would do, but takes numba four seconds to compile."""

import numpy as np

from knownfor.numeric.compiling import kernel


@kernel
def select(values: np.ndarray, size: int, rank: int) -> float:
    """Hoare's selection among the first `size` values. Those before `rank` end up no larger than the one it gives."""
    low = 0
    high = size - 1
    while low < high:
        pivot = values[rank]
        left = low
        right = high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left += 1
                right -= 1
        if right < rank:
            low = left
        if rank < left:
            high = right
    return values[rank]
