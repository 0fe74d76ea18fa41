"""Recommending experts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api._frames import account_id_of, frame_of, ranking_run
from knownfor.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.tasks.recommend.answer import Options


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
    from knownfor.tasks.recommend.columns import USUAL_DEPTH

    def check_curator() -> None:
        if account is not None:
            from knownfor.tasks.recommend.answer import find_curator

            find_curator(self.dataset("listings"), str(account))

    curator = account_id_of(self, account)
    # The usual run has everyone's first few. Going deeper for one curator must not rank all the others again.
    alone = {"curator": curator} if curator and k > USUAL_DEPTH else {}
    run = ranking_run(self, "recommend", k, model, settings, seed, check_curator, topic=topic, **alone)
    table = frame_of(run, account_id=curator, depth=k)
    if table.empty:
        check_curator()
    return table


def find_experts(
    self: Workspace,
    topic: str | None = None,
    near: str | None = None,
    like: str | Sequence[str] = (),
    k: int = 20,
    within: float = 100,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    about: str | None = None,
    encoder: bool = True,
    save: bool = False,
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
        about: A description in your own words, in place of examples. It is matched with lists, profiles and posts.
        encoder: False matches the description by its words alone, even if there is a text encoder.
        save: Keep the answer as a run, which can be listed, reported and repeated.

    Returns:
        `rank`, `expert_id` and `score`, with the same evidence as `recommend` gives. For a description, the `reason`
        quotes the text that fits best, and it cannot be saved as a run.
    """
    from knownfor.tasks.recommend.task import TASK

    if about is not None:
        if like or settings:
            raise InputError("A description takes the place of examples and of the model's settings. Leave those out.")
        if save:
            raise InputError("The answer to a description cannot be saved as a run. Write it to a file instead.")
        options = TASK.options.checked({"k": k, "topic": topic, "near": near, "within": within})
        return _described(self, about, options, encoder)
    request = TASK.request(None, settings, seed, k=k, topic=topic, newcomer=True, near=near, within=within, like=like)
    run = self.fit(request)
    return frame_of(self.keep_run(run.id) if save else run)


def _described(study: Workspace, about: str, options: Options, encoder: bool) -> pd.DataFrame:
    import numpy as np

    from knownfor.core.stand_in import marked
    from knownfor.geo.cities import find_place
    from knownfor.insights.described import experts_about
    from knownfor.tasks.recommend.answer import known_around

    data = study.dataset("listings", "posts", "profiles")
    allowed = np.ones(len(data.accounts), bool)
    if options.topic:
        allowed &= data.listings.on_topic(options.topic).curator_counts > 0
    if options.near:
        _, latitude, longitude = find_place(options.near)
        allowed &= known_around(data, latitude, longitude, options.within)
    table = experts_about(data, about, allowed, options.k, encoder and bool(study.encoder()), study.progress)
    return marked(table, data.listings.stand_in)
