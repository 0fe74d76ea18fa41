"""Whether a topic has two camps at all.

Any method that is asked for two sides finds two, and any sparse network can be cut so that it looks divided. So the
sides are found from the seeds with some ties hidden, and judged on the hidden ties alone. The same is done on shuffled
networks in which everyone keeps their number of ties.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from knownfor.core.blas import single_threaded_blas
from knownfor.core.errors import MissingDataError
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import indicator
from knownfor.tasks.biaswatch.estimators.base import StanceInput
from knownfor.tasks.biaswatch.estimators.propagation import Propagation
from knownfor.tasks.biaswatch.themes import anchors

_FOLDS = 5
_SHUFFLES = 5
_FEWEST_TIES = 100
_CLEAR, _WEAK = 0.4, 0.15


@dataclass(frozen=True)
class Polarisation:
    score: float
    """The correlation between the sides at the two ends of a hidden tie: 0 by chance, 1 if no tie crosses."""
    shuffled: float
    shuffled_highest: float
    network: str
    ties: int
    verdict: str


def polarisation(stance_input: StanceInput, seed: int = 0) -> Polarisation:
    network, first, second, nodes = _network(stance_input)
    labels = anchors(stance_input.corpus, stance_input.seeds).astype(float)
    labels, rng = np.pad(labels, (0, nodes - len(labels))), np.random.default_rng(seed)
    score = _hidden_agreement(first, second, labels, rng)
    shuffled = [_hidden_agreement(first, rng.permutation(second), labels, rng) for _ in range(_SHUFFLES)]
    excess = score - max(shuffled)
    verdict = "two camps" if excess >= _CLEAR else "weakly divided" if excess >= _WEAK else "no two camps"
    return Polarisation(score, float(np.mean(shuffled)), max(shuffled), network, len(first), verdict)


def _network(stance_input: StanceInput) -> tuple[str, np.ndarray, np.ndarray, int]:
    """Reposts if there are enough; else ties from authors to the hashtags that they share, seeds apart."""
    corpus = stance_input.corpus
    mutual = corpus.reposts.multiply(corpus.reposts.T)
    reposts = (corpus.reposts - sparse.tril(mutual)).tocoo()  # A hidden tie must not stay in through its reverse.
    if reposts.nnz >= _FEWEST_TIES:
        return "reposts", reposts.row, reposts.col, len(corpus.people)
    uses = corpus.uses[:, np.setdiff1d(np.flatnonzero(corpus.hashtag_authors > 1), stance_input.seeds.both)].tocoo()
    if uses.nnz >= _FEWEST_TIES:
        return "shared hashtags", uses.row, len(corpus.authors) + uses.col, sum(uses.shape)
    raise MissingDataError(
        f"Measuring polarisation needs {_FEWEST_TIES} repost ties or uses of shared hashtags, and these posts have "
        f"{reposts.nnz} and {uses.nnz}. Import more posts."
    )


def _hidden_agreement(first: np.ndarray, second: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> float:
    distinct = indicator(np.minimum(first, second), np.maximum(first, second), (len(labels), len(labels)))
    first, second = sparse.triu(distinct, 1).coords
    fold = rng.integers(_FOLDS, size=len(first))

    def agreement(hidden: np.ndarray) -> float:
        ties = indicator(first[~hidden], second[~hidden], distinct.shape)
        scores = Propagation(iterations=0).score_graph((ties + ties.T).tocsr(), labels)
        sides = np.sign(scores - _divide(scores[np.concatenate([first[~hidden], second[~hidden]])]))
        pairs = np.column_stack([sides[first[hidden]], sides[second[hidden]]])
        pairs = pairs[~np.isnan(pairs).any(axis=1)]
        return np.corrcoef(pairs.T)[0, 1] if len(pairs) > 1 and pairs.std(axis=0).all() else 0

    with single_threaded_blas():
        return float(np.mean(in_parallel(agreement, [fold == number for number in range(_FOLDS)])))


def _divide(scores: np.ndarray) -> float:
    """The cut that best parts the scores in two (Otsu's method), wherever propagation has left its zero."""
    ordered = np.sort(scores[~np.isnan(scores)])
    if len(ordered) < 2:
        return 0.0
    below = np.arange(1, len(ordered))
    separation = np.square(np.cumsum(ordered - ordered.mean())[:-1]) / (below * (len(ordered) - below))
    return float(ordered[separation.argmax() :][:2].mean())
