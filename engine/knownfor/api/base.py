"""What every part of the API stands on: the folder, its data as arrays, and its runs."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from knownfor import stand_in
from knownfor.errors import WorkspaceError
from knownfor.progress import Progress, portion, silent
from knownfor.workspace import database, summary
from knownfor.workspace.runs import COMPARE, Request, Run, answering, list_runs
from knownfor.workspace.shelf import data_folder

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.dataset import Dataset, Part
    from knownfor.execution.agenda import Executor
    from knownfor.fitting import Outcome


class Base:
    def __init__(
        self, folder: str | os.PathLike[str] | None = None, progress: Progress = silent, cluster: str | None = None
    ) -> None:
        """With `cluster`, the address of a Dask scheduler, independent fits and their data are sent there."""
        self.folder = Path(folder).expanduser().absolute() if folder else data_folder() / "workspace"
        self.progress, self.cluster = progress, cluster
        if "?" in str(self.folder):  # DuckDB would take the rest for a URL's query, and misplace its log.
            raise WorkspaceError(f"A workspace's path cannot hold a question mark, as {self.folder} does. Rename it.")
        if self.folder.is_file():
            raise WorkspaceError(f"{self.folder} is a file, and a workspace is a folder. Give a folder's path.")

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    def fingerprint(self) -> str:
        """Names the state of the data. A run that records another one is out of date."""
        with database.reading(self.folder) as db:
            return summary.fingerprint(db)

    def dataset(self, *parts: "Part") -> "Dataset":
        """The accounts and the named parts, as the arrays that models take."""
        from knownfor.workspace.loading import load_dataset

        return load_dataset(self.folder, parts)

    def fit(self, request: Request, afresh: bool = False) -> Run:
        """The saved run that answers `request` on the present data, fitted now if there is none or `afresh`."""
        from knownfor.comparing import compare

        if request.task == COMPARE:
            return compare(self.folder, request, partial(self.fit_all, afresh=afresh), afresh)
        return self._runs([request], afresh)[0]

    def fit_all(self, requests: Sequence[Request], afresh: bool = False) -> "list[Outcome]":
        """For each request its run, or the error that says why the data cannot answer it."""
        from knownfor.fitting import execute

        saved, fingerprint = [] if afresh else list_runs(self.folder), self.fingerprint()
        outcomes, missing = dict[int, "Outcome"](), dict[str, list[int]]()
        for at, request in enumerate(requests):
            if run := answering(saved, request, fingerprint):
                outcomes[at] = run
            else:
                missing.setdefault(request.task, []).append(at)
        for number, places in enumerate(missing.values()):
            progress = portion(self.progress, number / len(missing), (number + 1) / len(missing))
            fitted = execute(self.folder, [requests[at] for at in places], progress, self._executor(), afresh)
            outcomes.update(zip(places, fitted, strict=True))
        return [outcomes[at] for at in range(len(requests))]

    def _runs(self, requests: Sequence[Request], afresh: bool = False) -> list[Run]:
        runs = []
        for outcome in self.fit_all(requests, afresh):
            if not isinstance(outcome, Run):
                raise outcome
            runs.append(outcome)
        return runs

    def _executor(self) -> "Executor":
        from knownfor.execution.cluster import Cluster
        from knownfor.execution.local import Local

        return Cluster(address) if (address := (self.cluster or "").strip()) else Local()

    @staticmethod
    def _result(
        run: Run, table: str | None = None, account_id: str | None = None, depth: int | None = None
    ) -> "pd.DataFrame":
        from knownfor.registry import main_table

        frame = run.table(table or main_table(run), account_id, depth)
        frame.attrs = {"run": run.id, "notes": list(run.record.notes)}
        return stand_in.marked(frame, stand_in.NOTE in run.record.notes)
