"""Testing one geo-topic model: half of the members lose a share of their counts (dissertation 6.4)."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pydantic import Field

from knownfor.core.errors import MissingDataError
from knownfor.core.progress import Progress
from knownfor.core.result import Result
from knownfor.data.cache import ArrayCache
from knownfor.data.dataset import Dataset
from knownfor.evaluation import metrics
from knownfor.evaluation.splits import Stream, random_stream
from knownfor.evaluation.tuning import HoldoutOptions, ValidationScore
from knownfor.geo.cities import city_names
from knownfor.numeric.ranking import top_k_dense
from knownfor.tasks.geo_topic.model import GeoTopicInput, GeoTopicModel
from knownfor.tasks.geo_topic.predictor import Predictor, in_blocks
from knownfor.tasks.geo_topic.tensor import Axis, Tensor

DEPTHS = (10, 20)
_ONE_WAY: dict[str, Axis] = {"topic": "tag", "place": "cell"}
_ONE_WAY_DEPTH = 5
METRICS = [
    *(f"{name}@{depth}" for name in ("precision", "recall", "ndcg") for depth in DEPTHS),
    *(f"{way}_{name}@{_ONE_WAY_DEPTH}" for way in _ONE_WAY for name in ("precision", "recall")),
]
_TESTED_SHARE = 0.5


class Options(HoldoutOptions[GeoTopicModel]):
    train_share: float = Field(0.5, ge=0.05, le=0.95)
    """The share of a tested member's pairs that are kept."""

    def split(self, data: Dataset, model: GeoTopicModel, seed: int) -> tuple[Dataset, Tensor, Tensor]:
        """The side information, the counts that are kept, and those that are held out."""
        rng = random_stream(seed, Stream.TEST)
        kept, held = Tensor.of(data, model.grid).split(_TESTED_SHARE, 1 - self.train_share, rng)
        _tested(held)
        # Models get listings through the tensor alone, and what they learn from a part of it is not for keeping.
        return replace(data, listings=data.listings.select(np.zeros(0, int)), cache=ArrayCache()), kept, held

    def validation_score(self, data: Dataset, model: GeoTopicModel, seed: int) -> ValidationScore[GeoTopicModel]:
        context, kept, _ = self.split(data, model, seed)
        inner, validation = kept.split(_TESTED_SHARE, 0.3, random_stream(seed, Stream.VALIDATION))

        def validation_score(trial: GeoTopicModel, progress: Progress) -> float:
            return float(
                _score_accounts(trial.fit(GeoTopicInput(inner, context), seed, progress), validation)[0][
                    "precision@10"
                ].mean()
            )

        return validation_score


def evaluate(data: Dataset, model: GeoTopicModel, options: Options, seed: int, progress: Progress) -> Result:
    context, kept, held = options.split(data, model, seed)
    fitted = model.fit(GeoTopicInput(kept, context), seed, progress)
    figures, ranked = _score_accounts(fitted, held)
    members, accounts = held.members, data.accounts
    table = accounts.describe(members).assign(
        history=kept.sizes[members],
        topic=kept.tags.take(kept.totals("tag")[members].argmax(axis=1)),
        region=city_names(accounts.latitude[members], accounts.longitude[members]),
        held_out=held.sizes[members],
        **figures,
    )
    for way, axis in _ONE_WAY.items():
        table = table.assign(**{f"{way}_{name}": values for name, values in _one_way(fitted, held, axis).items()})
    errors = fitted.predict(*held.entries) - held.count if fitted.unit == "listings" else np.full(1, np.nan)
    summary = {
        "coverage": ranked.tag[ranked["rank"] <= 10].nunique() / len(np.unique(kept.entries[1])),
        "rmse": np.sqrt(np.mean(errors**2)),
        # Only non-zero counts are held out, so RMSE rewards guessing high; this is the guess to beat.
        "rmse_of_constant": np.sqrt(np.mean((kept.count.mean() - held.count) ** 2)),
    }
    return Result({"accounts": table, "summary": pd.DataFrame([summary])}, fitted.notes)


def _tested(held: Tensor) -> np.ndarray:
    if not len(held):
        raise MissingDataError(
            "Comparing needs members with two or more pairs of a tag and a place, so that one can be held out."
        )
    return held.members


def _score_accounts(fitted: Predictor, held: Tensor) -> tuple[dict[str, np.ndarray], pd.DataFrame]:
    members = _tested(held)
    ranked = fitted.rank(members, max(DEPTHS))
    member, tag, cell, rank = (ranked[name].to_numpy() for name in ("member", "tag", "cell", "rank"))
    counts = np.zeros((len(members), max(DEPTHS)), int)
    counts[np.searchsorted(members, member), rank - 1] = held.at(member, tag, cell)
    figures = metrics.at_depths(counts > 0, held.sizes[members], DEPTHS)
    # As in the dissertation, precision at n counts only the n largest held-out counts, and those that tie with them.
    falling = held.count[np.lexsort((-held.count, held.entries[0]))]
    for depth in DEPTHS:
        bar = falling[held.starts[members] + np.minimum(held.sizes[members], depth) - 1]
        figures[f"precision@{depth}"] = metrics.precision(counts[:, :depth] >= bar[:, None])
    return figures, ranked


def _one_way(fitted: Predictor, held: Tensor, axis: Axis) -> dict[str, np.ndarray]:
    """On the tags or the cells that a member has lost altogether. NaN for a member who has lost none."""
    hits, relevant = [], []
    for block in in_blocks(held.members):
        seen, expected = fitted.tensor.totals(axis)[block].toarray() > 0, fitted.marginal(block, axis)
        lost = (held.totals(axis)[block].toarray() > 0) & ~seen
        best, _ = top_k_dense(np.where(seen | (expected <= 0), -np.inf, expected), _ONE_WAY_DEPTH)
        hits.append(np.take_along_axis(lost, best, axis=1) & (best >= 0))
        relevant.append(lost.sum(axis=1))
    found, sizes = np.vstack(hits), np.concatenate(relevant)
    figures = {"precision": metrics.precision(found), "recall": metrics.recall(found, np.maximum(sizes, 1))}
    return {f"{name}@{_ONE_WAY_DEPTH}": np.where(sizes > 0, values, np.nan) for name, values in figures.items()}
