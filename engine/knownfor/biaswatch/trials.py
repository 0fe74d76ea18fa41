"""Variations on a dispute's run that test it: other estimators, and other seeds."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from knownfor.biaswatch.dispute import Dispute
from knownfor.biaswatch.themes import Sides
from knownfor.biaswatch.validation import EVERYONE, accuracy_table, stability_table
from knownfor.evaluation.paired import conclusion
from knownfor.fitting import make_request
from knownfor.registry import BIASWATCH
from knownfor.workspace.runs import Request, Run

SEEDS_PER_SIDE = 3


def label_topic(dispute: Dispute, topics: Iterable[str]) -> str:
    """The name for labels of this dispute: one of `topics` that names its seeds, either way round, or a new one."""
    fresh = f"#{dispute.options.pro[0]} against #{dispute.options.anti[0]}"
    return next((topic for topic in topics if facing(dispute, topic)), fresh)


def facing(dispute: Dispute, topic: str) -> int:
    """For labels under "#a against #b": 1 if the dispute has those sides, -1 if it has them swapped, else 0."""
    named = re.fullmatch(r"#(\S+) against #(\S+)", topic)
    side = dict.fromkeys(dispute.options.pro, 1) | dict.fromkeys(dispute.options.anti, -1)
    return int(np.sign(side.get(named[1], 0) - side.get(named[2], 0))) if named else 0


def model_requests(dispute: Dispute, models: Sequence[str] | None = None) -> dict[str, Request]:
    """The dispute's question for each model. A name may choose the seed expansion, as in `uop+none`."""
    own, requests = dispute.run.record.request, {}
    for name in models or [*BIASWATCH.models, "uop+cooccurrence", "uop+none"]:
        model, _, expansion = name.strip().lower().partition("+")
        settings = (own.settings if model == own.model else {}) | ({"expansion": expansion} if expansion else {})
        requests[name] = make_request("biaswatch", model, settings, own.seed, **own.options)
    return requests


def seed_requests(dispute: Dispute) -> dict[tuple[str, str], Request]:
    """The dispute's model, started from each pair of its sides' leading themes (dissertation Figure 5.4)."""
    own, corpus = dispute.run.record.request, dispute.corpus
    leading = dispute.themes.sort_values("origin", key=lambda origin: origin != "seed", kind="stable")
    pro, anti = (leading.hashtag[leading.side == side][:SEEDS_PER_SIDE] for side in (1, -1))
    requests = {}
    for pair in ((first, second) for first in pro for second in anti):
        seeds = Sides(*(corpus.hashtags.get_indexer([name]) for name in pair))
        users = corpus.users_of(seeds.pro).astype(int) - corpus.users_of(seeds.anti)
        if users.min() < 0 < users.max():
            requests[pair] = own.model_copy(update={"options": own.options | {"pro": [pair[0]], "anti": [pair[1]]}})
    return requests


def compare_models(dispute: Dispute, runs: dict[str, Run], stances: pd.Series) -> pd.DataFrame:
    """Accuracy, AUC, three-class recall, coverage and fit time of each run, for everyone and for groups of authors."""
    uses_seed = dispute.corpus.users_of(dispute.debate.seeds.both)
    scores = {name: _scores(run) for name, run in runs.items()}
    table = accuracy_table(scores, _truth(dispute, stances), uses_seed, dispute.corpus.post_counts)
    table["seconds"] = [round(runs[name].record.seconds, 2) for name in table.model]
    overall = table[table.authors == EVERYONE]
    table.attrs["notes"] = [
        f"{conclusion(overall)} Putting everyone on the larger side would score {overall.majority.iloc[0]:.1%}."
    ]
    if overall.auc.median() < 0.35 and overall.accounts.iloc[0] >= 10:
        table.attrs["notes"].append(
            "The known stances run against the seeds: stance 1 must be the pro side. Swap the seeds."
        )
    return table


def compare_seeds(dispute: Dispute, runs: dict[tuple[str, str], Run], stances: pd.Series) -> pd.DataFrame:
    by_pair = {pair: _scores(run) for pair, run in runs.items()}
    return stability_table(dispute.scores.score.to_numpy(), by_pair, _truth(dispute, stances))


def _scores(run: Run) -> np.ndarray:
    return run.table("scores").score.to_numpy()


def _truth(dispute: Dispute, stances: pd.Series) -> np.ndarray:
    return (facing(dispute, str(stances.name)) or 1) * stances.reindex(dispute.scores.account_id).to_numpy(float)
