"""Testing one recommender on held-out listings. The seed alone fixes the split, so all models share it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pydantic import Field

from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress
from knownfor.core.result import Result
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.evaluation import metrics
from knownfor.evaluation.splits import Stream, random_stream, split_listings
from knownfor.evaluation.tested_accounts import find_hits, holdout_result
from knownfor.evaluation.tuning import HoldoutOptions, ValidationScore
from knownfor.tasks.recommend.answer import fit_and_rank
from knownfor.tasks.recommend.recommender import RecommendModel

DEPTHS = (5, 10, 15)
METRICS = [f"{name}@{depth}" for name in ("ndcg", "precision", "recall") for depth in DEPTHS]
_COVERAGE_DEPTH = 10
_TUNED_METRIC = "ndcg@10"
_VALIDATION_TRAIN_SHARE = 0.8


class Options(HoldoutOptions[RecommendModel]):
    train_share: float = Field(0.5, ge=0.05, le=0.95)
    """The share of each curator's members that models learn from."""
    topic: str | None = None
    """Give every model this topic, and test on its listings alone."""

    def split(self, data: Dataset, seed: int) -> tuple[Dataset, Listings, str | None]:
        """What models learn from, what is held out, and the topic."""
        data.need_listings()
        topic = self.topic and data.listings.find_topic(self.topic)
        kept, held = split_listings(data.listings, self.train_share, random_stream(seed, Stream.TEST))
        return replace(data, listings=kept), held, topic

    def validation_score(self, data: Dataset, model: RecommendModel, seed: int) -> ValidationScore[RecommendModel]:
        training, _, topic = self.split(data, seed)
        rng = random_stream(seed, Stream.VALIDATION)
        kept, validation = split_listings(training.listings, _VALIDATION_TRAIN_SHARE, rng)
        inner_training = replace(data, listings=kept)

        def score(trial: RecommendModel, progress: Progress) -> float:
            scored = _score_accounts(inner_training, validation, trial, topic, seed, progress)
            return float(scored.metrics[_TUNED_METRIC].mean())

        return score


def evaluate(data: Dataset, model: RecommendModel, options: Options, seed: int, progress: Progress) -> Result:
    """The held-out listings decide only whom to test and what counts as a hit. No model sees them."""
    training, held, topic = options.split(data, seed)
    scored = _score_accounts(training, held, model, topic, seed, progress)
    kept_on_topic = training.listings.on_topic(topic)
    catalogue = np.union1d(kept_on_topic.members, held.on_topic(topic).members)
    return holdout_result(
        data.accounts,
        scored.curators,
        history=np.diff(kept_on_topic.pairs.indptr)[scored.curators],
        topic=_main_topics(training.listings, scored.curators),
        held_out=scored.held_out,
        metrics=scored.metrics,
        summary={"coverage": np.isin(catalogue, scored.experts[:, :_COVERAGE_DEPTH]).mean()},
        notes=scored.notes,
    )


@dataclass(frozen=True)
class _Scored:
    """Every array has a row for each tested curator."""

    curators: np.ndarray
    experts: np.ndarray
    held_out: np.ndarray
    metrics: dict[str, np.ndarray]
    notes: list[str]


def _score_accounts(
    training: Dataset, held: Listings, model: RecommendModel, topic: str | None, seed: int, progress: Progress
) -> _Scored:
    if topic is not None and not all(topic in part.topic_sizes.index for part in (training.listings, held)):
        raise MissingDataError(f"{topic} has too few listings to hold some out. Choose a larger topic.")
    held = held.on_topic(topic)
    curators = held.curators
    if not len(curators):
        raise MissingDataError(
            "Comparing needs curators with two or more members, so that one can be held out. Import more lists."
        )
    recommender, experts, _ = fit_and_rank(training, model, topic, curators, max(DEPTHS), seed, progress)
    hits = find_hits(held.pairs, curators, experts)
    held_out = np.diff(held.pairs.indptr)[curators]
    return _Scored(curators, experts, held_out, metrics.at_depths(hits, held_out, DEPTHS), recommender.notes)


def _main_topics(listings: Listings, curators: np.ndarray) -> pd.api.extensions.ExtensionArray:
    """The topic on which each curator lists most. It is missing for one whose lists have no topic."""
    counts = listings.curator_topics[curators]
    main_topic = np.full(len(curators), -1)
    if counts.nnz:
        main_topic = np.where(np.diff(counts.indptr) > 0, counts.argmax(axis=1), -1)
    return listings.topics.array.take(main_topic, allow_fill=True)
