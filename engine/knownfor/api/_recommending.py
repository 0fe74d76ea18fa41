"""Recommending experts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api._frames import frame_of, ranking_request

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace


def recommend(
    self: Workspace,
    k: int = 10,
    account: str | None = None,
    topic: str | None = None,
    model: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Proposes experts for each curator to add to their lists.

    Args:
        k: How many experts for each curator.
        account: Only this curator.
        topic: Propose only the experts on this topic.
        model: Which model to use. `knownfor models` lists them, and the default is the best one.
        seed: The same seed gives the same result.
        settings: The model's settings that are to be changed, such as `{"factors": 64}`.

    Returns:
        `account_id`, `rank`, `expert_id` and `score`, with the `reason` in words and the score's parts. A score orders
        one curator's experts, and is not a probability. Nobody is proposed whom the curator lists already.
    """
    from knownfor.tasks.recommend.answer import find_curator
    from knownfor.tasks.recommend.task import TASK

    request = ranking_request(TASK, k, model, settings, seed, topic=topic)
    curator = None if account is None else find_curator(self.dataset("listings"), str(account))
    return frame_of(self.fit(request), account_id=curator, depth=k)


def find_experts(
    self: Workspace,
    topic: str | None = None,
    near: str | None = None,
    like: str | Sequence[str] = (),
    k: int = 20,
    within: float = 100,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Finds experts for someone who is not in the data.

    Args:
        topic: Only the experts on this topic.
        near: A town such as "Austin, TX", or "latitude, longitude".
        like: One example account, or several.
        k: How many experts.
        within: How many miles from `near` an expert may live. For one without a location, most of their curators must.
        seed: The same seed gives the same result.
        settings: The default recommender's settings that are to be changed.

    Returns:
        `rank`, `expert_id` and `score`, with the same evidence as `recommend` gives.
    """
    from knownfor.tasks.recommend.task import TASK

    request = TASK.request(None, settings, seed, k=k, topic=topic, newcomer=True, near=near, within=within, like=like)
    return frame_of(self.fit(request))
