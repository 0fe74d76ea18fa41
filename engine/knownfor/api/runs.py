"""Saved runs: listing, reading, repeating and deleting them."""

from typing import TYPE_CHECKING

from knownfor import stand_in
from knownfor.api.base import Base
from knownfor.workspace import database
from knownfor.workspace.runs import delete_run, find_run, list_runs

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = [
    "run",
    "task",
    "model",
    "options",
    "seed",
    "seconds",
    "data",
    "created_at",
    "settings",
    "fingerprint",
    "versions",
]


class Runs(Base):
    def runs(self) -> "pd.DataFrame":
        """Every saved fit and comparison, newest first. `data` is "older" if the workspace has changed since."""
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
                run.record.created_at.replace(tzinfo=None, microsecond=0),
                run.record.request.describe_settings(),
                run.record.fingerprint,
                ", ".join(f"{name} {version}" for name, version in run.record.versions.items()),
            )
            for run in runs
        ]
        table = pd.DataFrame(rows, columns=_COLUMNS)
        sources = [stand_in.SOURCE if stand_in.NOTE in run.record.notes else None for run in runs]
        return table.assign(**{stand_in.COLUMN: sources}) if any(sources) else table

    def result(self, run_id: str, table: str | None = None) -> "pd.DataFrame":
        """A table of a saved run; by default its main one."""
        run = find_run(self.folder, run_id)
        frame = self._result(run, table)
        if run.record.fingerprint != self.fingerprint():
            frame.attrs["notes"].append("This run is out of date: the data has changed since it was fitted.")
        return frame

    def rerun(self, run_id: str) -> "pd.DataFrame":
        """Fit a saved run or comparison again, from nothing but the data and its request.

        The last note says whether the result is the same and, if not, what has changed.
        """
        earlier = find_run(self.folder, run_id)
        again = self.fit(earlier.record.request, afresh=True)
        result = self._result(again)
        result.attrs["notes"].append(again.compared_with(earlier))
        return result

    def delete_run(self, run_id: str) -> None:
        """Remove a saved run for good. The data is untouched."""
        database.check_version(self.folder)
        delete_run(find_run(self.folder, run_id))
