"""The recommend task: any recommender's answer for every curator, or for a newcomer, as a table with reasons."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field, field_validator

from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.packed_table import PackedTable
from knownfor.core.progress import Progress, portion
from knownfor.core.result import Result
from knownfor.core.settings import TaskOptions
from knownfor.core.stand_in import marked
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.geo.cities import find_place
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.numeric.matrices import indicator
from knownfor.tasks.recommend.blend import Blend
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.reasons import reasons
from knownfor.tasks.recommend.recommender import Recommender, RecommendModel
from knownfor.tasks.recommend.taper import Taper

USUAL_DEPTH = 20
USUAL_MILES = 100.0
_CURATORS_AT_ONCE = 10_000
_NOBODY_LEFT = "There is nobody left to recommend: every expert is listed already. Import more lists."


class Options(TaskOptions):
    k: int = Field(USUAL_DEPTH, ge=1, le=1000)
    topic: str | None = None
    """Propose only this topic's experts."""
    newcomer: bool = False
    """Answer for someone who is not in the data, known by the topic, `near` and `like` alone."""
    near: str | None = None
    within: float = Field(USUAL_MILES, gt=0)
    """How many miles from `near` an expert may be or, if unlocated, half of their curators."""
    like: list[str] = []  # noqa: RUF012

    @field_validator("like", mode="before")
    @classmethod
    def _accounts(cls, given: Any) -> list[str]:
        names = given.split(",") if isinstance(given, str) else given or []
        return sorted({str(name).strip() for name in names} - {""})

    @property
    def covers_everyone(self) -> bool:
        return not self.newcomer

    def in_effect(self) -> dict[str, Any]:
        return {name: value for name, value in super().in_effect().items() if name != "within" or self.near}


def find_curator(data: Dataset, name: str) -> str:
    """The id of the curator with this id or handle."""
    data.need_listings()
    account = data.accounts.find(name)
    if account not in data.listings.curators:
        raise InputError(
            f"{name} has no lists to learn a taste from. Choose a curator, or find experts who are like {name}."
        )
    return str(data.accounts.ids[account])


def fit_and_rank(
    data: Dataset, model: RecommendModel, topic: str | None, curators: np.ndarray, k: int, seed: int, progress: Progress
) -> tuple[Recommender, np.ndarray, np.ndarray]:
    """The fitted model, and its experts and scores for `curators`."""
    recommender = _fit(data, model, topic, seed, portion(progress, 0, 0.8))
    progress(0.8, "Ranking experts")
    return recommender, *_rank(data, recommender, None if topic is None else data.listings.on_topic(topic), curators, k)


def _fit(data: Dataset, model: RecommendModel, topic: str | None, seed: int, progress: Progress) -> Recommender:
    if isinstance(model, Taper) and topic is not None:  # It alone learns one topic from the others.
        return model.fit(data, seed, progress).on_topic(data.listings.find_topic(topic))
    return model.fit(replace(data, listings=data.listings.on_topic(topic)), seed, progress)


