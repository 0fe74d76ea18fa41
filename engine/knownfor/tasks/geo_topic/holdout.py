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
from knownfor.evaluation.tested_accounts import holdout_result
from knownfor.evaluation.tuning import HoldoutOptions, ValidationScore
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
_VALIDATION_SHARE = 0.3
_TUNED_METRIC = "precision@10"
_COVERAGE_DEPTH = 10


class Options(HoldoutOptions[GeoTopicModel]):
    train_share: float = Field(0.5, ge=0.05, le=0.95)
    """The share of a tested member's pairs that are kept."""

    def split(self, data: Dataset, model: GeoTopicModel, seed: int) -> tuple[Dataset, Tensor, Tensor]:
        """The side information, the counts that are kept, and those that are held out."""
        rng = random_stream(seed, Stream.TEST)
        kept, held = Tensor.of(data, model.grid).split(_TESTED_SHARE, 1 - self.train_share, rng)
        _tested_members(held)
        # Models get listings through the tensor alone, and what they learn from a part of it is not for keeping.
        return replace(data, listings=data.listings.select(np.zeros(0, int)), cache=ArrayCache()), kept, held

    def validation_score(self, data: Dataset, model: GeoTopicModel, seed: int) -> ValidationScore[GeoTopicModel]:
        context, kept, _ = self.split(data, model, seed)
        inner, validation = kept.split(_TESTED_SHARE, _VALIDATION_SHARE, random_stream(seed, Stream.VALIDATION))

        def score(trial: GeoTopicModel, progress: Progress) -> float:
            fitted = trial.fit(GeoTopicInput(inner, context), seed, progress)
            figures, _ = _score_accounts(fitted, validation)
            return float(figures[_TUNED_METRIC].mean())

        return score


def evaluate(data: Dataset, model: GeoTopicModel, options: Options, seed: int, progress: Progress) -> Result:
    context, kept, held = options.split(data, model, seed)
    fitted = model.fit(GeoTopicInput(kept, context), seed, progress)
    figures, ranked = _score_accounts(fitted, held)
    for way, axis in _ONE_WAY.items():
        for name, values in _one_way(fitted, held, axis).items():
            figures[f"{way}_{name}"] = values
    _, kept_tags, _ = kept.entries
    summary = {
        "coverage": ranked.tag[ranked["rank"] <= _COVERAGE_DEPTH].nunique() / len(np.unique(kept_tags)),
        "rmse": _rmse(fitted.predict(*held.entries), held) if fitted.unit == "listings" else np.nan,
        # Only non-zero counts are held out, so RMSE rewards guessing high; this is the guess to beat.
        "rmse_of_constant": _rmse(kept.count.mean(), held),
    }
    members = held.members
    return holdout_result(
        data.accounts,
        members,
        history=kept.sizes[members],
        topic=kept.tags.take(kept.totals("tag")[members].argmax(axis=1)),
        held_out=held.sizes[members],
        metrics=figures,
        summary=summary,
        notes=fitted.notes,
    )


def _rmse(predicted: np.ndarray | float, held: Tensor) -> float:
    return float(np.sqrt(np.mean((predicted - held.count) ** 2)))


def _tested_members(held: Tensor) -> np.ndarray:
    if not len(held):
        raise MissingDataError(
            "Comparing needs members with two or more pairs of a tag and a place, so that one can be held out."
        )
    return held.members


def _score_accounts(fitted: Predictor, held: Tensor) -> tuple[dict[str, np.ndarray], pd.DataFrame]:
    members = _tested_members(held)
    ranked = fitted.rank(members, max(DEPTHS))
    member, tag, cell, rank = (ranked[name].to_numpy() for name in ("member", "tag", "cell", "rank"))
    counts = np.zeros((len(members), max(DEPTHS)), int)
    counts[np.searchsorted(members, member), rank - 1] = held.at(member, tag, cell)
    figures = metrics.at_depths(counts > 0, held.sizes[members], DEPTHS)
    # As in the dissertation, precision at n counts only the n largest held-out counts, and those that tie with them.
    largest_first = held.count[np.lexsort((-held.count, held.entries[0]))]
    for depth in DEPTHS:
        threshold = largest_first[held.starts[members] + np.minimum(held.sizes[members], depth) - 1]
        figures[f"precision@{depth}"] = metrics.precision(counts[:, :depth] >= threshold[:, None])
    return figures, ranked


def _one_way(fitted: Predictor, held: Tensor, axis: Axis) -> dict[str, np.ndarray]:
    """On the tags or the cells that a member has lost altogether. NaN for a member who has lost none."""
    hits = []
    relevant = []
    for block in in_blocks(held.members):
        seen = fitted.tensor.totals(axis)[block].toarray() > 0
        expected = fitted.marginal(block, axis)
        lost = (held.totals(axis)[block].toarray() > 0) & ~seen
        best, _ = top_k_dense(np.where(seen | (expected <= 0), -np.inf, expected), _ONE_WAY_DEPTH)
        hits.append(np.take_along_axis(lost, best, axis=1) & (best >= 0))
        relevant.append(lost.sum(axis=1))
    found = np.vstack(hits)
    sizes = np.concatenate(relevant)
    figures = {"precision": metrics.precision(found), "recall": metrics.recall(found, np.maximum(sizes, 1))}
    return {f"{name}@{_ONE_WAY_DEPTH}": np.where(sizes > 0, values, np.nan) for name, values in figures.items()}
