"""The recommend task: any recommender's answer for every curator, as a table with reasons."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from knownfor.dataset import Dataset
from knownfor.errors import InputError, MissingDataError
from knownfor.geo.distance import miles_between, unit_vectors
from knownfor.model import Result, Settings
from knownfor.progress import Progress, portion
from knownfor.recommend.reasons import reasons
from knownfor.recommend.recommender import RecommendModel

USUAL_DEPTH = 20


class Options(Settings):
    k: int = Field(USUAL_DEPTH, ge=1, le=1000)
    topic: str | None = None
    """Learn from this topic's listings alone, and propose only its experts."""


def saved_depth(k: int) -> int:
    """Runs go a little deeper than most requests, so that one run serves them all."""
    return max(Options.checked({"k": k}).k, USUAL_DEPTH)


def find_curator(data: Dataset, name: str) -> str:
    """The id of the curator with this id or handle."""
    data.need_listings()
    account = data.accounts.find(name)
    if account not in data.listings.curators:
        raise InputError(f"{name} has no lists, so there is nothing to learn their taste from. Choose a curator.")
    return str(data.accounts.ids[account])


def shortlist(table: pd.DataFrame, k: int, curator_id: str | None = None) -> pd.DataFrame:
    keep = table["rank"] <= k
    if curator_id is not None:
        keep &= table.account_id == curator_id
    return table[keep].reset_index(drop=True)


def answer(data: Dataset, model: RecommendModel, options: Options, seed: int, progress: Progress) -> Result:
    data.need_listings()
    training = replace(data, listings=data.listings.on_topic(options.topic))
    recommender = model.fit(training, seed, portion(progress, 0, 0.85))

    progress(0.85, "Ranking experts")
    curators = data.listings.curators
    barred = data.listings.pairs + sparse.eye_array(len(data.accounts), dtype=np.float32, format="csr")
    if options.topic is not None:  # Being followed is no sign of knowing the topic.
        barred = barred + data.follows @ sparse.diags_array((training.listings.curator_counts == 0).astype(np.float32))
    experts, scores = recommender.rank(curators, options.k, barred.tocsr()[curators])
    row, place = np.nonzero(experts >= 0)
    if not len(row):
        raise MissingDataError(
            "There is nobody left to recommend: every curator lists every expert. Import more lists."
        )
    curator, expert = curators[row], experts[row, place]

    progress(0.92, "Working out the reasons")
    accounts = data.accounts
    vectors = unit_vectors(accounts.latitude, accounts.longitude)
    evidence = recommender.explain(curator, expert)
    evidence.insert(0, "curators", training.listings.curator_counts[expert])
    evidence.insert(1, "miles_apart", miles_between(vectors[curator], vectors[expert]).round(1))
    table = pd.DataFrame(
        {
            "account_id": accounts.ids.take(curator),
            "rank": place + 1,
            "expert_id": accounts.ids.take(expert),
            "score": scores[row, place],
            "handle": accounts.handles.take(curator),
            "expert_handle": accounts.handles.take(expert),
            "reason": reasons(evidence),
        }
    )
    notes = list(recommender.notes)
    if short := int((experts[:, 0] < 0).sum()):
        notes.append(f"{short:,} of {len(curators):,} curators already list every expert, and get no recommendation.")
    return Result({"recommendations": table.join(evidence)}, notes)
