"""Bringing data in, and asking what there is."""

from typing import TYPE_CHECKING

from knownfor.api.base import Base
from knownfor.errors import MissingDataError
from knownfor.workspace import database, summary

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.ingest.receipt import Receipt
    from knownfor.ingest.sources import Source
    from knownfor.ingest.times import DateOrder


class Data(Base):
    def import_data(
        self, *sources: "Source", dates: "DateOrder | None" = None, encoding: str | None = None
    ) -> "Receipt":
        """Load files, folders, zips or frames: all of them or, on an error, none."""
        from knownfor.ingest.staging import stage
        from knownfor.workspace.store import store

        with database.scratch() as db:
            staged = stage(db, sources, dates, encoding, self.progress)
            self.progress(0.8, "Storing the rows")
            return store(db, self.folder, staged)

    def info(self) -> dict[str, int]:
        """How many accounts, lists, listings, follows and posts there are."""
        with database.reading(self.folder) as db:
            return summary.counts(db)

    def imports(self) -> list[summary.PastImport]:
        """The receipt of each import that brought something, newest first."""
        with database.reading(self.folder) as db:
            return summary.past_imports(db)

    def accounts(self) -> "pd.DataFrame":
        """Every account, with its coordinates where they are known."""
        from knownfor.workspace.loading import load_accounts

        accounts = load_accounts(self.folder)
        if accounts.empty:
            raise MissingDataError(f"The workspace at {self.folder} is empty. Import some files first.")
        return accounts
