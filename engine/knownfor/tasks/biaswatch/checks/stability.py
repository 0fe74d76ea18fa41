"""Whether other seeds lead to the same sides (dissertation Figure 5.4).

Agreement is a weak check. The other seeds are the run's own themes, so a run that has split the authors by something
else than opinion can be stable too. Only labels say whether the sides are right.
"""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from knownfor.core.run import Run
from knownfor.evaluation.metrics import sign_agreement
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.sides import ANTI, PRO, camp_of, stances_of
from knownfor.tasks.biaswatch.stored import score_table

_SEEDS_PER_SIDE = 3
_FEWEST_JUDGED = 20


def other_seeds(dispute: Dispute) -> list[tuple[str, str]]:
    """Pairs of each side's leading hashtags, without the seeds themselves, which would only agree with themselves."""
    corpus = dispute.corpus
    themes = dispute.themes[dispute.themes.origin != "seed"]
    leading = [themes.hashtag[themes.side == side][:_SEEDS_PER_SIDE] for side in (PRO, ANTI)]
    pairs = []
    for pair in product(*leading):
        pro, anti = (corpus.users_of(corpus.hashtags.get_indexer([name])) for name in pair)
        if (pro & ~anti).any() and (anti & ~pro).any():
            pairs.append(pair)
    return pairs


def stability_table(dispute: Dispute, runs: Mapping[tuple[str, str], Run], truth: np.ndarray) -> pd.DataFrame:
    """For each pair of seeds, its `agreement` with the dispute's sides and, if stances are known, its `accuracy`.

    Agreement is the share of a side's authors who get that side again, as a mean of the two sides, so that a large
    side cannot carry it. Authors who used a seed of either run, or were labelled, do not count.
    """
    sided = camp_of(truth) != 0
    rows = []
    for (pro, anti), run in runs.items():
        scores = score_table(run)
        judged = ~dispute.seed_users & ~dispute.scores.labelled.to_numpy() & (scores.anchor == 0).to_numpy()
        again = camp_of(stances_of(scores.side))
        kept = [again[judged & (dispute.camp == side)] == side for side in (PRO, ANTI)]
        is_enough = min(map(len, kept)) >= _FEWEST_JUDGED
        accuracy = sign_agreement(scores.lean.to_numpy()[sided], truth[sided]).mean() if sided.any() else np.nan
        agreement = np.mean([own.mean() for own in kept]) if is_enough else np.nan
        rows.append((pro, anti, agreement, accuracy, sum(map(len, kept))))
    table = pd.DataFrame(rows, columns=["pro", "anti", "agreement", "accuracy", "authors"])
    table.attrs["notes"] = ["Low agreement is a warning. High agreement does not show that the sides are right."]
    if table.agreement.isna().any():
        table.attrs["notes"].append(
            f"Agreement is empty where a side has fewer than {_FEWEST_JUDGED} authors to judge."
        )
    return table
