"""Bringing data in, and asking what there is."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from knownfor.api.base import Base
from knownfor.errors import EmptyWorkspaceError
from knownfor.ingest.questions import Answer, Answers
from knownfor.workspace import database, summary

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.ingest.preview import Preview
    from knownfor.ingest.reading import Reading
    from knownfor.ingest.receipt import Receipt
    from knownfor.ingest.sources import Source
    from knownfor.ingest.times import DateOrder


class Data(Base):
    def import_data(
        self,
        *sources: "Source",
        dates: "DateOrder | None" = None,
        encoding: str | None = None,
        answers: Mapping[str, Answer] | None = None,
        **answer: Unpack[Answer],
    ) -> "Receipt":
        """Load files, folders, zips or frames: all of them or, on an error, none.

        A file that leaves something unsaid raises `UnansweredError`, whose `questions` say what. Answer for all files
        with keywords such as `members_of=` or `columns=`, or for single files by their names in `answers`.
        """
        from knownfor.ingest.staging import stage
        from knownfor.workspace.store import store

        reading = self._reading(Answers(answer, answers or {}), encoding)
        with database.scratch(bounded=True) as db:
            staged = stage(db, reading, sources, dates, self.progress)
            self.progress(0.75, "Storing the rows")
            return store(db, self.folder, staged)

    def preview(
        self,
        *sources: "Source",
        most: int = 20,
        encoding: str | None = None,
        answers: Mapping[str, Answer] | None = None,
        **answer: Unpack[Answer],
    ) -> list["Preview"]:
        """How `import_data` would read the first `most` files, or what it would ask about them."""
        from knownfor.ingest.preview import preview

        return preview(self._reading(Answers(answer, answers or {}), encoding, first_only=True), sources, most)

    def _reading(self, answers: Answers, encoding: str | None, first_only: bool = False) -> "Reading":
        from knownfor.ingest.reading import Reading
        from knownfor.ingest.spreadsheets import Mappings
        from knownfor.workspace.mappings import remembered

        return Reading(answers, encoding, Mappings(remembered(self.folder)), first_only)

    def undo(self, number: int | None = None) -> "Receipt":
        """Take away the import whose receipt has this number, by default the latest. Other imports' rows stay."""
        from knownfor.workspace.undo import undo

        return undo(self.folder, number)

    def lists(self) -> "pd.DataFrame":
        """Every list, with how many members were loaded and how many its platform declared."""
        import pandas as pd
        import pyarrow as pa

        from knownfor.workspace.lists import LISTS

        with database.reading(self.folder) as db:
            return db.sql(LISTS).to_arrow_table().to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)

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
            raise EmptyWorkspaceError(self.folder)
        return accounts
