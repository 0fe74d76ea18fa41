"""Checking a dispute's runs against the stances that are known."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from knownfor.core.result import Result
from knownfor.core.run import COMPARISON_TABLE, Run
from knownfor.evaluation.paired import EVERYONE, conclusion
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.validation import accuracy_table, stability_table


def label_topic(dispute: Dispute, topics: Iterable[str]) -> str:
    """The name for labels of this dispute: one of `topics` that names its seeds, either way round, or a new one."""
    fresh = f"#{dispute.options.pro[0]} against #{dispute.options.anti[0]}"
    return next((topic for topic in topics if facing(dispute, topic)), fresh)


def facing(dispute: Dispute, topic: str) -> int:
    """For labels under "#a against #b": 1 if the dispute has those sides, -1 if it has them swapped, else 0."""
    named = re.fullmatch(r"#(\S+) against #(\S+)", topic)
    side = dict.fromkeys(dispute.options.pro, 1) | dict.fromkeys(dispute.options.anti, -1)
    return int(np.sign(side.get(named[1], 0) - side.get(named[2], 0))) if named else 0


def compare_models(dispute: Dispute, runs: dict[str, Run], stances: pd.Series) -> Result:
    """Accuracy, AUC, three-class recall, coverage and fit time of each run, for everyone and for groups of authors."""
    uses_seed = dispute.corpus.users_of(dispute.stance_input.seeds.both)
    scores = {name: _scores(run) for name, run in runs.items()}
    table = accuracy_table(scores, _truth(dispute, stances), uses_seed, dispute.corpus.post_counts)
    table["seconds"] = [round(runs[name].record.seconds, 2) for name in table.model]
    overall = table[table.authors == EVERYONE]
    headline = f"{conclusion(overall)} Putting everyone on the larger side would score {overall.majority.iloc[0]:.1%}."
    notes = []
    if overall.auc.median() < 0.35 and overall.accounts.iloc[0] >= 10:
        notes.append("The known stances run against the seeds: stance 1 must be the pro side. Swap the seeds.")
    return Result({COMPARISON_TABLE: table}, notes, headline)


def compare_seeds(dispute: Dispute, runs: dict[tuple[str, str], Run], stances: pd.Series) -> pd.DataFrame:
    by_pair = {pair: _scores(run) for pair, run in runs.items()}
    return stability_table(dispute.scores.score.to_numpy(), by_pair, _truth(dispute, stances))


def _scores(run: Run) -> np.ndarray:
    return run.table("scores").score.to_numpy()


def _truth(dispute: Dispute, stances: pd.Series) -> np.ndarray:
    return (facing(dispute, str(stances.name)) or 1) * stances.reindex(dispute.scores.account_id).to_numpy(float)
