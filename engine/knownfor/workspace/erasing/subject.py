"""The account that is to be erased, under every name that the data and the saved runs have for it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from knownfor.collect.erasing import accounts_called
from knownfor.collect.people import ids_of
from knownfor.core.columns import Columns
from knownfor.core.errors import InputError, with_command
from knownfor.core.run_files import DamagedRunError, reading_table
from knownfor.text import bearers, names
from knownfor.workspace import mentioned
from knownfor.workspace import names as stored
from knownfor.workspace.erasing.mentions import Mentions
from knownfor.workspace.places import place_accounts
from knownfor.workspace.public_words import public_words

_MOST_IDS_SUGGESTED = 5
_RESOLVED = """
    SELECT account_id FROM account_keys
    WHERE account IN (SELECT coalesce(same_as, account) FROM ({}) LEFT JOIN account_aliases ON alias = account)"""
_SEARCHES_BEST_FIRST = (
    "FROM account_keys WHERE account_id = $1",
    "FROM accounts WHERE lower(ltrim(handle, '@')) = lower(ltrim($1, '@'))",
    "FROM account_keys WHERE lower(ltrim(account_id, '@')) = lower(ltrim($1, '@'))",
    "FROM account_rows WHERE lower(ltrim(handle, '@')) = lower(ltrim($1, '@'))",
)
_KEYS = """
    SELECT account, account_id FROM account_keys LEFT JOIN account_aliases ON alias = account
    WHERE coalesce(same_as, account) IN (SELECT account FROM account_keys WHERE account_id = ?)"""
_IS_SUBJECT = "list_contains($1::INTEGER[], account)"
_PROFILES = f"SELECT DISTINCT handle, name FROM account_rows WHERE {_IS_SUBJECT}"
_NAMESAKES = f"""
    SELECT name, coalesce(platform, 'x') = (SELECT coalesce(max(platform), 'x') FROM accounts WHERE {_IS_SUBJECT})
    FROM (SELECT lower(ltrim(unnest([handle, account_id]), '@')) AS name, platform FROM accounts
          WHERE NOT {_IS_SUBJECT})
    WHERE list_contains($2, name)"""
"""The names that other accounts have now, and whether each of those is on the subject's platform."""


@dataclass(frozen=True)
class Subject:
    account_id: str
    handle: str | None
    numbers: list[int]
    """Its stored numbers, aliases included. One that is only mentioned, or only in old runs, has none."""
    ids: set[str]
    labels: set[str]
    """Its ids and its handles with their @, in lower case."""
    mentions: Mentions
    point: tuple[float | None, float | None]

    @property
    def is_stored(self) -> bool:
        return bool(self.numbers)


def identify(db: DuckDBPyConnection, folder: Path, name: str, columns: Columns) -> Subject:
    account_id = _find(db, folder, name.strip(), columns)
    keys = dict(db.execute(_KEYS, [account_id]).fetchall())
    numbers = list(keys)
    ids = {account_id, *keys.values()}
    profiles = db.execute(_PROFILES, [numbers]).fetchall()
    written_handles = {handle for handle, _ in profiles if handle}
    written_handles |= {handle for _, handle in _in_runs(folder, columns, ids=ids) if handle}
    handles = set(map(_bare, written_handles))

    own_names = handles | set(map(_bare, ids))
    own_names |= {name.partition(":@")[2] for name in own_names}
    own_names |= mentioned.other_names(db, set(map(_bare, ids)))
    namesakes = db.execute(_NAMESAKES, [numbers, list(own_names)]).fetchall()
    # In other people's text, a handle that another account on its platform has now means that account.
    own_names -= {"", *(name for name, on_same_platform in namesakes if on_same_platform)}
    # When posts stand in for listings, a mention that leads to no account has "@handle" for an id.
    unresolved = own_names & (handles - {name for name, _ in namesakes})

    handles_in_use = [name for name in [*written_handles, *ids] if _bare(name) in own_names]
    display_names = [name for _, name in profiles if name]
    place_accounts(db, "handle")
    placed = db.execute(f"SELECT handle, latitude, longitude FROM placed_accounts WHERE {_IS_SUBJECT}", [numbers])
    handle, latitude, longitude = next(iter(placed.fetchall()), (None, None, None))
    return Subject(
        account_id=account_id,
        handle=handle,
        numbers=numbers,
        ids=ids | {f"@{name}" for name in unresolved},
        labels={own_id.lower() for own_id in ids} | {f"@{name}" for name in handles},
        mentions=_mentions(db, own_names, *_spellings(db, ids, handles_in_use, display_names)),
        point=(latitude, longitude),
    )


