"""Tracing a dispute."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api._frames import frame_of
from knownfor.core.errors import InputError
from knownfor.core.request import Entry, Request

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.core.run import Run
    from knownfor.tasks.biaswatch.dispute import Dispute


def hashtags(self: Workspace, pairs: bool = False, **post_filter: Any) -> pd.DataFrame:
    """Lists the hashtags by their number of authors, to choose seeds from.

    Args:
        pairs: Give pairs of hashtags that may stand for opposing sides instead.
        post_filter: `keywords`, `since` and `until`, as `biaswatch` takes them.
    """
    from knownfor.features.corpus import PostFilter
    from knownfor.tasks.biaswatch.seeds import hashtag_table, opposing_pairs

    corpus = PostFilter.checked(post_filter).corpus(self.dataset("posts"))
    table = opposing_pairs(corpus) if pairs else hashtag_table(corpus)
    return table.reset_index(drop=True)


def biaswatch(
    self: Workspace,
    pro: str | Sequence[str],
    anti: str | Sequence[str],
    model: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Scores every author's side in a dispute.

    Args:
        pro: One hashtag, or several, of the side that scores 1.
        anti: The same for the side that scores -1.
        model: Which model to use. `knownfor models` lists them, and the default is the best one.
        seed: The same seed gives the same result.
        settings: The model's settings that are to be changed, such as `{"factors": 64}`.
        options: `keywords` keeps the posts that hold one of these texts, and `since` and `until` those between two
            days. `drop` names hashtags that must not count for either side.

    Returns:
        `account_id`, `score` and `side` for every author, with the evidence. The score is empty if there is none.
    """
    return frame_of(self.fit(self.request("biaswatch", model, settings, seed, pro=pro, anti=anti, **options)))


def dispute(self: Workspace, *arguments: Any, **options: Any) -> Dispute:
    """Takes what `biaswatch` takes, and gives the whole result.

    Returns:
        An object with the `scores`, each side's `themes`, their `timeline()`, the `posts()` behind them, and the
        evidence about each author.
    """
    while True:
        run = self.run(self.biaswatch(*arguments, **options).attrs["run"])
        if run.record.fingerprint == self.fingerprint():  # Otherwise an import has just come.
            return self.dispute_of(run)


def dispute_of(self: Workspace, run: Run) -> Dispute:
    """Opens a saved BiasWatch run as `dispute` does. It must have been fitted on the present data."""
    from knownfor.tasks.biaswatch.dispute import Dispute

    data = self.dataset(*Dispute.PARTS)
    if data.fingerprint != run.record.fingerprint:
        raise InputError(f"The data has changed since run {run.id} was fitted. Run it again.")
    return Dispute.of(data, run)


def stances(self: Workspace) -> pd.DataFrame:
    """Gives the imported stances, and the labels that `label` or the dashboard saved."""
    from knownfor.workspace.stances import load_stances

    return load_stances(self.folder)


def label(self: Workspace, account_id: str, stance: int | None, topic: str = "") -> None:
    """Records an account's side, for checking the models against.

    Args:
        account_id: The account's id.
        stance: 1 for pro, -1 for anti, 0 for neither, or None if you cannot tell.
        topic: The name of the set of labels.
    """
    from knownfor.workspace.stances import save_label

    save_label(self.folder, account_id, topic, stance)


def compare_stance(
    self: Workspace, dispute: Dispute, models: Sequence[str] | None = None, stances: str | None = None
) -> pd.DataFrame:
    """Measures the stance estimators against known stances.

    Args:
        dispute: What `dispute` gave. Every estimator gets its posts and seeds.
        models: The estimators' names. By default it is all of them.
        stances: The topic of the known stances, if there are several.

    Returns:
        A row for each estimator and group of `authors`, with its accuracy, the interval of that, and a verdict.
    """
    from knownfor.tasks.biaswatch.known_stances import compare_models
    from knownfor.tasks.biaswatch.trials import model_requests
    from knownfor.workspace.stances import stances_on

    known = stances_on(self.stances(), stances)
    compare_models(dispute, {"": dispute.run}, known)  # Refuses before the fits if no stance is known.
    fits = {Entry(name): request for name, request in model_requests(dispute, models).items()}
    return frame_of(self.fit(Request.comparing("biaswatch", fits, stances=known.name)))


def stability(self: Workspace, dispute: Dispute, stances: str | None = None) -> pd.DataFrame:
    """Measures how much the sides change when other leading hashtags are taken as the seeds.

    Args:
        dispute: What `dispute` gave.
        stances: The topic of the known stances, if there are several.

    Returns:
        For each pair of seeds, the `agreement` with the dispute's sides, and the `accuracy` if stances are known.
    """
    from knownfor.api._runs import runner_of
    from knownfor.tasks.biaswatch.known_stances import compare_seeds
    from knownfor.tasks.biaswatch.trials import seed_requests
    from knownfor.workspace.stances import stances_on

    known = stances_on(self.stances(), stances)
    requests = seed_requests(dispute)
    runs = runner_of(self).fit_or_raise(list(requests.values()))
    return compare_seeds(dispute, dict(zip(requests, runs, strict=True)), known)
