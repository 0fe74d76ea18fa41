"""What every part of the API stands on: the folder, its data as arrays, and its runs."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from knownfor import stand_in
from knownfor.errors import WorkspaceError
from knownfor.progress import Progress, silent
from knownfor.workspace import database, summary
from knownfor.workspace.runs import COMPARE, Request, Run, answering, list_runs
from knownfor.workspace.shelf import data_folder

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.dataset import Dataset, Part


class Base:
    def __init__(self, folder: str | os.PathLike[str] | None = None, progress: Progress = silent) -> None:
        self.folder = Path(folder).expanduser().absolute() if folder else data_folder() / "workspace"
        self.progress = progress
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

    def fit(self, request: Request) -> Run:
        """The saved run that answers `request` on the present data, fitted now if there is none."""
        from knownfor.comparing import compare
        from knownfor.fitting import execute

        if request.task == COMPARE:
            return compare(self.folder, request, self.fit)
        saved = answering(list_runs(self.folder), request, self.fingerprint())
        return saved or execute(self.folder, request, self.progress)

    @staticmethod
    def _result(run: Run, table: str | None = None) -> "pd.DataFrame":
        from knownfor.registry import main_table

        frame = run.table(table or main_table(run))
        frame.attrs = {"run": run.id, "notes": list(run.record.notes)}
        return stand_in.marked(frame, stand_in.NOTE in run.record.notes)
