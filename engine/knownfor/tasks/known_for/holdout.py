"""Testing one known-for model on accounts that lose all their listings (dissertation 4.4)."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field
from scipy import sparse

from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress
from knownfor.core.result import Result
from knownfor.data.dataset import Dataset
from knownfor.evaluation import metrics
from knownfor.evaluation.splits import Stream, random_stream
from knownfor.evaluation.tested_accounts import find_hits, holdout_result
from knownfor.evaluation.tuning import HoldoutOptions, ValidationScore
from knownfor.tasks.known_for.answer import gather
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, filled

DEPTHS = (5, 10)
METRICS = [f"{name}@{depth}" for name in ("precision", "recall", "ndcg") for depth in DEPTHS]
_TUNED_METRIC = "precision@5"
_VALIDATION_SHARE = 0.25


@dataclass(frozen=True)
class Split:
    evidence: Evidence
    """What models learn from."""
    truth: sparse.csr_array
    """Every account's tags, by all listings."""
    for_validation: np.ndarray
    for_test: np.ndarray
    """Each marks some of the hidden accounts."""


class Options(HoldoutOptions[KnownForModel]):
    train_share: float = Field(0.6, ge=0.05, le=0.95)
    """The share of accounts that keep their listings. A quarter of the rest are for tuning, and not tested."""

    def split(self, data: Dataset, model: KnownForModel, seed: int) -> Split:
        data.need_listings()
        rng = random_stream(seed, Stream.TEST)
        hidden = rng.permutation(len(data.accounts)) >= self.train_share * len(data.accounts)
        validation = hidden & (rng.random(len(hidden)) < _VALIDATION_SHARE)
        if hidden[data.listings.members].all():
            raise MissingDataError("Comparing needs more members, because none would be left to learn from.")
        kept = data.listings.select(~hidden[data.listings.member])
        evidence = gather(replace(data, listings=kept), model)
        truth = evidence.tags.given_by(data.listings).given
        # An account with nothing but its listings would be a guess for every model.
        testable = filled(truth) & evidence.any
        return Split(evidence, truth, validation & testable, hidden & ~validation & testable)

    def validation_score(self, data: Dataset, model: KnownForModel, seed: int) -> ValidationScore[KnownForModel]:
        split = self.split(data, model, seed)
        accounts = _marked_accounts(split.for_validation)

        def score(trial: KnownForModel, progress: Progress) -> float:
            scored = _score_accounts(split.evidence, split.truth, trial, accounts, seed, progress)
            return float(scored.metrics[_TUNED_METRIC].mean())

        return score


def evaluate(data: Dataset, model: KnownForModel, options: Options, seed: int, progress: Progress) -> Result:
    split = options.split(data, model, seed)
    tags = split.evidence.tags
    accounts = _marked_accounts(split.for_test)
    scored = _score_accounts(split.evidence, split.truth, model, accounts, seed, progress)
    commonest_true_tag = split.truth[accounts].multiply(tags.shares + 1).argmax(axis=1)
    return holdout_result(
        data.accounts,
        accounts,
        history=np.diff(split.evidence.words.counts.indptr)[accounts],
        topic=tags.names.take(commonest_true_tag),
        held_out=scored.held_out,
        metrics=scored.metrics,
        summary={"coverage": float(np.isin(np.arange(len(tags)), scored.tags).mean())},
        notes=[tags.rule, *scored.notes],
    )


def _marked_accounts(marks: np.ndarray) -> np.ndarray:
    if not marks.any():
        raise MissingDataError(
            "Comparing needs more tagged accounts with words, follows or a place, so that some can be hidden."
        )
    return np.flatnonzero(marks)


@dataclass(frozen=True)
class _Scored:
    """Every array has a row for each tested account."""

    tags: np.ndarray
    held_out: np.ndarray
    metrics: dict[str, np.ndarray]
    notes: list[str]


def _score_accounts(
    evidence: Evidence,
    truth: sparse.csr_array,
    model: KnownForModel,
    accounts: np.ndarray,
    seed: int,
    progress: Progress,
) -> _Scored:
    """An account that the model has no evidence for gets no tags, and so scores 0."""
    fitted = model.fit(evidence, seed, progress)
    best = fitted.rank(accounts, max(DEPTHS)).tag
    tags = np.full((len(accounts), max(DEPTHS)), -1)
    tags[:, : best.shape[1]] = np.where(fitted.reach[accounts, None], best, -1)
    hits = find_hits(truth, accounts, tags)
    held_out = np.diff(truth.indptr)[accounts]
    return _Scored(tags, held_out, metrics.at_depths(hits, held_out, DEPTHS), fitted.notes)
