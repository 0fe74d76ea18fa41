"""Testing one known-for model on accounts that lose all their listings (dissertation 4.4)."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress
from knownfor.core.result import Result
from knownfor.data.dataset import Dataset
from knownfor.evaluation import metrics
from knownfor.evaluation.splits import Stream, random_stream
from knownfor.evaluation.tuning import HoldoutOptions, ValidationScore
from knownfor.geo.cities import city_names
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.known_for.answer import gather
from knownfor.tasks.known_for.profiler import Evidence, KnownForModel, filled

DEPTHS = (5, 10)
METRICS = [f"{name}@{depth}" for name in ("precision", "recall", "ndcg") for depth in DEPTHS]
_VALIDATION_SHARE = 0.25


class Options(HoldoutOptions[KnownForModel]):
    train_share: float = Field(0.6, ge=0.05, le=0.95)
    """The share of accounts that keep their listings. A quarter of the rest are for tuning, and not tested."""

    def split(
        self, data: Dataset, model: KnownForModel, seed: int
    ) -> tuple[Evidence, sparse.csr_array, np.ndarray, np.ndarray]:
        """What models learn from, everyone's true tags, and the accounts for validation and for the test."""
        data.need_listings()
        rng = random_stream(seed, Stream.TEST)
        hidden = rng.permutation(len(data.accounts)) >= self.train_share * len(data.accounts)
        validation = hidden & (rng.random(len(hidden)) < _VALIDATION_SHARE)
        if hidden[data.listings.members].all():
            raise MissingDataError("Comparing needs more members: with these few, none is left to learn from.")
        evidence = gather(replace(data, listings=data.listings.select(~hidden[data.listings.member])), model)
        truth = evidence.tags.given_by(data.listings).given
        # An account with nothing but its listings would be a guess for every model.
        testable = filled(truth) & evidence.any
        return evidence, truth, validation & testable, hidden & ~validation & testable

    def validation_score(self, data: Dataset, model: KnownForModel, seed: int) -> ValidationScore[KnownForModel]:
        evidence, truth, validation, _ = self.split(data, model, seed)
        accounts = _some(validation)
        return lambda trial, progress: _score_accounts(evidence, truth, trial, accounts, seed, progress)[0][
            "precision@5"
        ].mean()


def evaluate(data: Dataset, model: KnownForModel, options: Options, seed: int, progress: Progress) -> Result:
    evidence, truth, _, tested = options.split(data, model, seed)
    table, coverage, notes = _score_accounts(evidence, truth, model, _some(tested), seed, progress)
    return Result({"accounts": table, "summary": pd.DataFrame([{"coverage": coverage}])}, [evidence.tags.rule, *notes])


def _some(accounts: np.ndarray) -> np.ndarray:
    if not accounts.any():
        raise MissingDataError(
            "Comparing needs more tagged accounts with words, follows or a place, so that some can be hidden."
        )
    return np.flatnonzero(accounts)


def _score_accounts(
    evidence: Evidence,
    truth: sparse.csr_array,
    model: KnownForModel,
    accounts: np.ndarray,
    seed: int,
    progress: Progress,
) -> tuple[pd.DataFrame, float, list[str]]:
    fitted, known = model.fit(evidence, seed, progress), evidence.data.accounts
    best = fitted.rank(accounts, max(DEPTHS)).tag
    tag = np.full((len(accounts), max(DEPTHS)), -1)
    tag[:, : best.shape[1]] = np.where(fitted.reach[accounts, None], best, -1)
    hits = values_at(truth, np.repeat(accounts, max(DEPTHS)), tag.ravel()).reshape(tag.shape) > 0
    relevant = np.diff(truth.indptr)[accounts]
    table = known.describe(accounts).assign(
        history=np.diff(evidence.words.counts.indptr)[accounts],
        topic=evidence.tags.names.take(truth[accounts].multiply(evidence.tags.shares + 1).argmax(axis=1)),
        region=city_names(known.latitude[accounts], known.longitude[accounts]),
        held_out=relevant,
        **metrics.at_depths(hits, relevant, DEPTHS),
    )
    return table, float(np.isin(np.arange(len(evidence.tags)), tag).mean()), fitted.notes
