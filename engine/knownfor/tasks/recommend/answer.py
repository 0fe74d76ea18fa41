"""The recommend task: any recommender's answer for every curator, or for a newcomer, as a table with reasons."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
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
from knownfor.core.units import Unit
from knownfor.data.dataset import Dataset
from knownfor.data.listings import Listings
from knownfor.geo.cities import find_place
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.numeric.compiling import each_in_parallel
from knownfor.numeric.matrices import indicator
from knownfor.tasks.recommend.blend import Blend
from knownfor.tasks.recommend.blend.queries import Queries
from knownfor.tasks.recommend.columns import USUAL_DEPTH
from knownfor.tasks.recommend.reasons import reasons
from knownfor.tasks.recommend.recommender import Recommender, RecommendModel

USUAL_MILES = 100.0
_CURATORS_AT_ONCE = 2000
_FEWEST_NEAR_CURATORS = 3
_FIT_SHARE = 0.6
"""How much of the progress bar the fit takes."""
_RANKING = "Ranking experts, and working out the reasons"
_NOBODY_LEFT = "There is nobody left to recommend, because every expert is listed already. Import more lists."


class Options(TaskOptions):
    k: int = Field(USUAL_DEPTH, ge=1, le=1000)
    topic: str | None = None
    """Propose only this topic's experts."""
    curator: str | None = None
    """Answer only for the curator with this id."""
    newcomer: bool = False
    """Answer for someone who is not in the data, known by the topic, `near` and `like` alone."""
    near: str | None = None
    within: float = Field(USUAL_MILES, gt=0)
    """How many miles from `near` an expert may be or, if unlocated, most of their curators."""
    like: list[str] = []  # noqa: RUF012

    @field_validator("like", mode="before")
    @classmethod
    def _accounts(cls, given: Any) -> list[str]:
        names = given.split(",") if isinstance(given, str) else given or []
        return sorted({str(name).strip() for name in names} - {""})

    @property
    def covers_everyone(self) -> bool:
        return not self.newcomer and self.curator is None

    def in_effect(self) -> dict[str, Any]:
        return {name: value for name, value in super().in_effect().items() if name != "within" or self.near}


def find_curator(data: Dataset, name: str) -> str:
    """The id of the curator with this id or handle."""
    data.need_listings()
    account = data.accounts.find(name)
    if account not in data.listings.curators:
        raise InputError(
            f"{name} has made no lists, so there is nothing to learn from. "
            f"Choose a curator, or find experts who are like {name}."
        )
    return str(data.accounts.ids[account])


def fit_and_rank(
    data: Dataset, model: RecommendModel, topic: str | None, curators: np.ndarray, k: int, seed: int, progress: Progress
) -> tuple[Recommender, np.ndarray, np.ndarray]:
    """The fitted model, and its experts and scores for `curators`."""
    recommender = model.fit_for_topic(data, topic, seed, portion(progress, 0, 0.8))
    progress(0.8, "Ranking experts")
    experts, scores = _rank(data, recommender, curators, k, _experts_on(data.listings, topic))
    return recommender, experts, scores


def _experts_on(listings: Listings, topic: str | None) -> np.ndarray | None:
    """Marks the accounts that are listed on the topic. Without a topic, anyone may be proposed."""
    if topic is None:
        return None
    return listings.on_topic(topic).curator_counts > 0


