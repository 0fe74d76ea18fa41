import numpy as np
import pytest
from scipy import sparse

from knownfor.numeric.walks import Walks

QUERIES = 300
ITEMS = 400


def random_sparse(rng, rows, columns, density):
    return sparse.random_array((rows, columns), density=density, rng=rng, format="csr", dtype=np.float32)


@pytest.mark.parametrize("walks", [1, 2, 16, 17, 40])
def test_any_number_of_walks_keep_each_product_s_best_and_report_every_total(walks):
    rng = np.random.default_rng(4)
    middles = rng.integers(5, 9, size=walks)
    firsts = [random_sparse(rng, QUERIES, middle, 0.2) for middle in middles]
    seconds = [random_sparse(rng, middle, ITEMS, 0.2) for middle in middles]
    excluded = random_sparse(rng, QUERIES, ITEMS, 0.1)
    extra = random_sparse(rng, QUERIES, ITEMS, 0.05)
    allowed = excluded.toarray() == 0
    products = np.array([(first @ second).toarray() for first, second in zip(firsts, seconds, strict=True)]) * allowed
    leading = (products > 0) & (products >= np.sort(products)[:, :, [-3]])
    expected = leading.any(axis=0) | ((extra.toarray() > 0) & allowed)

    reached = Walks(seconds).reach(firsts, 3, excluded, extra)

    assert sorted(zip(reached.query, reached.item, strict=True)) == list(map(tuple, np.argwhere(expected)))
    np.testing.assert_allclose(reached.totals, products[:, reached.query, reached.item].T, atol=1e-6)


def test_walks_that_share_a_second_step_keep_their_own_totals():
    rng = np.random.default_rng(0)
    shared = random_sparse(rng, 8, ITEMS, 0.2)
    seconds = [shared, random_sparse(rng, 5, ITEMS, 0.2), shared]
    firsts = [random_sparse(rng, QUERIES, second.shape[0], 0.3) for second in seconds]

    reached = Walks(seconds).reach(firsts, 3, sparse.csr_array((QUERIES, ITEMS)))

    assert len(reached.item) > QUERIES
    for totals, first, second in zip(reached.totals.T, firsts, seconds, strict=True):
        np.testing.assert_allclose(totals, (first @ second).toarray()[reached.query, reached.item], atol=1e-6)