def _rank(
    data: Dataset, recommender: Recommender, among: Listings | None, curators: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Never the curators themselves, or anyone they list; and only the members of `among`, if that is given."""
    itself = indicator(np.arange(len(curators)), curators, (len(curators), len(data.accounts)))
    allowed = None if among is None else among.curator_counts > 0
    return recommender.rank(curators, k, data.listings.pairs[curators] + itself, allowed)


def answer(data: Dataset, model: RecommendModel, options: Options, seed: int, progress: Progress) -> Result:
    data.need_listings()
    listings, accounts, everyone = data.listings.on_topic(options.topic), data.accounts, data.listings.curators
    if options.newcomer:
        return _answer_newcomer(replace(data, listings=listings), model, options, seed, progress)
    recommender, served = _fit(data, model, options.topic, seed, portion(progress, 0, 0.6)), 0

    def tables() -> Iterator[pd.DataFrame]:
        nonlocal served
        for start in range(0, len(everyone), _CURATORS_AT_ONCE):
            progress(0.6 + 0.4 * start / len(everyone), "Ranking experts, and working out the reasons")
            curators = everyone[start : start + _CURATORS_AT_ONCE]
            experts, scores = _rank(data, recommender, None if options.topic is None else listings, curators, options.k)
            row, place = np.nonzero(experts >= 0)
            if len(row):
                curator, served = curators[row], served + int((experts[:, 0] >= 0).sum())
                evidence = recommender.explain(curator, experts[row, place])
                table = _table(data, listings, accounts.points[curator], experts, scores, evidence)
                table.insert(0, "account_id", accounts.ids.take(curator))
                table.insert(4, "handle", accounts.handles.take(curator))
                yield table

    recommendations = PackedTable.of(tables())
    if not served:
        raise MissingDataError(_NOBODY_LEFT)
    notes = list(recommender.notes)
    if short := len(everyone) - served:
        notes.append(f"{short:,} of {len(everyone):,} curators already list every expert, and get no recommendation.")
    return Result({"recommendations": recommendations}, notes)


def _answer_newcomer(data: Dataset, model: RecommendModel, options: Options, seed: int, progress: Progress) -> Result:
    if not isinstance(model, Blend):
        raise InputError("Only the model blend can serve someone who is not in the data. Choose that one.")
    place, latitude, longitude = find_place(options.near) if options.near else ("", np.nan, np.nan)
    if options.near and not data.accounts.located.any():
        raise MissingDataError(
            "Finding experts near a place needs located accounts. Import their latitude and longitude."
        )
    examples = np.array([data.accounts.find(name) for name in options.like], int)
    notes, allowed = [], None if options.topic is None else data.listings.curator_counts > 0
    if options.near:
        allowed = _known_around(data, latitude, longitude, options.within) & (True if allowed is None else allowed)
        notes.append(f"Within {options.within:,.0f} miles of {place}; if unlocated, listed mostly from there.")
        if not (allowed & (data.listings.curator_counts > 0)).any():
            raise MissingDataError(
                f"No such expert is known within {options.within:,.0f} miles of {place}. Widen the radius."
            )
    fitted, queries = model.fit(data, seed, progress), Queries.of_newcomer(data, examples, latitude, longitude)
    experts, scores, parts = fitted.serve(queries, options.k, queries.members, allowed)
    row, rank = _filled(experts)
    table = _table(
        data,
        data.listings,
        unit_vectors(latitude, longitude),
        experts,
        scores,
        parts.join(fitted.evidence(queries, row, experts[row, rank])),
    )
    return Result({"recommendations": table}, notes + fitted.notes)


def _known_around(data: Dataset, latitude: float, longitude: float, miles: float) -> np.ndarray:
    accounts, audiences = data.accounts, data.listings.pairs.T
    near = miles_between(accounts.points, unit_vectors(latitude, longitude)) <= miles
    near_curators = audiences @ near.astype(float)
    mostly_near = (near_curators > 0) & (2 * near_curators >= audiences @ accounts.located.astype(float))
    return np.where(accounts.located, near, mostly_near)


def _filled(experts: np.ndarray) -> tuple[np.ndarray, ...]:
    if not (experts >= 0).any():
        raise MissingDataError(_NOBODY_LEFT)
    return np.nonzero(experts >= 0)


def _table(
    data: Dataset,
    listings: Listings,
    homes: np.ndarray,
    experts: np.ndarray,
    scores: np.ndarray,
    evidence: pd.DataFrame,
) -> pd.DataFrame:
    accounts, filled = data.accounts, experts >= 0
    expert = experts[filled]
    miles = miles_between(homes, accounts.points[expert])
    evidence = pd.DataFrame({"curators": listings.curator_counts[expert], "miles_apart": miles.round(1)}).join(evidence)
    evidence = marked(evidence, listings.stand_in)  # Reasons are worded by the mark, also when they are written again.
    table = {
        "rank": np.nonzero(filled)[1] + 1,
        "expert_id": accounts.ids.take(expert),
        "score": scores[filled],
        "expert_handle": accounts.handles.take(expert),
        "reason": reasons(evidence),
    }
    return pd.DataFrame(table).join(evidence)
