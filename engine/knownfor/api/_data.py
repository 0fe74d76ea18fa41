"""Bringing data in, and asking what there is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from knownfor.core.errors import EmptyWorkspaceError, MissingDataError
from knownfor.ingest.questions import Answer, Answers
from knownfor.workspace import summary
from knownfor.workspace.storage import database

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.api.workspace import Workspace
    from knownfor.core.data_version import DataVersion
    from knownfor.core.settings import Part
    from knownfor.data.dataset import Dataset
    from knownfor.data.receipt import Receipt
    from knownfor.ingest.preview import Preview
    from knownfor.ingest.sources.walk import Source
    from knownfor.ingest.staging.times import DateOrder


def import_data(
    self: Workspace,
    *sources: Source,
    dates: DateOrder | None = None,
    encoding: str | None = None,
    answers: Mapping[str, Answer] | None = None,
    **answer: Unpack[Answer],
) -> Receipt:
    """Loads all of the sources or, on an error, none. Importing the same rows again changes nothing.

    Args:
        sources: Paths of files, folders or zips, or pandas frames.
        dates: "day-first" or "month-first", if a date such as 03/04/2020 could be either.
        encoding: Such as "cp1250", if the detected one is wrong.
        answers: What single files leave unsaid, by their names.
        answer: The same for all files, as keywords such as `members_of=` or `columns=`.

    Returns:
        The receipt. Its `rows()` count what was read, loaded and skipped, and its `remarks()` say why.

    Raises:
        UnansweredError: A file leaves something unsaid. The error's `questions` say what.
    """
    from knownfor.workspace.imports.importing import import_sources, reading_for

    reading = reading_for(self.folder, Answers(answer, answers or {}), encoding)
    return import_sources(self.folder, sources, reading, dates, self.progress)


def preview(
    self: Workspace,
    *sources: Source,
    most: int = 20,
    encoding: str | None = None,
    answers: Mapping[str, Answer] | None = None,
    **answer: Unpack[Answer],
) -> list[Preview]:
    """Shows how `import_data` would read the sources, and stores nothing. It takes the same arguments.

    Args:
        most: How many files to look at.

    Returns:
        For each file, its format, table and first rows, or the question that an import would ask about it.
    """
    from knownfor.ingest.preview import preview
    from knownfor.workspace.imports.importing import reading_for

    return preview(reading_for(self.folder, Answers(answer, answers or {}), encoding, first_only=True), sources, most)


def imports(self: Workspace) -> list[summary.PastImport]:
    """Gives the time and the receipt of each import that brought something, newest first."""
    with database.reading(self.folder) as db:
        return summary.past_imports(db)


def undo(self: Workspace, number: int | None = None) -> Receipt:
    """Takes one import away. The rows of other imports stay.

    Args:
        number: The number on its receipt. By default it is the latest import.

    Returns:
        The receipt of the import that was taken away.
    """
    from knownfor.workspace.imports.undo import undo
    from knownfor.workspace.loading import tidy_cache

    receipt = undo(self.folder, number)
    tidy_cache(self.folder)
    return receipt


def info(self: Workspace) -> dict[str, int]:
    """Counts the accounts, located_accounts, lists, listings, follows, posts, authors and reposts."""
    with database.reading(self.folder) as db:
        return summary.counts(db)


def accounts(self: Workspace) -> pd.DataFrame:
    """Gives every account with its profile. `latitude` and `longitude` are empty unless it is placed at a town."""
    from knownfor.workspace.loading import load_accounts

    table = load_accounts(self.folder)
    if table.empty:
        raise EmptyWorkspaceError(self.folder)
    return table


def posts(self: Workspace) -> pd.DataFrame:
    """Gives every post as the analyses see it, oldest first.

    A repost has its original's text, an edited post its last text, and a deleted post is left out. `created_at` is UTC.
    """
    from knownfor.workspace.loading import load_posts

    table = load_posts(self.folder)
    if table.empty:
        raise MissingDataError("This workspace has no posts. Import a file that has their authors and texts.")
    return table


def lists(self: Workspace) -> pd.DataFrame:
    """Gives every list, with how many members were `loaded` and how many its platform `declared`."""
    import pandas as pd
    import pyarrow as pa

    from knownfor.workspace.imports.lists import LISTS

    with database.reading(self.folder) as db:
        return db.sql(LISTS).to_arrow_table().to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)


def dataset(self: Workspace, *parts: Part) -> Dataset:
    """Loads the data as the arrays that models take.

    Args:
        parts: Any of "listings", "follows", "posts" and "profiles". The accounts are always loaded.
    """
    from knownfor.workspace.loading import load_dataset

    return load_dataset(self.folder, parts)


def fingerprint(self: Workspace) -> str:
    """Gives a short name for the state of all the data. Every import, correction and erasure changes it."""
    return self.data_version().fingerprint


def data_version(self: Workspace) -> DataVersion:
    """Gives the fingerprint with a name for the state of each table. `run.is_on(version)` says if a run is current."""
    return summary.read_version(self.folder)
