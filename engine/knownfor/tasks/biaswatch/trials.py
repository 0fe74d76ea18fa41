"""Variations on a dispute's run that test it: other estimators, and other seeds."""

from collections.abc import Sequence

from knownfor.core.request import Request
from knownfor.tasks.biaswatch.dispute import Dispute
from knownfor.tasks.biaswatch.task import TASK
from knownfor.tasks.biaswatch.themes import Sides

SEEDS_PER_SIDE = 3


def model_requests(dispute: Dispute, models: Sequence[str] | None = None) -> dict[str, Request]:
    """The dispute's question for each model. A name may choose the seed expansion, as in `uop+none`."""
    own, requests = dispute.run.request, {}
    for name in models or [*TASK.models, "uop+cooccurrence", "uop+none"]:
        model, _, expansion = name.strip().lower().partition("+")
        settings = (own.settings if model == own.model else {}) | ({"expansion": expansion} if expansion else {})
        requests[name] = TASK.request(model, settings, own.seed, **own.options)
    return requests


def seed_requests(dispute: Dispute) -> dict[tuple[str, str], Request]:
    """The dispute's model, started from each pair of its sides' leading themes (dissertation Figure 5.4)."""
    own, corpus = dispute.run.request, dispute.corpus
    leading = dispute.themes.sort_values("origin", key=lambda origin: origin != "seed", kind="stable")
    pro, anti = (leading.hashtag[leading.side == side][:SEEDS_PER_SIDE] for side in (1, -1))
    requests = {}
    for pair in ((first, second) for first in pro for second in anti):
        seeds = Sides(*(corpus.hashtags.get_indexer([name]) for name in pair))
        users = corpus.users_of(seeds.pro).astype(int) - corpus.users_of(seeds.anti)
        if users.min() < 0 < users.max():
            requests[pair] = own.model_copy(update={"options": own.options | {"pro": [pair[0]], "anti": [pair[1]]}})
    return requests
