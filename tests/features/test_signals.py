from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from knownfor.features.signals import FeatureBlock, Signal, SignalSet, write_logarithms, write_values
from knownfor.features.walks import NamedWalks, Walk, write_against_the_best, write_fourth_roots
from knownfor.numeric.ranker import Ranker

X = np.arange(5.0)
PLAIN = [
    Signal("itself", "size", lambda x: x, start_weight=2),
    Signal("square", "size", lambda x: x**2),
    Signal("is odd", "parity", lambda x: x % 2 == 1),
]
SIGNALS = SignalSet(
    [FeatureBlock(PLAIN, write_values), FeatureBlock(PLAIN[1:2], write_logarithms, ", logarithm", start_weight=0.5)]
)


@pytest.mark.parametrize("order", ["C", "F"])
def test_features_are_read_by_name(order):
    matrix = SIGNALS.matrix(X, len(X), order)
    assert list(SIGNALS.column(matrix, "is odd")) == [0, 1, 0, 1, 0]
    assert list(SIGNALS.column(matrix, "square")) == [0, 1, 4, 9, 16]
    np.testing.assert_allclose(SIGNALS.column(matrix, "square, logarithm"), np.log1p(X**2), rtol=1e-6)


def test_a_signal_s_own_starting_weight_wins_over_its_block_s():
    weights = dict(zip(SIGNALS.names, SIGNALS.start_weights, strict=True))
    assert weights == {"itself": 2, "square": 0, "is odd": 0, "square, logarithm": 0.5}


def test_a_skipped_signal_is_gone_in_every_form_and_is_not_computed():
    failing = Signal("encoder", "text", lambda x: pytest.fail("It was computed."))
    fewer = SignalSet([*SIGNALS.blocks, FeatureBlock([failing], write_values)]).without({"encoder", "square"})
    assert fewer.names == ["itself", "is odd"]
    assert fewer.matrix(X, len(X))[3].tolist() == [3, 1]


def test_a_repeated_or_unknown_name_is_refused():
    with pytest.raises(ValueError, match="repeated: square"):
        SignalSet([FeatureBlock(PLAIN, write_values), FeatureBlock(PLAIN[1:2], write_logarithms)])
    with pytest.raises(ValueError, match="no signal cube"):
        SIGNALS.without({"cube"})


def test_the_parts_add_up_to_the_score_and_hold_only_their_own_signals():
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=shape).astype(np.float32) for shape in (4, (4, 8), 8, 8)]
    ranker = Ranker(np.zeros(4, np.float32), np.ones(4, np.float32), *weights)
    matrix = SIGNALS.matrix(X, len(X))
    baseline = np.zeros_like(matrix)

    parts = SIGNALS.score_parts(ranker, matrix, baseline, ["parity", "size"])

    np.testing.assert_allclose(sum(parts.values()), ranker.scores(matrix) - ranker.scores(baseline), atol=1e-4)
    assert list(parts["parity"] != 0) == [False, True, False, True, False]
    with pytest.raises(ValueError, match="without parity"):
        SIGNALS.score_parts(ranker, matrix, baseline, ["size"])


@pytest.mark.parametrize("count", [1, 16, 17, 40])
def test_any_number_of_walks_become_features(count):
    rng = np.random.default_rng(0)
    start = sparse.random_array((20, 6), density=0.5, rng=rng, format="csr", dtype=np.float32)
    graph = [sparse.random_array((6, 30), density=0.3, rng=rng, format="csr", dtype=np.float32) for _ in range(count)]
    walks = [Signal(f"walk {n}", "walks", Walk(lambda rows: rows, lambda steps, n=n: steps[n])) for n in range(count)]
    signals = SignalSet(
        [FeatureBlock(walks, write_fourth_roots), FeatureBlock(walks[::-1], write_against_the_best, ", best")]
    )
    named = NamedWalks(signals.recipes(Walk), graph)
    nothing = sparse.csr_array((20, 30))

    walked = named.reach(named.first_steps(start), 2, nothing, nothing)
    matrix = signals.matrix(SimpleNamespace(walked=walked), len(walked.item))

    assert len(matrix) > 20
    for n, step in enumerate(graph):
        product = (start @ step).toarray()
        totals = product[walked.query, walked.item]
        best = np.maximum(product.max(axis=1), 1e-20)[walked.query]
        np.testing.assert_allclose(signals.column(matrix, f"walk {n}"), totals**0.25, rtol=1e-5)
        np.testing.assert_allclose(signals.column(matrix, f"walk {n}, best"), totals / best, rtol=1e-5)
