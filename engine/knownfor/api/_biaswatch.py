"""Tracing a dispute, and checking the result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from knownfor.api._frames import frame_of
from knownfor.api._runs import runner_of
from knownfor.core.errors import InputError, MissingDataError
from knownfor.core.request import Entry, Request
from knownfor.core.run import COMPARISON_TABLE

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.core.run import Run
    from knownfor.tasks.biaswatch.dispute import Dispute
    from knownfor.workspace.stances import KnownStances

_TASK = "biaswatch"
_OTHER_EXPANSIONS = ("uop+cooccurrence", "uop+none")


def hashtags(self: Workspace, pairs: bool = False, **post_filter: Any) -> pd.DataFrame:
    """Lists the hashtags by their number of authors, to choose seeds from.

    Args:
        pairs: Give the pairs of hashtags that the posts show to be opposed instead. There may be none.
        post_filter: The options by which `biaswatch` chooses posts.
    """
    from knownfor.features.post_filter import PostFilter
    from knownfor.tasks.biaswatch.seeds.hashtags import hashtag_table
    from knownfor.tasks.biaswatch.seeds.pairs import opposing_pairs

    corpus = PostFilter.checked(post_filter).corpus(self.dataset(*PostFilter.PARTS))
    if not pairs:
        return hashtag_table(corpus).reset_index(drop=True)
    table = opposing_pairs(corpus)
    table.attrs["notes"] = [
        "Their names say yes and no, or their users write about the same things and repost different accounts."
        if len(table)
        else "These posts do not show which hashtags are opposed. Choose seeds by what they mean: hashtags, @accounts, "
        '"phrases" or the domains of links.'
    ]
    return table


def biaswatch(
    self: Workspace,
    pro: str | Sequence[str],
    anti: str | Sequence[str],
    model: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Tells each author's side in a dispute, from a seed for each side and any labels that you have given.

    Args:
        pro: One seed, or several, of the side that scores 1: a hashtag, an @account, a "phrase" or a link's domain.
        anti: The same for the side that scores -1.
        model: Which model to use. `knownfor models` lists them, and the default is the best one.
        seed: The same seed gives the same result.
        settings: The model's settings that are to be changed.
        options: `keywords`, `since`, `until`, `languages` and `communities` say which posts to use, and
            `exclude_words`, `exclude_accounts` and `without_copies` which to leave out. `drop` names hashtags that
            must not count for either side. `labels_until=0` does without your labels, and `encoder=""` without the
            text encoder.

    Returns:
        A row for every author. `side` is pro, anti, neither or undetermined. `score` is from -1 to 1, and is empty
        unless the side is pro or anti. `lean` orders everyone about whom there is any evidence. Do not count these
        rows for a share: `dispute(...).shares` has the estimate.
    """
    return frame_of(self.fit(self.request(_TASK, model, settings, seed, pro=pro, anti=anti, **options)))


def dispute(self: Workspace, *arguments: Any, **options: Any) -> Dispute:
    """Takes what `biaswatch` takes, and gives the whole result.

    Returns:
        An object with the `scores`, the sides' `shares`, their `themes`, `words()` and `timeline()`, the `posts()`
        behind them, and the evidence about each author.
    """
    while True:
        run = self.run(self.biaswatch(*arguments, **options).attrs["run"])
        if run.is_on(self.data_version()):  # Otherwise an import has just come.
            return self.dispute_of(run)


def dispute_of(self: Workspace, run: Run) -> Dispute:
    """Opens a saved BiasWatch run as `dispute` does. It must have been fitted on the present data."""
    from knownfor.tasks.biaswatch.dispute import Dispute

    data = self.dataset(*Dispute.PARTS)
    if not run.is_on(data.version):
        raise InputError(f"The data has changed since run {run.id} was fitted. Run it again.")
    return Dispute.of(data, run)


def stances(self: Workspace) -> pd.DataFrame:
    """Gives the imported stances, and your labels with the seeds of their dispute as their `topic`."""
    from knownfor.workspace.stances import stance_table

    return stance_table(self.known_stances())


def known_stances(self: Workspace) -> list[KnownStances]:
    """Gives each set of stances that a result can be checked against, with its `name` and its `table`."""
    from knownfor.workspace.stances import load_known_stances

    return load_known_stances(self.folder)


