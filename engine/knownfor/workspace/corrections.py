"""What the analyst has decided about places and topics. No import touches it, and each step can be undone."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from knownfor.core.errors import InputError, MissingDataError, suggest, with_command
from knownfor.workspace.imports import aliases
from knownfor.workspace.storage import database

if TYPE_CHECKING:
    import pandas as pd

    from knownfor.geo.geocoder import Place

_STAND_IN = "listings_from_posts"
PLACE_CORRECTIONS = f"""(SELECT DISTINCT ON (account, location) * FROM {aliases.resolved("place_corrections")}
                         ORDER BY corrected_at DESC)"""
"""Those in force: of accounts that have been joined, the latest."""
_SUBJECT = {"account": aliases.ANY_OF_ITS_NAMES, "location": "location = $1"}
_PLACES = f"""
    SELECT CASE WHEN location IS NULL THEN 'account' ELSE 'location' END AS kind,
           coalesce(location, account_id) AS subject, name AS becomes, latitude, longitude, corrected_at
    FROM {PLACE_CORRECTIONS} LEFT JOIN account_ids USING (account) WHERE subject IS NOT NULL"""


def place_changes(db: DuckDBPyConnection) -> list[tuple[object, ...]]:
    """Without their times, so that undoing a step gives the earlier list back."""
    return db.execute(f"SELECT * EXCLUDE (corrected_at) FROM ({_PLACES}) ORDER BY ALL").fetchall()


def topic_changes(db: DuckDBPyConnection) -> list[tuple[str, str | None]]:
    """Each topic and its new name, or None if it is hidden, in the order in which they apply."""
    return db.execute("SELECT topic, replacement FROM topic_corrections ORDER BY corrected_at, topic").fetchall()


def stands_in(db: DuckDBPyConnection) -> bool:
    """Whether reposts and mentions stand in for listings."""
    return bool(db.execute(f"FROM preferences WHERE name = '{_STAND_IN}' AND value = 'on'").fetchall())


def load_corrections(folder: Path) -> "pd.DataFrame":
    """Newest first. `becomes` is missing for a hidden topic, and for a text or an account that is nowhere."""
    topics = "SELECT 'topic', topic, replacement, NULL, NULL, corrected_at FROM topic_corrections"
    with database.reading(folder) as db:
        return db.sql(f"{_PLACES} UNION ALL {topics} ORDER BY corrected_at DESC, subject").to_arrow_table().to_pandas()


def save_stand_in(folder: Path, on: bool) -> None:
    with database.changing(folder) as db:
        if on and not db.execute("FROM posts LIMIT 1").fetchall():
            raise MissingDataError("Only posts can stand in for listings, and the workspace has none. Import some.")
        db.execute(f"DELETE FROM preferences WHERE name = '{_STAND_IN}'")
        if on:
            db.execute(f"INSERT INTO preferences VALUES ('{_STAND_IN}', 'on')")


def save_place(folder: Path, subject: str, is_account: bool, place: "Place | None") -> None:
    """Replaces any earlier correction of this profile text, or of the account with this id."""
    with database.changing(folder) as db:
        column, value = _place_subject(db, subject, is_account)
        if not is_account:
            _check_in_use(db, subject)
        db.execute(f"DELETE FROM place_corrections WHERE {_SUBJECT[column]}", [value])
        db.execute(
            f"""INSERT INTO place_corrections ({column}, name, precision, latitude, longitude, corrected_at)
                VALUES (?, ?, ?, ?, ?, now()::TIMESTAMP)""",
            [value, *(place or (None, None, None, None))],
        )


def undo_place(folder: Path, subject: str, is_account: bool) -> None:
    with database.changing(folder) as db:
        column, value = _place_subject(db, subject, is_account)
        [(deleted,)] = db.execute(f"DELETE FROM place_corrections WHERE {_SUBJECT[column]}", [value]).fetchall()
        if not deleted:
            raise _not_corrected(f"The place of {subject}")


def save_topics(folder: Path, topics: Sequence[str], replacement: str | None) -> None:
    """Gives the topics a new name or, with None, hides them."""
    with database.changing(folder) as db:
        # Order decides what a name means, so it must survive a clock that is set back.
        [(time,)] = db.execute(
            "SELECT greatest(now()::TIMESTAMP, max(corrected_at) + INTERVAL 1 MICROSECOND) FROM topic_corrections"
        ).fetchall()
        db.execute("INSERT INTO topic_corrections SELECT unnest(?), ?, ?", [list(topics), replacement, time])


def undo_topics(folder: Path, names: Sequence[str]) -> None:
    """Takes back the last change made to each topic or, if there is none, the last that gave its name."""
    with database.changing(folder) as db:
        for name in names:
            if not (_undo_last_change(db, "topic", name) or _undo_last_change(db, "replacement", name)):
                raise _not_corrected(f"The topic {name}")


def _undo_last_change(db: DuckDBPyConnection, column: str, name: str) -> bool:
    """False if no change has this name in this column."""
    changes = f"FROM topic_corrections WHERE lower({column}) = lower($1)"
    delete_last = f"DELETE {changes} AND corrected_at = (SELECT max(corrected_at) {changes})"
    [(deleted,)] = db.execute(delete_last, [name.strip()]).fetchall()
    return deleted > 0


def _place_subject(db: DuckDBPyConnection, subject: str, is_account: bool) -> tuple[str, str | int]:
    """The column of `place_corrections` that names the subject, and its value there."""
    query = "SELECT account FROM account_ids WHERE account_id = ?" if is_account else "SELECT lower(trim(?))"
    found = db.execute(query, [subject]).fetchall()
    if not found:
        raise InputError(f"{subject} is only mentioned in posts, and has no profile to place. Import it as an account.")
    [(value,)] = found
    return ("account" if is_account else "location"), value


def _check_in_use(db: DuckDBPyConnection, text: str) -> None:
    if not db.execute("FROM accounts WHERE lower(trim(location)) = lower(trim(?)) LIMIT 1", [text]).fetchall():
        commonest = "SELECT location FROM accounts WHERE location IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC"
        remedy = suggest(text, (known for (known,) in db.execute(f"{commonest} LIMIT 5000").fetchall()))
        error = InputError(f"No profile gives its location as {text}.{remedy}")
        raise with_command(error, "`knownfor places` lists them.")


def _not_corrected(subject: str) -> InputError:
    return with_command(InputError(f"{subject} has not been corrected."), "`knownfor corrections` lists what has.")
