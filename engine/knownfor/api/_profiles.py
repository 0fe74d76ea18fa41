"""What accounts are known for, and where."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from knownfor.api._frames import account_id_of, frame_of, ranking_run
from knownfor.core.errors import MissingDataError

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.core.run import Run
    from knownfor.tasks.geo_topic.inspection import Inspection


def known_for(
    self: Workspace,
    k: int = 5,
    account: str | None = None,
    tag: str | None = None,
    unlisted: bool = False,
    model: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Predicts what each account is known for, also if nobody has listed it.

    Args:
        k: How many tags for each account.
        account: Only this account.
        tag: Only the accounts for which this tag is likely, likeliest first. It looks among each account's first ten
            tags, or `k` if that is more.
        unlisted: Only the accounts that are on no list.
        model: Which model to use. `knownfor models` lists them, and the default is the best one.
        seed: The same seed gives the same result.
        settings: The model's settings that are to be changed, such as `{"factors": 64}`.

    Returns:
        `account_id`, `rank`, `tag` and `probability` for every account with any evidence. `likely` marks the tags that
        the evidence supports, and `given` those that curators have given already. `score` is on the model's own scale.
    """
    run = ranking_run(self, "known-for", k, model, settings, seed, partial(account_id_of, self, account))
    if tag is None:
        table = _ranked(self, run, account, k)
    else:
        from knownfor.tasks.known_for.search import holders

        table = holders(_ranked(self, run, account, run.request.options["k"]), tag)
    if unlisted:
        table = table[table.curators == 0].reset_index(drop=True)
    if tag is not None and table.empty:
        table.attrs["notes"].append("The tag is not likely for any of these accounts.")
    return table


def geo_topic(
    self: Workspace,
    k: int = 10,
    account: str | None = None,
    model: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Predicts where each member is known for what, beyond what the listings show.

    Args:
        k: How many pairs of a tag and a place for each member.
        account: Only this member.
        model: Which model to use. `knownfor models` lists them, and the default is the best one.
        seed: The same seed gives the same result.
        settings: The model's settings that are to be changed, such as `{"factors": 64}`.

    Returns:
        `account_id`, `rank`, `tag`, `latitude`, `longitude` and `score`. The point is the centre of a map cell from
        which no curator has given the member that tag yet.
    """
    run = ranking_run(self, "geo-topic", k, model, settings, seed, partial(account_id_of, self, account))
    return _ranked(self, run, account, k)


def inspect_geo_topic(
    self: Workspace, model: str | None = None, seed: int = 0, settings: Mapping[str, Any] | None = None
) -> Inspection:
    """Opens a geo-topic model, to ask it about any account, tag or place.

    Args:
        model: Which model to use. `knownfor models` lists them, and the default is the best one.
        seed: The same seed gives the same result.
        settings: The model's settings that are to be changed, such as `{"factors": 64}`.

    Returns:
        An object with `tags(account)`, `map(account, tag)` and `known_in(cell)`, which each give a frame of what was
        `observed` beside what is `predicted`.
    """
    from knownfor.tasks.geo_topic.inspection import Inspection
    from knownfor.tasks.geo_topic.task import TASK

    chosen = TASK.model_of(TASK.request(model, settings, seed))
    return Inspection.of(self.dataset(*TASK.parts), chosen, seed, self.progress)


def _ranked(study: Workspace, run: Run, account: str | None, depth: int) -> pd.DataFrame:
    table = frame_of(run, account_id=account_id_of(study, account), depth=depth)
    if account is not None and table.empty:
        raise MissingDataError(f"The model {run.request.model} has no evidence on {account}. Import more about it.")
    return table
