"""Handing results over: files, the report, pseudonyms, and erasing an account."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from knownfor.api.biaswatch import BiasWatch
from knownfor.api.data import Data
from knownfor.api.runs import Runs
from knownfor.errors import InputError, suggest
from knownfor.export.destination import EXPORT_ENDINGS, REPORT_ENDINGS, check_destination, write_file
from knownfor.stand_in import marked
from knownfor.workspace import privacy
from knownfor.workspace.runs import Run, find_run, list_runs

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.export.parcel import Parcel
    from knownfor.export.pseudonyms import Pseudonyms
    from knownfor.workspace.erasing import Erasure

EXPORTS = ("accounts", "stances", "experts", "cells", "list-network", "repost-network")
_NARROWED_BY = {
    "topic": ("experts", "cells", "list-network"),
    "grid": ("experts", "cells", "list-network"),
    "scores": ("list-network", "repost-network"),
}


class HandingOver(Data, BiasWatch, Runs):
    def export(
        self,
        what: "str | pd.DataFrame",
        path: str | os.PathLike[str] | None = None,
        *,
        table: str | None = None,
        topic: str | None = None,
        grid: float | None = None,
        scores: Sequence[str] | None = None,
        pseudonyms: bool | None = None,
    ) -> "pd.DataFrame":
        """Write `what` as .csv, .parquet, .xlsx, .geojson or .gexf, and give its table: for a network, the edges.

        `what` is any frame, a run's id (`table` picks another of its tables), or one of accounts, stances, experts,
        cells, list-network and repost-network. A network's nodes get scores from the runs in `scores`, by default the
        newest current biaswatch, known-for and recommend run. `pseudonyms` overrules the workspace's switch.
        """
        destination = None if path is None else Path(path).expanduser()
        if destination:
            check_destination(destination, EXPORT_ENDINGS)
        parcel = self.parcel(what, table=table, topic=topic, grid=grid, scores=scores, pseudonyms=pseudonyms)
        if destination:
            parcel.write(destination)
        return parcel.table

    def parcel(
        self,
        what: "str | pd.DataFrame",
        *,
        table: str | None = None,
        topic: str | None = None,
        grid: float | None = None,
        scores: Sequence[str] | None = None,
        pseudonyms: bool | None = None,
    ) -> "Parcel":
        """What `export` would write, to be had as bytes through `content(".csv")`."""
        from knownfor.export.parcel import Parcel

        if isinstance(what, str):
            given = {"topic": topic, "grid": grid, "scores": scores or None}
            for name in (name for name, value in given.items() if value is not None):
                if what not in _NARROWED_BY[name]:
                    raise InputError(f"{name} has no effect on {what}. It is for: {', '.join(_NARROWED_BY[name])}.")
            parcel = self._named_parcel(what, table, topic, 1.0 if grid is None else grid, scores)
        else:
            parcel = Parcel(what)
        disguise = self._disguise(pseudonyms)
        return parcel.under(disguise) if disguise else parcel

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        results: Sequence[str] | None = None,
        *,
        topic: str | None = None,
        grid: float = 1.0,
        title: str | None = None,
        pseudonyms: bool | None = None,
    ) -> str:
        """One offline HTML page of `results`, which are "atlas" and runs' ids; it is returned, and written to `path`.

        By default it holds the Atlas and the newest current run of each task. `topic` and `grid` are the Atlas's.
        """
        from knownfor.report.document import build

        destination = None if path is None else Path(path).expanduser()
        if destination:
            check_destination(destination, REPORT_ENDINGS)
        page = build(
            self, [results] if isinstance(results, str) else results, topic, grid, title, self._disguise(pseudonyms)
        )
        if destination:
            write_file(destination, page.encode())
        return page

    def pseudonyms(self, on: bool | None = None) -> bool:
        """Whether exports, downloads, commands' tables and reports use pseudonyms. True or False switches, for good.

        The frames that analyses return keep their ids: pass one through `export` before you share it.
        """
        if on is not None:
            privacy.switch_pseudonyms(self.folder, on)
        return privacy.uses_pseudonyms(self.folder)

    def identify(self, pseudonym: str) -> str:
        """The id of the account that has this pseudonym."""
        from knownfor.export.pseudonyms import Pseudonyms

        ids = self.dataset().accounts.ids.to_series()
        for account_id in ids[Pseudonyms(self.folder).of(ids) == pseudonym.strip().lower()]:
            return str(account_id)
        raise InputError(f"No account has the pseudonym {pseudonym}. Check that this workspace made it.")

    def erase(self, account: str, preview: bool = False) -> "Erasure":
        """Remove the account with this id or handle from the data and every saved run. It cannot be undone.

        With `preview`, nothing changes, and the result says what would go.
        """
        from knownfor.workspace.erasing import erase

        return erase(self.folder, str(account), preview, self.progress)

    def _disguise(self, wanted: bool | None) -> "Pseudonyms | None":
        from knownfor.export.pseudonyms import Pseudonyms

        return Pseudonyms(self.folder) if (self.pseudonyms() if wanted is None else wanted) else None

    def _named_parcel(
        self, what: str, table: str | None, topic: str | None, grid: float, scores: Sequence[str] | None
    ) -> "Parcel":
        from knownfor.export.networks import list_network, repost_network
        from knownfor.export.parcel import Parcel

        if what not in EXPORTS:
            if what not in (known := [run.id for run in list_runs(self.folder)]):
                remedy = suggest(what, [*EXPORTS, *known]) or f" Give a run's id, or one of: {', '.join(EXPORTS)}."
                raise InputError(f"There is no run {what}, and no export of that name.{remedy}")
            return Parcel(self.result(what, table))
        if table is not None:
            raise InputError(f"Only a run has tables to choose from, and {what} is not one. Leave the table out.")
        if what in ("accounts", "stances"):
            return Parcel(self.accounts() if what == "accounts" else self.stances())
        if what == "repost-network":
            nodes, edges = repost_network(self.dataset("posts"), self._scoring_runs(scores))
            return Parcel(edges, nodes)
        data = self.dataset("listings")
        if what == "list-network":
            nodes, edges = list_network(data, topic, grid, self._scoring_runs(scores))
            return Parcel(marked(edges, data.listings.stand_in), nodes)
        from knownfor.locality.atlas import Atlas

        if what == "cells":
            cells = Atlas(data, topic, grid).cells.drop(columns="cell")
            return Parcel(marked(cells, data.listings.stand_in), cell_degrees=grid)
        experts = Atlas(data, topic, grid, min_curators=1).experts.drop(columns=["label", "cell"])
        return Parcel(marked(experts, data.listings.stand_in))

    def _scoring_runs(self, chosen: Sequence[str] | None) -> list[Run]:
        from knownfor.export.networks import SCORING_TASKS

        if chosen:
            return [find_run(self.folder, run_id) for run_id in ([chosen] if isinstance(chosen, str) else chosen)]
        fingerprint, newest = self.fingerprint(), dict[str, Run]()
        for run in list_runs(self.folder):
            if run.record.fingerprint == fingerprint and not run.record.request.options.get("newcomer"):
                newest.setdefault(run.record.request.task, run)
        return [newest[task] for task in SCORING_TASKS if task in newest]
