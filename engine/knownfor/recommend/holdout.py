"""Testing one recommender on held-out listings. The seed alone fixes the split, so all models meet the same."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from knownfor.dataset import Dataset, Listings
from knownfor.errors import MissingDataError
from knownfor.evaluation import metrics
from knownfor.evaluation.splits import split_listings
from knownfor.evaluation.tuning import tuned_with
from knownfor.geo.cities import city_names
from knownfor.model import Result, Settings
from knownfor.numeric.sparse_rows import values_at
from knownfor.progress import Progress, silent
from knownfor.recommend.task import fit_and_rank

DEPTHS = (5, 10, 15)
METRICS = [f"{name}@{depth}" for name in ("ndcg", "precision", "recall") for depth in DEPTHS]
_VALIDATION_KEEPS = 0.8


class Options(Settings):
    train_share: float = Field(0.5, ge=0.05, le=0.95)
    topic: str | None = None
    """Give every model this topic, and test on its listings alone."""
    tune: int = Field(0, ge=0, le=200)
    """Trials on a validation split of the training listings."""


def answer(data: Dataset, model: Any, options: Options, seed: int, progress: Progress) -> Result:
    data.need_listings()
    topic = options.topic and data.listings.find_topic(options.topic)
    kept, held = split_listings(data.listings, options.train_share, np.random.default_rng([seed, 0]))
    return try_out(replace(data, listings=kept), held, model, topic, options.tune, seed, progress)


def try_out(
    training: Dataset, held: Listings, model: Any, topic: str | None, budget: int, seed: int, progress: Progress
) -> Result:
    """Nothing but the list of whom to test, and the marking, looks at `held`."""

    def merit(trial: Any) -> float:
        kept, validation = split_listings(training.listings, _VALIDATION_KEEPS, np.random.default_rng([seed, 1]))
        return _mark(replace(training, listings=kept), validation, trial, topic, seed, silent)[0]["ndcg@10"].mean()

    tuned, changes, progress = tuned_with(model, budget, merit, seed, progress)
    table, experts, notes = _mark(training, held, tuned, topic, seed, progress)
    catalogue = np.union1d(training.listings.on_topic(topic).members, held.on_topic(topic).members)
    summary = {"coverage": np.isin(catalogue, experts[:, :10]).mean(), "tuned": changes}
    return Result({"accounts": table, "summary": pd.DataFrame([summary])}, notes)


def _mark(
    training: Dataset, held: Listings, model: Any, topic: str | None, seed: int, progress: Progress
) -> tuple[pd.DataFrame, np.ndarray, list[str]]:
    if topic is not None and not all(topic in part.topic_sizes.index for part in (training.listings, held)):
        raise MissingDataError(f"{topic} has too few listings to hold some out. Choose a larger topic.")
    held, listings, accounts = held.on_topic(topic), training.listings, training.accounts
    curators = held.curators
    if not len(curators):
        raise MissingDataError(
            "Comparing needs curators with two or more members, so that one can be held out. Import more lists."
        )
    recommender, experts, _ = fit_and_rank(training, model, topic, curators, max(DEPTHS), seed, progress)
    hits = values_at(held.pairs, np.repeat(curators, max(DEPTHS)), experts.ravel()).reshape(experts.shape) > 0
    relevant, own_topics = np.diff(held.pairs.indptr)[curators], listings.curator_topics[curators]
    main_topic = np.where(np.diff(own_topics.indptr) > 0, own_topics.argmax(axis=1) if own_topics.nnz else -1, -1)
    table = accounts.describe(curators).assign(
        history=np.diff(listings.on_topic(topic).pairs.indptr)[curators],
        topic=listings.topics.array.take(main_topic, allow_fill=True),
        region=city_names(accounts.latitude[curators], accounts.longitude[curators]),
        held_out=relevant,
        **metrics.at_depths(hits, relevant, DEPTHS),
    )
    return table, experts, recommender.notes
