"""Whether those who repost or follow each other fall into two camps, along the line that the seeds draw.

Any method that is asked for two sides finds two, and any sparse network can be cut so that it looks divided. So the
sides are found from the seeds with some ties hidden, and judged on the hidden ties alone. The same is done on shuffled
networks, in which everyone keeps their number of ties, and each tie keeps the languages at its two ends. A network
that is divided only by language therefore scores no higher than its shuffles.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from knownfor.core.blas import single_threaded_blas
from knownfor.core.errors import MissingDataError
from knownfor.features.corpus import Corpus
from knownfor.numeric.compiling import in_parallel
from knownfor.numeric.matrices import indicator
from knownfor.tasks.biaswatch.estimators.propagation import Propagation

Verdict = Literal["two camps", "weakly divided", "no two camps"]
_FOLDS = 5
_SHUFFLES = 5
_FEWEST_TIES = 100
_CLEAR_EXCESS = 0.4
_WEAK_EXCESS = 0.15


@dataclass(frozen=True)
class Polarisation:
    score: float
    """The correlation between the sides at the two ends of a hidden tie: 0 by chance, and 1 if no tie crosses."""
    shuffled: float
    shuffled_highest: float
    network: Literal["reposts", "follows"]
    ties: int
    verdict: Verdict


def polarisation(corpus: Corpus, follows: sparse.csr_array, anchors: np.ndarray, seed: int = 0) -> Polarisation:
    """`follows` is among the authors. They are used where there are too few reposts."""
    network, graph = _network(corpus, follows)
    # A hidden tie must not stay in through its reverse.
    first, second = (graph - sparse.tril(graph.multiply(graph.T))).tocoo().coords
    anchors = np.pad(anchors.astype(float), (0, graph.shape[0] - len(anchors)))
    language = _languages(corpus)[: graph.shape[0]]
    rng = np.random.default_rng(seed)
    score = _hidden_agreement(first, second, anchors, rng)
    pair_of_languages = language[first] * (language.max() + 1) + language[second]
    shuffled = [
        _hidden_agreement(first, _shuffled_within(second, pair_of_languages, rng), anchors, rng)
        for _ in range(_SHUFFLES)
    ]
    highest = max(shuffled)
    return Polarisation(score, float(np.mean(shuffled)), highest, network, len(first), _verdict(score - highest))


def _verdict(excess: float) -> Verdict:
    if excess >= _CLEAR_EXCESS:
        return "two camps"
    return "weakly divided" if excess >= _WEAK_EXCESS else "no two camps"


def _network(corpus: Corpus, follows: sparse.csr_array) -> tuple[Literal["reposts", "follows"], sparse.csr_array]:
    """Shared hashtags would not do as ties: they follow subjects, and look divided where opinions are not."""
    if corpus.reposts.nnz >= _FEWEST_TIES:
        return "reposts", corpus.reposts
    if follows.nnz >= _FEWEST_TIES:
        return "follows", follows
    raise MissingDataError(
        f"Measuring polarisation needs {_FEWEST_TIES} reposts or follows among the authors, and these have "
        f"{corpus.reposts.nnz} and {follows.nnz}. Import posts with repost_of_author_id, or a file of follows."
    )


def _languages(corpus: Corpus) -> np.ndarray:
    """The main language of each of the corpus's `people`. One who was only reposted has that of those reposts."""
    reposts = np.flatnonzero(corpus.is_repost)
    person = np.concatenate([corpus.author_of_post, corpus.reposted_people])
    language = corpus.language_groups[np.concatenate([np.arange(len(corpus.posts)), reposts])]
    return sparse.csr_array((np.ones(len(person)), (person, language))).argmax(axis=1)


def _shuffled_within(values: np.ndarray, group: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    shuffled = np.empty_like(values)
    shuffled[np.argsort(group, kind="stable")] = values[np.argsort(group + rng.random(len(group)))]
    return shuffled


def _hidden_agreement(first: np.ndarray, second: np.ndarray, anchors: np.ndarray, rng: np.random.Generator) -> float:
    distinct = indicator(np.minimum(first, second), np.maximum(first, second), (len(anchors), len(anchors)))
    first, second = sparse.triu(distinct, 1).coords
    fold = rng.integers(_FOLDS, size=len(first))

    def agreement(hidden: np.ndarray) -> float:
        ties = indicator(first[~hidden], second[~hidden], distinct.shape)
        scores = Propagation(iterations=0).score_graph((ties + ties.T).tocsr(), anchors)
        cut = _otsu_threshold(scores[np.concatenate([first[~hidden], second[~hidden]])])
        sides = np.sign(scores - cut)
        ends = np.column_stack([sides[first[hidden]], sides[second[hidden]]])
        ends = ends[~np.isnan(ends).any(axis=1)]
        return np.corrcoef(ends.T)[0, 1] if len(ends) > 1 and ends.std(axis=0).all() else 0

    with single_threaded_blas():
        return float(np.mean(in_parallel(agreement, [fold == number for number in range(_FOLDS)])))


def _otsu_threshold(scores: np.ndarray) -> float:
    """The cut that best parts the scores in two, wherever propagation has left its zero."""
    ordered = np.sort(scores[~np.isnan(scores)])
    if len(ordered) < 2:
        return 0.0
    below = np.arange(1, len(ordered))
    separation = np.square(np.cumsum(ordered - ordered.mean())[:-1]) / (below * (len(ordered) - below))
    return float(ordered[separation.argmax() :][:2].mean())
