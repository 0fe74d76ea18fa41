import numpy as np

from knownfor.numeric.selection import select


def test_every_rank_is_the_one_that_sorting_gives_also_among_equals():
    rng = np.random.default_rng(0)
    for size in range(1, 25):
        values = rng.integers(rng.integers(1, 20), size=size + 2).astype(float)
        for rank in range(size):
            moved = values.copy()
            assert select(moved, size, rank) == np.sort(values[:size])[rank] == moved[: rank + 1].max()
            assert list(moved[size:]) == list(values[size:])
