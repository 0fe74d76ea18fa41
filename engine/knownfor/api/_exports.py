"""Sharing results, and protecting the people in them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from knownfor.core.errors import InputError
from knownfor.output.export.destination import EXPORT_ENDINGS, REPORT_ENDINGS, checked_destination, write_file
from knownfor.running.jobs import cancel_jobs
from knownfor.workspace import privacy
from knownfor.workspace.named_workspaces import delete_workspace

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.output.export.content import Export
    from knownfor.output.export.pseudonyms import Pseudonyms
    from knownfor.workspace.erasing import Erasure


def export(
    self: Workspace,
    what: str | pd.DataFrame,
    path: str | os.PathLike[str] | None = None,
    *,
    table: str | None = None,
    topic: str | None = None,
    grid: float | None = None,
    scores: Sequence[str] | None = None,
    pseudonyms: bool | None = None,
) -> pd.DataFrame:
    """Writes a table, a map or a network as a file for other programs.

    Args:
        what: Any frame, a run's id, or one of "accounts", "posts", "stances", "experts", "cells", "list-network"
            and "repost-network".
        path: A file that ends in .csv, .parquet, .xlsx, .geojson or .gexf. Without one, nothing is written.
        table: Which of a run's tables. By default it is the main one.
        topic: For experts, cells and the list network: use only the listings on this topic.
        grid: For the same three: the side of a map cell, in degrees.
        scores: The ids of the runs that give a network's nodes their scores. By default they are the current runs.
        pseudonyms: Whether to use pseudonyms this once, whatever the workspace's switch says.

    Returns:
        The table as it is written. For a network, that is its edges.
    """
    destination = None if path is None else checked_destination(path, EXPORT_ENDINGS)
    prepared = self.prepare_export(what, table=table, topic=topic, grid=grid, scores=scores, pseudonyms=pseudonyms)
    if destination:
        prepared.write(destination)
    return prepared.table


def prepare_export(
    self: Workspace,
    what: str | pd.DataFrame,
    *,
    table: str | None = None,
    topic: str | None = None,
    grid: float | None = None,
    scores: Sequence[str] | None = None,
    pseudonyms: bool | None = None,
) -> Export:
    """Prepares an export without writing it. The arguments are those of `export`.

    Returns:
        An object with the `table`, whose `content(".csv")` gives the bytes of a file with that ending.
    """
    from knownfor.output.export.content import Export
    from knownfor.output.export.named import named_export

    prepared = named_export(self, what, table, topic, grid, scores) if isinstance(what, str) else Export(what)
    in_use = _pseudonyms_if(self, pseudonyms)
    return prepared.under(in_use) if in_use else prepared


def report(
    self: Workspace,
    path: str | os.PathLike[str] | None = None,
    results: Sequence[str] | None = None,
    *,
    topic: str | None = None,
    grid: float | None = None,
    title: str | None = None,
    pseudonyms: bool | None = None,
    names: bool = False,
) -> str:
    """Makes one HTML page of figures, maps, tables and methods, which opens offline.

    Args:
        path: The file to write. Without one, nothing is written.
        results: "atlas" and the ids of runs. By default they are the Atlas and the `current_runs`.
        topic: The Atlas's topic.
        grid: The side of the Atlas's cells, in degrees. By default it is chosen from the data.
        title: The page's title.
        pseudonyms: Whether to use pseudonyms this once, whatever the workspace's switch says.
        names: Whether to name each side's leading authors in a dispute. A side is an inference, and may be wrong.

    Returns:
        The page.
    """
    from knownfor.output.report.document import build

    destination = None if path is None else checked_destination(path, REPORT_ENDINGS)
    chosen = [results] if isinstance(results, str) else results
    page = build(self, chosen, topic, grid, title, _pseudonyms_if(self, pseudonyms), names)
    if destination:
        write_file(destination, page.encode())
    return page


def pseudonyms(self: Workspace, on: bool | None = None) -> bool:
    """Says whether exports, downloads, commands' tables and reports use pseudonyms.

    The frames that analyses return keep their ids: pass one through `export` before you share it.

    Args:
        on: True or False switches it, until it is switched again.
    """
    if on is not None:
        privacy.switch_pseudonyms(self.folder, on)
    return privacy.uses_pseudonyms(self.folder)


def identify(self: Workspace, pseudonym: str) -> str:
    """Gives the id of the account that has this pseudonym in this workspace."""
    from knownfor.output.export.pseudonyms import Pseudonyms

    ids = self.dataset().accounts.ids.to_series()
    found = ids[Pseudonyms(self.folder).of(ids) == pseudonym.strip().lower()]
    if found.empty:
        raise InputError(f"No account has the pseudonym {pseudonym}. Check that this workspace made it.")
    return str(found.iloc[0])


def erase(self: Workspace, account: str, preview: bool = False) -> Erasure:
    """Removes one account from the data and from every saved run. It cannot be undone.

    Args:
        account: Its id or handle.
        preview: Change nothing, and only say what would go.

    Returns:
        Who was erased, with the `counts` of what went with them. `str` gives that as a phrase.
    """
    from knownfor.output.columns import all_columns
    from knownfor.workspace import erasing

    columns = all_columns()
    erasure = erasing.plan_erasure(self.folder, str(account), columns, self.progress)
    if not preview:
        erasing.erase(self.folder, erasure.account_id, columns, self.progress, lambda: cancel_jobs(self.folder))
    return erasure


def delete(self: Workspace) -> None:
    """Removes the workspace's data, corrections and runs for good. Other files in its folder stay."""
    cancel_jobs(self.folder)
    delete_workspace(self.folder)


def _pseudonyms_if(study: Workspace, wanted: bool | None) -> Pseudonyms | None:
    """`wanted` overrules the workspace's switch, unless it is None."""
    if not (study.pseudonyms() if wanted is None else wanted):
        return None
    from knownfor.output.export.pseudonyms import Pseudonyms

    return Pseudonyms(study.folder)
