"""What every part of the API stands on: the folder, its data as arrays, and its runs."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from knownfor import stand_in
from knownfor.errors import WorkspaceError
from knownfor.progress import Progress, silent
from knownfor.workspace import database, summary
from knownfor.workspace.runs import Request, Run, answering, find_run, list_runs

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.dataset import Dataset, Part


def data_folder() -> Path:
    """Where the default workspace and the sample's live."""
    return Path(os.environ.get("KNOWNFOR_HOME") or user_data_path("knownfor", appauthor=False)).absolute()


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
        with database.reading(self.folder) as db:
            return summary.fingerprint(db)

    def dataset(self, *parts: "Part") -> "Dataset":
        """The accounts and the named parts, as the arrays that models take."""
        from knownfor.workspace.loading import load_dataset

        return load_dataset(self.folder, parts)

    def fit(self, request: Request) -> Run:
        """The saved run that answers `request` on the present data, fitted now if there is none."""
        from knownfor.fitting import execute

        saved = answering(list_runs(self.folder), request, self.fingerprint())
        return saved or execute(self.folder, request, self.progress)

    def result(self, run_id: str, table: str | None = None) -> "pd.DataFrame":
        """A table of a saved run; by default its main one."""
        return self._result(find_run(self.folder, run_id), table)

    def runs(self) -> "pd.DataFrame":
        """The saved runs, newest first. `data` says whether the workspace has changed since."""
        import pandas as pd

        fingerprint, runs = self.fingerprint(), list_runs(self.folder)
        rows = [
            (
                run.id,
                run.record.request.task,
                run.record.request.model,
                run.record.request.describe_options(),
                run.record.request.seed,
                round(run.record.seconds, 1),
                "current" if run.record.fingerprint == fingerprint else "older",
            )
            for run in runs
        ]
        table = pd.DataFrame(rows, columns=["run", "task", "model", "options", "seed", "seconds", "data"])
        sources = [stand_in.SOURCE if stand_in.NOTE in run.record.notes else None for run in runs]
        return table.assign(**{stand_in.COLUMN: sources}) if any(sources) else table

    def rerun(self, run_id: str) -> "pd.DataFrame":
        """Fit a saved run's request again. The notes say whether the result is the same, and what has changed."""
        from knownfor.fitting import execute

        earlier = find_run(self.folder, run_id)
        again = execute(self.folder, earlier.record.request, self.progress)
        result = self._result(again)
        result.attrs["notes"].append(again.compared_with(earlier))
        return result

    @staticmethod
    def _result(run: Run, table: str | None = None) -> "pd.DataFrame":
        from knownfor.registry import TASKS

        frame = run.table(table or TASKS[run.record.request.task].main_table)
        frame.attrs = {"run": run.id, "notes": list(run.record.notes)}
        return stand_in.marked(frame, stand_in.NOTE in run.record.notes)
