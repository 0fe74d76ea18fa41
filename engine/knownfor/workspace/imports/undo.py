"""Takes one import away, and leaves the workspace as the others would have made it."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from knownfor.core.errors import InputError, with_command
from knownfor.data.receipt import Receipt
from knownfor.workspace.imports import aliases, mappings
from knownfor.workspace.imports.repeats import SAMENESS, hide_repeats
from knownfor.workspace.storage import database

_ACCOUNT_COLUMNS = {
    "account_rows": ["account"],
    "list_keys": ["curator"],
    "list_rows": ["owner"],
    "listing_rows": ["member"],
    "follow_rows": ["follower", "followee"],
    "post_rows": ["author", "repost_of_author"],
    "stance_rows": ["account"],
}
_DECISIONS = {
    "stance_labels": "true",
    "label_events": "action != 'draw'",
    "sampling_frames": "false",
    "place_corrections": "account IS NOT NULL",
}
"""The tables that no import fills, each with the rows that are the analyst's own work on an account."""
_NAMED = " UNION ".join(
    f"SELECT {name} AS account FROM {table} WHERE {name} IS NOT NULL"
    for table, names in _ACCOUNT_COLUMNS.items()
    for name in names
)
# For each name of a joined account that no row has any more: the name under which the account lives on, its id first.
_HEIRS = """
    WITH names AS (SELECT DISTINCT unnest([alias, same_as]) AS name, same_as FROM account_aliases)
    SELECT gone.name AS gone, arg_min(kept.name, (kept.name != same_as, kept.name)) AS heir
    FROM names gone JOIN names kept USING (same_as)
    WHERE gone.name NOT IN (FROM named) AND kept.name IN (FROM named) GROUP BY gone.name"""


def undo(folder: Path, number: int | None) -> Receipt:
    """Removes the import with this number, by default the latest, and gives its receipt."""
    nothing = InputError(f"Nothing has been imported into {folder}, so there is nothing to undo.")
    if not database.stamp(folder):
        raise nothing
    with database.scratch(bounded=True) as db, database.writing(db, folder):
        receipts = dict(db.execute("SELECT import_id, receipt FROM imports").fetchall())
        if not receipts:
            raise nothing
        number = max(receipts) if number is None else number
        if number not in receipts:
            raise with_command(InputError(f"There is no import {number}."), "`knownfor imports` lists them.")
        remove_rows(db, number)
        tidy(db)
        mappings.forget(db, number)
    return Receipt.model_validate_json(receipts[number])


def remove_rows(db: DuckDBPyConnection, number: int) -> None:
    for table in ("imports", *SAMENESS):
        db.execute(f"DELETE FROM {table} WHERE import_id = ?", [number])


def tidy(db: DuckDBPyConnection) -> None:
    """After rows were removed: drops what only they named, and shows what they hid."""
    db.execute("DELETE FROM list_keys WHERE list NOT IN (SELECT list FROM list_rows)")
    _drop_unnamed_accounts(db)
    aliases.refresh(db)
    hide_repeats(db, SAMENESS)


def _drop_unnamed_accounts(db: DuckDBPyConnection) -> None:
    """The analyst's own work is never lost: it passes to the account's remaining name, or else keeps the account."""
    db.execute(f"CREATE TEMP TABLE named AS {_NAMED}")
    for table in _DECISIONS:
        db.execute(f"UPDATE {table} SET account = heir FROM ({_HEIRS}) WHERE account = gone")
    decided = " UNION ".join(f"SELECT account FROM {table} WHERE {rows}" for table, rows in _DECISIONS.items())
    db.execute(f"DELETE FROM account_keys WHERE account NOT IN (FROM named UNION {decided})")
    for table in _DECISIONS:  # A later import may give a dropped account's number to another.
        db.execute(
            f"DELETE FROM {table} WHERE account IS NOT NULL AND account NOT IN (SELECT account FROM account_keys)"
        )