def _spellings(
    db: DuckDBPyConnection, ids: set[str], handles: list[str], display_names: list[str]
) -> tuple[set[str], set[str]]:
    """The spellings that mean this account, and neither a subject nor another person. Second, its whole names."""
    of_handles = bearers.spellings_of_handles(handles).to_pylist()
    spelt = of_handles + bearers.spellings_of_display_names(display_names).to_pylist()
    whole_handles = {row["spelling"] for row in of_handles if row["is_whole"]}
    whole = {row["spelling"] for row in spelt if row["is_whole"]}
    every = {row["spelling"] for row in spelt if names.could_name_someone(row["spelling"])}
    every -= names.ordinary_words()
    stored.index_names(db, only=every)
    every -= set(stored.bearers_of(db, every - whole_handles, apart_from=ids))
    every -= public_words(db, every)

    def is_subject(spelling: str, use: stored.Use) -> bool:
        # A single word, such as "austin", needs less evidence to stay than a whole name does.
        is_single_word = spelling not in whole or names.is_proper_noun(spelling)
        return use.is_mostly_for_others if is_single_word else use.is_a_subject

    wordings = {*stored.list_names(db), *stored.given_topics(db)}
    spans = {text: names.spans_of(text) for text in wordings if any(map(names.spelling_of(text).__contains__, every))}
    personal = every - stored.subjects_among(db, every, spans, is_subject)
    return personal, {spelling for spelling in personal & whole if not names.is_proper_noun(spelling)}


def _mentions(db: DuckDBPyConnection, own_names: set[str], spellings: set[str], hashtags: set[str]) -> Mentions:
    without_topics = Mentions(own_names, spellings, hashtags=hashtags)
    cleaned = {name: without_topics.removed_from_title(name) for name in stored.list_names(db)}
    return Mentions(own_names, spellings, stored.topics_lost(cleaned, stored.given_topics(db)), hashtags)


def _bare(name: str) -> str:
    return name.lstrip("@").lower()


def _find(db: DuckDBPyConnection, folder: Path, name: str, columns: Columns) -> str:
    """The id of the account that has this id or handle."""
    found = _stored_ids(db, name)
    if not found:
        found = {account_id for account_id, _ in _in_runs(folder, columns, ids={name})}
    if not found:
        found = {account_id for account_id, _ in _in_runs(folder, columns, handle=_bare(name))}
    if not found:
        found = {min(ids_of(profile), key=len) for profile in accounts_called(folder, [name], by_handle=True)}
    if len(found) > 1:
        some = ", ".join(sorted(found)[:_MOST_IDS_SUGGESTED])
        raise InputError(f"Several accounts are called {name}. Give one of their ids: {some}.")
    if found:
        return found.pop()
    # One that is only mentioned must be written as a mention, so that a mistyped id cannot take out a word.
    if name.startswith("@") and _bare(name):
        return name.lower()
    raise no_such_account(name)


def no_such_account(name: str) -> InputError:
    return with_command(InputError(f"No account has the id or handle {name}."), "`knownfor search` finds accounts.")


def _stored_ids(db: DuckDBPyConnection, name: str) -> set[str]:
    for search in _SEARCHES_BEST_FIRST:
        rows = db.execute(_RESOLVED.format(search), [name]).fetchall()
        if rows:
            return {account_id for (account_id,) in rows}
    return set()


def _in_runs(
    folder: Path, columns: Columns, ids: Collection[str] = (), handle: str = ""
) -> Iterator[tuple[str, str | None]]:
    """The id and handle of the saved runs' rows that have one of `ids`, or else the `handle`."""
    for table in _ids_with_handles(folder, columns):
        if ids:
            is_wanted = pc.is_in(table[0], pa.array(ids, pa.string()))
        else:
            is_wanted = pc.equal(pc.utf8_lower(pc.utf8_ltrim(table[1], "@")), handle)
        rows = table.filter(is_wanted)
        yield from set(zip(rows[0].to_pylist(), rows[1].to_pylist(), strict=True))


def _ids_with_handles(folder: Path, columns: Columns) -> Iterator[pa.Table]:
    """Each column of ids that a saved run has, with the column of the same accounts' handles."""
    for path in folder.glob("runs/[!.]*/*.parquet"):
        # A damaged table is emptied later, whomever it holds.
        with suppress(DamagedRunError), reading_table(path), pq.ParquetFile(path) as file:
            present = file.schema_arrow.names
            for name in present:
                column = columns.find(name)
                if column and column.handle_of in present:
                    pair = [column.handle_of, name]
                    table = file.read(pair).select(pair).cast(pa.schema(dict.fromkeys(pair, pa.string())))
                    table.validate(full=True)
                    yield table