def check_stance(self: Workspace, dispute: Dispute, stances: str | None = None) -> pd.DataFrame:
    """Measures a dispute's own run against known stances. Authors whose label it has learnt from do not count.

    Args:
        dispute: What `dispute` gave.
        stances: The name of the known stances, if there are several sets.

    Returns:
        The columns of `compare_stance`, for the one model.
    """
    from knownfor.tasks.biaswatch.checks.accuracy import compare_models

    result = compare_models(dispute, {dispute.run.request.model: dispute.run}, _chosen(self, dispute, stances))
    table = result.frame(COMPARISON_TABLE)
    table.attrs["notes"] = result.notes
    return table


def compare_stance(
    self: Workspace, dispute: Dispute, models: Sequence[str] | None = None, stances: str | None = None
) -> pd.DataFrame:
    """Fits the stance models from the seeds alone, and measures each against known stances.

    Args:
        dispute: What `dispute` gave. Every model gets its posts and seeds.
        models: The models' names. By default it is all of them. "uop+none" is `uop` with no expansion of the seeds.
        stances: The name of the known stances, if there are several sets. Without imported ones, your labels serve.

    Returns:
        A row for each model and group of `authors`. `right` is the share of those given a side who are on it, and
        `found` the share of those on a side who were given it. `accuracy` and the verdict judge only the direction of
        the lean, for those who are truly on a side.
    """
    return frame_of(self.fit(self.stance_comparison(dispute, models, stances)))


def stance_comparison(
    self: Workspace, dispute: Dispute, models: Sequence[str] | None = None, stances: str | None = None
) -> Request:
    """Takes what `compare_stance` takes, and gives its request without fitting anything."""
    from knownfor.tasks.biaswatch.checks.accuracy import need_sided

    known = _chosen(self, dispute, stances)
    need_sided(known.facing(dispute.options.seed_names).reindex(dispute.scores.account_id).to_numpy())
    own = dispute.run.request
    fits = {}
    for name in models or [*self.tasks()[_TASK].models, *_OTHER_EXPANSIONS]:
        model, _, expansion = name.strip().lower().partition("+")
        settings = dict(own.settings) if model == own.model else {}
        if expansion:
            settings["expansion"] = expansion
        options = own.options | {"labels_until": 0}
        if model != own.model:
            options.pop("encoder", None)
        fits[Entry(name)] = self.request(_TASK, model, settings, own.seed, **options)
    return Request.comparing(_TASK, fits, stances=known.name)


def stability(self: Workspace, dispute: Dispute, stances: str | None = None) -> pd.DataFrame:
    """Measures whether the sides stay the same when other leading hashtags are taken as the seeds.

    Args:
        dispute: What `dispute` gave.
        stances: The name of the known stances, if there are several sets.

    Returns:
        For each pair of seeds, the `agreement` with the dispute's sides, and the `accuracy` if stances are known.
        Low agreement is a warning. High agreement does not show that the sides are right.
    """
    from knownfor.tasks.biaswatch.checks.accuracy import truth_for
    from knownfor.tasks.biaswatch.checks.stability import stability_table

    truth = truth_for(dispute, _chosen(self, dispute, stances))
    requests = self.stability_requests(dispute)
    runs = runner_of(self).fit_or_raise(list(requests.values()))
    return stability_table(dispute, dict(zip(requests, runs, strict=True)), truth)


def stability_requests(self: Workspace, dispute: Dispute) -> dict[tuple[str, str], Request]:
    """Gives the fits that `stability` needs, by their pair of seeds, without fitting anything."""
    from knownfor.tasks.biaswatch.checks.stability import other_seeds

    pairs = other_seeds(dispute)
    if not pairs:
        raise MissingDataError(
            "There are no other seeds to try: each side needs a hashtag of its own beside its seeds."
        )
    own = dispute.run.request
    options = own.options | {"labels_until": 0}
    return {
        (pro, anti): self.request(_TASK, own.model, own.settings, own.seed, **options | {"pro": pro, "anti": anti})
        for pro, anti in pairs
    }


def _chosen(study: Workspace, dispute: Dispute, name: str | None) -> KnownStances:
    from knownfor.workspace.stances import choose_stances

    return choose_stances(study.known_stances(), name, dispute.options.seed_names)
