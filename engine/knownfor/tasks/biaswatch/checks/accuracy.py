"""How well estimators agree with known stances."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from knownfor.core.errors import MissingDataError
from knownfor.core.result import Result
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.evaluation.metrics import auc, sign_agreement, three_class_recall
from knownfor.evaluation.paired import EVERYONE, conclusion, results_table
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.sides import ANTI, PRO, camp_of, stances_of
from knownfor.tasks.biaswatch.stored import score_table
from knownfor.workspace.stances import KnownStances

_REVERSED_AUC = 0.35
_FEWEST_TO_CALL_REVERSED = 10


def truth_for(dispute: Dispute, known: KnownStances) -> np.ndarray:
    """Each author's known stance, or NaN. Those whose label the run has learnt from have NaN too."""
    truth = known.facing(dispute.options.seed_names).reindex(dispute.scores.account_id).to_numpy(float)
    return np.where(dispute.scores.labelled, np.nan, truth)


def need_sided(truth: np.ndarray) -> None:
    if not camp_of(truth).any():
        raise MissingDataError(
            "Measuring accuracy needs authors whose side is known. Import a file with account_id and stance "
            "(1, -1 or 0), or label some authors."
        )


def compare_models(dispute: Dispute, runs: Mapping[str, Run], known: KnownStances) -> Result:
    """A row for each run and group of authors. The runs have the dispute's authors."""
    truth = truth_for(dispute, known)
    need_sided(truth)
    scores = {name: score_table(run) for name, run in runs.items()}
    tables = []
    for group, members in _groups(dispute).items():
        tested = members & ~np.isnan(truth)
        if camp_of(truth[tested]).any():
            table = _group_table({name: own[tested] for name, own in scores.items()}, truth[tested])
            table.insert(1, "authors", group)
            tables.append(table)
    table = pd.concat(tables, ignore_index=True)
    table["seconds"] = [round(runs[name].record.seconds, 2) for name in table.model]

    overall = tables[0]
    headline = f"{conclusion(overall)} Putting everyone on the larger side would score {overall.majority[0]:.1%}."
    notes = []
    if overall.auc.median() < _REVERSED_AUC and overall.accounts[0] >= _FEWEST_TO_CALL_REVERSED:
        notes.append("The known stances run against the seeds: stance 1 must be the pro side. Swap the seeds.")
    return Result({COMPARISON_TABLE: table}, notes, headline)


def side_metrics(camp: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """`right`: of those given a side, the share who are on it. `found`: of those on a side, the share given it.

    `f1` is the mean of the two sides' F1, as in task 6 of SemEval-2016. A side given to a bystander counts against it.
    """
    hits = (camp == truth) & (camp != 0)
    f1 = [
        2 * (hits & (camp == side)).sum() / max((camp == side).sum() + (truth == side).sum(), 1) for side in (PRO, ANTI)
    ]
    return {
        "right": hits.sum() / np.count_nonzero(camp) if camp.any() else np.nan,
        "found": hits.sum() / np.count_nonzero(truth),
        "f1": float(np.mean(f1)),
    }


def _groups(dispute: Dispute) -> dict[str, np.ndarray]:
    """Non-anchors used none of the analyst's seeds, and so are the same authors for every model."""
    posts = dispute.corpus.post_counts
    return {
        EVERYONE: np.ones(len(posts), bool),
        "non-anchors": ~dispute.seed_users,
        "1 post": posts == 1,
        "2-4 posts": (posts >= 2) & (posts < 5),
        "5-19 posts": (posts >= 5) & (posts < 20),
        "20+ posts": posts >= 20,
    }


def _group_table(scores: Mapping[str, pd.DataFrame], truth: np.ndarray) -> pd.DataFrame:
    """Accuracy and AUC judge the lean of those who are truly on a side. The side's own metrics judge everyone."""
    sided = truth != 0
    leans = {name: own.lean.to_numpy() for name, own in scores.items()}
    table = results_table({name: sign_agreement(lean[sided], truth[sided]) for name, lean in leans.items()}, "accuracy")
    figures = pd.DataFrame(
        {
            "auc": auc(leans[name], truth),
            "three_class_recall": three_class_recall(leans[name], truth),
            "coverage": scores[name].score.notna().mean(),
            **side_metrics(camp_of(stances_of(scores[name].side)), truth),
        }
        for name in table.model
    )
    gap = table.columns.get_loc("gap")
    table = pd.concat([table.iloc[:, :gap], figures, table.iloc[:, gap:]], axis=1)
    return table.assign(majority=max((truth[sided] == side).mean() for side in (PRO, ANTI)))
