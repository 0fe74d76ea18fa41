"""Takes one import away, and leaves the workspace as the others would have made it."""

from pathlib import Path

from knownfor.errors import InputError
from knownfor.ingest.receipt import Receipt
from knownfor.workspace import aliases, database, mappings
from knownfor.workspace.repeats import SAMENESS, hide_repeats

_ACCOUNT_COLUMNS = {
    "account_rows": ["account"],
    "list_keys": ["curator"],
    "list_rows": ["owner"],
    "listing_rows": ["member"],
    "follow_rows": ["follower", "followee"],
    "post_rows": ["author", "repost_of_author"],
    "stance_rows": ["account"],
    # The analyst's own work is never lost, so an account that it names stays.
    "stance_labels": ["account"],
    "place_corrections": ["account"],
}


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
            raise InputError(f"There is no import {number}. `knownfor imports` lists them.")
        for table in ("imports", *SAMENESS):
            db.execute(f"DELETE FROM {table} WHERE import_id = ?", [number])
        db.execute("DELETE FROM list_keys WHERE list NOT IN (SELECT list FROM list_rows)")
        named = " UNION ".join(
            f"SELECT {name} FROM {table} WHERE {name} IS NOT NULL"
            for table, names in _ACCOUNT_COLUMNS.items()
            for name in names
        )
        db.execute(f"DELETE FROM account_keys WHERE account NOT IN ({named})")
        aliases.refresh(db)
        hide_repeats(db, SAMENESS)
        mappings.forget(db, number)
    return Receipt.model_validate_json(receipts[number])
