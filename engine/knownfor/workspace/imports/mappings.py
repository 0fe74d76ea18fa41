"""Column mappings, remembered by the header that they were given for."""

import json
from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from knownfor.ingest.questions import Answer
from knownfor.workspace.storage import database


def remembered(folder: Path) -> dict[str, Answer]:
    if not database.stamp(folder):
        return {}
    with database.reading(folder) as db:
        rows = db.execute("SELECT name, value FROM preferences WHERE starts_with(name, 'mapping:')").fetchall()
    return {name.removeprefix("mapping:"): json.loads(value)["answer"] for name, value in rows}


def remember(db: DuckDBPyConnection, mappings: Mapping[str, Answer], number: int | None) -> None:
    for header, answer in mappings.items():
        name = f"mapping:{header}"
        value = json.dumps({"answer": answer, "import": number})
        db.execute("DELETE FROM preferences WHERE name = ?", [name])
        db.execute("INSERT INTO preferences VALUES (?, ?)", [name, value])


def forget(db: DuckDBPyConnection, number: int) -> None:
    """A wrong mapping is a common reason to undo an import, so it goes with it."""
    db.execute(
        "DELETE FROM preferences WHERE CASE WHEN starts_with(name, 'mapping:') THEN (value->>'import') = ? END",
        [str(number)],
    )
