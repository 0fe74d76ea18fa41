"""Testing one recommender on held-out listings. The seed alone fixes the split, so all models meet the same."""

from dataclasses import replace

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
from knownfor.evaluation.tuning import HoldoutOptions, ValidationScore
from knownfor.geo.cities import city_names
from knownfor.numeric.sparse_rows import values_at
from knownfor.tasks.recommend.answer import fit_and_rank
from knownfor.tasks.recommend.recommender import RecommendModel

DEPTHS = (5, 10, 15)
METRICS = [f"{name}@{depth}" for name in ("ndcg", "precision", "recall") for depth in DEPTHS]
_VALIDATION_KEEPS = 0.8


class Options(HoldoutOptions[RecommendModel]):
    train_share: float = Field(0.5, ge=0.05, le=0.95)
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
        kept, validation = split_listings(training.listings, _VALIDATION_KEEPS, random_stream(seed, Stream.VALIDATION))
        inner = replace(data, listings=kept)
        return lambda trial, progress: _score_accounts(inner, validation, trial, topic, seed, progress)[0][
            "ndcg@10"
        ].mean()


def evaluate(data: Dataset, model: RecommendModel, options: Options, seed: int, progress: Progress) -> Result:
    """Nothing but the list of whom to test, and the marking, looks at what is held out."""
    training, held, topic = options.split(data, seed)
    table, experts, notes = _score_accounts(training, held, model, topic, seed, progress)
    catalogue = np.union1d(training.listings.on_topic(topic).members, held.on_topic(topic).members)
    summary = {"coverage": np.isin(catalogue, experts[:, :10]).mean()}
    return Result({"accounts": table, "summary": pd.DataFrame([summary])}, notes)


def _score_accounts(
    training: Dataset, held: Listings, model: RecommendModel, topic: str | None, seed: int, progress: Progress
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
