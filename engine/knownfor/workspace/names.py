"""Which spellings are the names of a workspace's accounts, and how its lists use them.

Pseudonyms and erasure both ask, to tell "kovalik" in a list's name from "food" or "austin".
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.core.gc_pause import gc_paused
from knownfor.text import names
from knownfor.text.topics import topics_of
from knownfor.workspace.storage.derived import derive

_FEWEST_CURATORS = 5
"""It takes this many, using a name for other people's lists, to show that it is also the name of a subject."""

_PROFILES = """
    SELECT DISTINCT account_id, handle, name FROM resolved_account_rows JOIN account_keys USING (account)
    WHERE handle IS NOT NULL OR name IS NOT NULL"""
_WORDED_LISTINGS = (
    "(SELECT list, curator, member, coalesce(topic, name) AS wording FROM listings JOIN lists USING (list))"
)
_USES = f"""
    WITH bearers AS (
        SELECT DISTINCT spelling, account AS member FROM name_spellings JOIN account_ids USING (account_id)
        WHERE spelling IN (SELECT spelling FROM worded)),
    named_lists AS (
        SELECT worded.spelling, curator, bool_or(bearers.member IS NOT NULL) AS has_bearer
        FROM {_WORDED_LISTINGS} listed JOIN worded USING (wording)
        LEFT JOIN bearers ON bearers.spelling = worded.spelling AND bearers.member IN (listed.member, curator)
        GROUP BY worded.spelling, curator, list)
    SELECT spelling, count(DISTINCT curator), count(DISTINCT curator) FILTER (NOT has_bearer)
    FROM named_lists GROUP BY spelling"""


class Bearers(NamedTuple):
    """The accounts that have one spelling in their id, handle or display name."""

    accounts: int
    is_whole_name: bool
    """Whether it is all of somebody's id, handle or display name."""


class Use(NamedTuple):
    """How one spelling is used in the names of lists."""

    curators: int
    for_others: int
    """How many of the curators use it for a list that has nobody of that name on it."""

    @property
    def is_mostly_for_others(self) -> bool:
        return 2 * self.for_others >= self.curators

    @property
    def is_a_subject(self) -> bool:
        return self.is_mostly_for_others and self.for_others >= _FEWEST_CURATORS


def bearers_of(
    db: DuckDBPyConnection, spellings: Iterable[str], apart_from: Collection[str] = ()
) -> dict[str, Bearers]:
    """Those of the spellings that some account bears. `apart_from` has the ids of accounts that do not count."""
    _index_names(db)
    db.register("wanted", pa.table({"spelling": pa.array(set(spellings), pa.string())}))
    query = """SELECT spelling, count(DISTINCT account_id), bool_or(is_whole) FROM name_spellings
               SEMI JOIN wanted USING (spelling) WHERE NOT list_contains(?::VARCHAR[], account_id) GROUP BY spelling"""
    return {spelling: Bearers(*rest) for spelling, *rest in db.execute(query, [list(apart_from)]).fetchall()}


def subjects_among(
    db: DuckDBPyConnection,
    spellings: set[str],
    spans: Mapping[str, list[names.Span]],
    is_subject: Callable[[str, Use], bool],
) -> set[str]:
    """Those of the spellings that curators use for a subject. `spans` has those of each list's name or given topic."""
    subjects: set[str] = set()
    # Once "newyork" is a subject, the "york" within it is judged in its turn.
    while True:
        uses = _uses_in_lists(db, spellings - subjects, spans)
        found = {spelling for spelling, use in uses.items() if is_subject(spelling, use)}
        if not found:
            return subjects
        subjects |= found


def _uses_in_lists(
    db: DuckDBPyConnection, spellings: set[str], spans: Mapping[str, list[names.Span]]
) -> dict[str, Use]:
    rows = [
        {"wording": wording, "spelling": span.spelling}
        for wording, own in spans.items()
        for span in names.outermost(own, spellings)
    ]
    if not rows:
        return {}
    _index_names(db)
    db.register("worded", pa.Table.from_pylist(rows))
    return {spelling: Use(*counts) for spelling, *counts in db.execute(_USES).fetchall()}


def list_names(db: DuckDBPyConnection) -> list[str]:
    return [name for (name,) in db.execute("SELECT DISTINCT name FROM list_rows WHERE name != ''").fetchall()]


def given_topics(db: DuckDBPyConnection) -> list[str]:
    return [topic for (topic,) in db.execute("SELECT DISTINCT topic FROM listing_rows WHERE topic != ''").fetchall()]


def topics_lost(cleaned: Mapping[str, str], given: Iterable[str]) -> set[str]:
    """The topics that come only of people's names: "Anna Winter fans" gives anna and winter.

    Args:
        cleaned: Each list's name, and the same without those people's names.
        given: The topics that were imported as such.
    """
    changed = [name for name, rest in cleaned.items() if rest != name]
    if not changed:
        return set()
    lost = set(chain.from_iterable(map(topics_of, changed)))
    kept = set(chain.from_iterable(map(topics_of, set(cleaned.values()))))
    return lost - kept - {topic.casefold() for topic in given}


def _index_names(db: DuckDBPyConnection) -> None:
    """Makes the temporary table `name_spellings`: account_id, spelling and is_whole."""

    def query() -> str:
        with gc_paused():
            db.register("spelt", _spellings(db))
        return """SELECT account_id, unnest(whole) AS spelling, true AS is_whole FROM spelt
                  UNION ALL SELECT account_id, unnest(parts), false FROM spelt"""

    derive(db, "name_spellings", query)


def _spellings(db: DuckDBPyConnection) -> pa.Table:
    """A row for each id, handle and display name, with the lists `whole` and `parts`."""
    spelt = []
    for account_id, handle, display_name in db.execute(_PROFILES).fetchall():
        if handle:
            spelt.append((account_id, names.spellings_of_handle(handle)))
        if display_name:
            spelt.append((account_id, names.spellings_of_display_name(display_name)))
    for (account_id,) in db.execute("SELECT account_id FROM account_keys").fetchall():
        # Many files have handles for ids.
        spelling = names.spelling_of(account_id)
        if names.could_name_someone(spelling):
            spelt.append((account_id, names.Spellings({spelling}, set())))
    texts = pa.list_(pa.string())
    return pa.table(
        {
            "account_id": pa.array([account_id for account_id, _ in spelt], pa.string()),
            "whole": pa.array([own.whole for _, own in spelt], texts),
            "parts": pa.array([own.parts for _, own in spelt], texts),
        }
    )
