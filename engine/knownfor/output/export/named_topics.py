"""Which topics, tags and hashtags would give away the name of an account."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.text import bearers, names
from knownfor.workspace import corrections
from knownfor.workspace import names as stored
from knownfor.workspace.public_words import public_words
from knownfor.workspace.stand_in import derive_listings
from knownfor.workspace.storage import database

_FEWEST_NAMESAKES = 10
"""A word that this many accounts have put in their names is a slogan or a trade, unless it is a common name."""
_IDS_AND_HANDLES = """
    SELECT lower(ltrim(account_id, '@')) FROM account_keys UNION ALL
    SELECT lower(ltrim(handle, '@')) FROM account_rows"""
_ONLY_MENTIONED = "SELECT regexp_extract(member_id, '@(.*)', 1) FROM stand_ins"


class _Lists(NamedTuple):
    """What the names of the lists show."""

    subjects: set[str]
    """Spellings that some account bears, but that curators use for a subject."""
    topics_from_names: set[str]


@dataclass
class NamedTopics:
    folder: Path
    _lists: _Lists | None = None

    def among(self, topics: Collection[str]) -> set[str]:
        """Those that hold any spelling of an id, a handle or a display name, or of a part of one."""
        if not topics:
            return set()
        spellings = {topic: _possible_names(topic) for topic in topics}
        with database.reading(self.folder) as db:
            stored.index_names(db)
            lists = self._lists = self._lists or _read_lists(db)
            personal = _personal(db, chain.from_iterable(spellings.values())) - lists.subjects
        return {
            topic
            for topic, own in spellings.items()
            if not own.isdisjoint(personal)
            or not lists.topics_from_names.isdisjoint([topic.casefold(), *topic.casefold().split()])
        }

    def ids_and_handles_among(self, tokens: Iterable[str]) -> set[str]:
        """Those that are an account's id or handle, exactly but for letter case."""
        wanted = [token for token in set(tokens) if names.could_name_someone(token.replace(".", ""))]
        if not wanted:
            return set()
        with database.reading(self.folder) as db:
            db.register("tokens", pa.table({"token": wanted}))
            known = _IDS_AND_HANDLES + (f" UNION ALL {_ONLY_MENTIONED}" if _has_mentioned_accounts(db) else "")
            return {token for (token,) in db.execute(f"FROM tokens WHERE lower(token) IN ({known})").fetchall()}


def _read_lists(db: DuckDBPyConnection) -> _Lists:
    list_names = stored.list_names(db)
    given = stored.given_topics(db)
    spans = {wording: names.spans_of(wording) for wording in {*list_names, *given}}
    personal = _personal(db, (span.spelling for own in spans.values() for span in own))
    subjects = stored.subjects_among(db, personal, spans, lambda _, use: use.is_a_subject)
    personal -= subjects
    named = {name for name in list_names if names.outermost(spans[name], personal)}
    cleaned = {name: names.replaced(name, personal, " ") if name in named else name for name in list_names}
    return _Lists(subjects, stored.topics_lost(cleaned, given))


def _possible_names(topic: str) -> set[str]:
    return {span.spelling for span in names.spans_of(topic)} | names.pieces_of(topic)


def _personal(db: DuckDBPyConnection, spellings: Iterable[str]) -> set[str]:
    """Those of the spellings that point to an account."""
    wanted = set(filter(names.could_name_someone, spellings))
    personal = {
        spelling
        for spelling, own in stored.bearers_of(db, wanted).items()
        if own.is_whole_name or own.accounts < _FEWEST_NAMESAKES or names.is_proper_noun(spelling)
    }
    if _has_mentioned_accounts(db):
        handles = [handle for (handle,) in db.execute(f"SELECT DISTINCT * FROM ({_ONLY_MENTIONED})").fetchall()]
        spelt = bearers.spellings_of_handles(handles)
        personal |= wanted.intersection(spelt["spelling"].filter(spelt["is_whole"]).to_pylist())
    return personal - public_words(db, personal)


def _has_mentioned_accounts(db: DuckDBPyConnection) -> bool:
    """When posts stand in for listings, anyone whom they mention is an account. This makes the table of those."""
    if not corrections.stands_in(db):
        return False
    derive_listings(db)
    return True