def _rank(
    data: Dataset, recommender: Recommender, curators: np.ndarray, k: int, allowed: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Never proposes the curators themselves, or anyone whom they list."""
    itself = indicator(np.arange(len(curators)), curators, (len(curators), len(data.accounts)))
    return recommender.rank(curators, k, data.listings.pairs[curators] + itself, allowed)


def answer(data: Dataset, model: RecommendModel, options: Options, seed: int, progress: Progress) -> Result:
    data.need_listings()
    listings = data.listings.on_topic(options.topic)
    if options.newcomer:
        return _answer_newcomer(replace(data, listings=listings), model, options, seed, progress)
    recommender = model.fit_for_topic(data, options.topic, seed, portion(progress, 0, _FIT_SHARE))
    allowed = None if options.topic is None else listings.curator_counts > 0
    everyone = data.listings.curators if options.curator is None else data.accounts.positions([options.curator])
    served = 0

    def table_for(curators: np.ndarray) -> pd.DataFrame | None:
        experts, scores = _rank(data, recommender, curators, options.k, allowed)
        return _curators_table(data, listings, recommender, curators, experts, scores) if (experts >= 0).any() else None

    def tables() -> Iterator[pd.DataFrame]:
        nonlocal served
        first, *others = np.split(everyone, range(_CURATORS_AT_ONCE, len(everyone), _CURATORS_AT_ONCE))
        # The first block derives what all of them share.
        for table in chain([table_for(first)], each_in_parallel(table_for, others)):
            if table is not None:
                served += int((table["rank"] == 1).sum())
                yield table
            progress(_FIT_SHARE + (1 - _FIT_SHARE) * served / len(everyone), _RANKING)

    progress(_FIT_SHARE, _RANKING)
    recommendations = PackedTable.of(tables())
    if not served:
        raise MissingDataError(_NOBODY_LEFT)
    notes = list(recommender.notes)
    if served < len(everyone):
        notes.append(
            f"{len(everyone) - served:,} of {len(everyone):,} curators already list every expert, "
            "and get no recommendation."
        )
    return Result({"recommendations": recommendations}, notes)


def _curators_table(
    data: Dataset,
    listings: Listings,
    recommender: Recommender,
    curators: np.ndarray,
    experts: np.ndarray,
    scores: np.ndarray,
) -> pd.DataFrame:
    row, rank = np.nonzero(experts >= 0)
    curator = curators[row]
    evidence = recommender.explain(curator, experts[row, rank])
    table = _table(data, listings, data.accounts.points[curator], experts, scores, evidence)
    table.insert(0, "account_id", data.accounts.ids.take(curator))
    table.insert(4, "handle", data.accounts.handles.take(curator))
    return table


def _answer_newcomer(data: Dataset, model: RecommendModel, options: Options, seed: int, progress: Progress) -> Result:
    """`data` holds the listings of the topic alone."""
    if not isinstance(model, Blend):
        raise InputError("Only the model blend can find experts for someone who is not in the data. Choose that one.")
    examples = np.array([data.accounts.find(name) for name in options.like], int)
    allowed = np.ones(len(data.accounts), bool) if options.topic is None else data.listings.curator_counts > 0
    latitude = longitude = np.nan
    notes = []
    if options.near:
        place, latitude, longitude = find_place(options.near)
        allowed &= known_around(data, latitude, longitude, options.within)
        area = f"within {options.within:,.0f} mi ({Unit.KILOMETRES.say(options.within)}) of {place}"
        if not (allowed & (data.listings.curator_counts > 0)).any():
            raise MissingDataError(f"No such expert is known {area}. Widen the radius.")
        notes.append(f"These experts are {area}. Any without a location come last, and are listed mostly from there.")

    fitted = model.fit(data, seed, progress)
    queries = Queries.of_newcomer(data, examples, latitude, longitude)
    groups = [allowed & data.accounts.located, allowed & ~data.accounts.located] if options.near else [allowed]
    tables = []
    for group in groups:
        experts, scores, parts = fitted.serve(queries, options.k, queries.members, group, fitted.depth)
        row, rank = np.nonzero(experts >= 0)
        if len(row):
            evidence = parts.join(fitted.evidence(queries, row, experts[row, rank]))
            tables.append(_table(data, data.listings, unit_vectors(latitude, longitude), experts, scores, evidence))
    if not tables:
        raise MissingDataError(_NOBODY_LEFT)
    table = pd.concat(tables, ignore_index=True).head(options.k)
    return Result({"recommendations": table.assign(rank=table.index + 1)}, notes + fitted.notes)


def known_around(data: Dataset, latitude: float, longitude: float, miles: float) -> np.ndarray:
    """Marks the accounts within this distance, and the unlocated ones with most of their located curators there."""
    accounts = data.accounts
    if not accounts.located.any():
        raise MissingDataError(
            "Finding experts near a place needs located accounts. Import their latitude and longitude."
        )
    is_near = miles_between(accounts.points, unit_vectors(latitude, longitude)) <= miles
    audiences = data.listings.pairs.T
    near_curators = audiences @ is_near.astype(float)
    located_curators = audiences @ accounts.located.astype(float)
    is_listed_from_near = (near_curators >= _FEWEST_NEAR_CURATORS) & (2 * near_curators > located_curators)
    return np.where(accounts.located, is_near, is_listed_from_near)


def _table(
    data: Dataset,
    listings: Listings,
    homes: np.ndarray,
    experts: np.ndarray,
    scores: np.ndarray,
    evidence: pd.DataFrame,
) -> pd.DataFrame:
    """A row for each ranked expert. `homes` holds the place of whomever each row is for, as a unit vector."""
    accounts = data.accounts
    row, rank = np.nonzero(experts >= 0)
    expert = experts[row, rank]
    miles = miles_between(homes, accounts.points[expert])
    evidence = pd.DataFrame({"curators": listings.curator_counts[expert], "miles_apart": miles.round(1)}).join(evidence)
    evidence = marked(evidence, listings.stand_in)  # Reasons are worded by the mark, also when they are written again.
    table = {
        "rank": rank + 1,
        "expert_id": accounts.ids.take(expert),
        "score": scores[row, rank],
        "expert_handle": accounts.handles.take(expert),
        "reason": reasons(evidence),
    }
    return pd.DataFrame(table).join(evidence)
