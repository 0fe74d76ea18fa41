"""Which spellings are the names of a workspace's accounts, and how its lists use them.

Pseudonyms and erasure both ask, to tell "kovalik" in a list's name from "food" or "austin". Each calls `index_names`
first.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from knownfor.core.gc_pause import gc_paused
from knownfor.text import bearers, names
from knownfor.text.topics import topics_of
from knownfor.workspace.storage.database import sql_literal
from knownfor.workspace.storage.derived import derive

_FEWEST_CURATORS = 5
"""It takes this many, using a name for other people's lists, to show that it is also the name of a subject."""

_PROFILES = "SELECT DISTINCT account_id, {} AS text FROM resolved_account_rows JOIN account_keys USING (account)"
_SOURCES: dict[str, Callable[[Sequence[str]], pa.Table]] = {
    # Many files have handles for ids.
    "SELECT account_id, account_id AS text FROM account_keys": bearers.spellings_of_ids,
    _PROFILES.format("handle"): bearers.spellings_of_handles,
    _PROFILES.format("name"): bearers.spellings_of_display_names,
}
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


def index_names(db: DuckDBPyConnection, only: Collection[str] | None = None) -> None:
    """Makes the temporary table `name_spellings`: account_id, spelling and is_whole.

    Args:
        only: A few spellings, if no others will be asked for. That is much faster than reading every name.
    """
    if only is None:
        derive(db, "name_spellings", lambda: _register_spellings(db, None))
    else:
        db.execute(f"CREATE OR REPLACE TEMP TABLE name_spellings AS {_register_spellings(db, only)}")


def _register_spellings(db: DuckDBPyConnection, only: Collection[str] | None) -> str:
    """Gives the query that reads them."""
    tables = []
    with gc_paused():
        for query, spell in _SOURCES.items():
            rows = db.sql(f"FROM ({query}) WHERE text != '' AND {_could_hold(only)}").to_arrow_table()
            if only:
                spelt = pa.array(names.spellings_of(rows[1].to_pylist()), pa.string())
                rows = rows.filter(pc.match_substring_regex(spelt, "|".join(only)))
            found = spell(rows[1].to_pylist())
            tables.append(found.append_column("account_id", rows[0].take(found["row"])))
    db.register("spelt", pa.concat_tables(tables))
    return "SELECT account_id, spelling, is_whole FROM spelt"


def _could_hold(spellings: Collection[str] | None) -> str:
    """A quick condition on `text`. SQL can spell only ASCII, so it lets all other texts through."""
    if not spellings:
        return "true" if spellings is None else "false"
    pattern = "|".join("[^a-z0-9]*".join(spelling) for spelling in spellings)
    return f"(strlen(text) != length(text) OR regexp_matches(lower(text), {sql_literal(pattern)}))"
