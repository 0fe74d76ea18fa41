"""The analyst's names for themes, and which are hidden. They are kept in `preferences`, and no import touches them.

Themes are found afresh when the posts change, so an edit names its theme by that theme's key words. Each part of an
edit is a row of plain text, which erasure searches as it does a topic.
"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from knownfor.workspace.storage import database

PREFIX = "theme:"


class ThemeEdit(NamedTuple):
    key_words: tuple[str, ...]
    name: str
    """Empty if the theme keeps the name that its phrases give it. Themes with the same name are merged."""
    hidden: bool = False


def load_theme_edits(folder: Path) -> dict[int, ThemeEdit]:
    """By their numbers, the oldest first."""
    with database.reading(folder) as db:
        return _read(db)


def save_theme_edits(folder: Path, edits: Sequence[ThemeEdit], instead_of: Collection[int]) -> None:
    with database.changing(folder) as db:
        latest = max(_read(db), default=0)
        for number in instead_of:
            db.execute("DELETE FROM preferences WHERE starts_with(name, ?)", [f"{PREFIX}{number}:"])
        for number, edit in enumerate(edits, latest + 1):
            parts = {"words": " ".join(edit.key_words), "name": edit.name} | ({"hidden": ""} if edit.hidden else {})
            names = [f"{PREFIX}{number}:{part}" for part in parts]
            db.execute("INSERT INTO preferences SELECT unnest(?), unnest(?)", [names, list(parts.values())])


def _read(db: DuckDBPyConnection) -> dict[int, ThemeEdit]:
    parts: dict[int, dict[str, str]] = {}
    for name, value in db.execute(
        "SELECT name, value FROM preferences WHERE starts_with(name, ?)", [PREFIX]
    ).fetchall():
        _, number, part = name.split(":")
        parts.setdefault(int(number), {})[part] = value
    return {
        number: ThemeEdit(tuple(own["words"].split()), own["name"], "hidden" in own)
        for number, own in sorted(parts.items())
    }
