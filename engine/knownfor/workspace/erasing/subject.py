"""The account that is to be erased, under every name that the data and the saved runs have for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from knownfor.core.errors import InputError
from knownfor.workspace.erasing.mentions import Mentions
from knownfor.workspace.places import place_accounts

_RESOLVED = """
    SELECT account_id FROM account_ids
    WHERE account IN (SELECT coalesce(same_as, account) FROM ({}) LEFT JOIN account_aliases ON alias = account)"""
_BEST_FIRST = (
    "FROM account_keys WHERE account_id = $1",
    "FROM accounts WHERE lower(ltrim(handle, '@')) = lower(ltrim($1, '@'))",
    "FROM account_keys WHERE lower(ltrim(account_id, '@')) = lower(ltrim($1, '@'))",
    "FROM account_rows WHERE lower(ltrim(handle, '@')) = lower(ltrim($1, '@'))",
)
_KEYS = """
    SELECT account, account_id FROM account_keys LEFT JOIN account_aliases ON alias = account
    WHERE coalesce(same_as, account) IN (SELECT account FROM account_keys WHERE account_id = ?)"""
_HANDLE_COLUMNS = {"account_id": "handle", "expert_id": "expert_handle"}


@dataclass(frozen=True)
class Subject:
    account_id: str
    handle: str | None
    numbers: list[int]
    """Its stored numbers, aliases included. One that is only mentioned, or only in old runs, has none."""
    ids: set[str]
    labels: set[str]
    """How results name it, in lower case."""
    mentions: Mentions
    point: tuple[float | None, float | None]

    @property
    def is_stored(self) -> bool:
        return bool(self.numbers)


def identify(db: DuckDBPyConnection, folder: Path, name: str) -> Subject:
    account_id = _find(db, folder, name.strip())
    keys = dict(db.execute(_KEYS, [account_id]).fetchall())
    own = f"list_contains({list(keys)}::INTEGER[], account)"
    ids = {account_id, *keys.values()}
    stored = db.execute(f"SELECT handle FROM account_rows WHERE {own} AND handle IS NOT NULL").fetchall()
    handles = {_bare(handle) for (handle,) in stored}
    handles |= {_bare(handle) for _, handle in _in_runs(folder, ids=ids) if handle}
    names = handles | {_bare(own_id) for own_id in ids}
    names |= {name.partition(":@")[2] for name in names}
    # A handle that another account on its platform has now is that account's, in other people's text.
    others = f"""SELECT name, coalesce(platform, 'x') = (SELECT coalesce(max(platform), 'x') FROM accounts WHERE {own})
                 FROM (SELECT lower(ltrim(unnest([handle, account_id]), '@')) AS name, platform FROM accounts
                       WHERE NOT {own}) WHERE list_contains(?, name)"""
    namesakes = db.execute(others, [list(names)]).fetchall()
    names -= {"", *(name for name, same_platform in namesakes if same_platform)}
    unresolved = names & handles - {name for name, _ in namesakes}
    place_accounts(db, "handle")
    profile = db.execute(f"SELECT handle, latitude, longitude FROM placed_accounts WHERE {own}").fetchall()
    [(shown, latitude, longitude)] = profile or [(None, None, None)]
    return Subject(
        account_id,
        shown,
        list(keys),
        ids | {f"@{handle}" for handle in unresolved},  # So the stand-in names one whom it cannot resolve.
        {own_id.lower() for own_id in ids} | {f"@{handle}" for handle in handles},
        Mentions(names),
        (latitude, longitude),
    )


def _bare(name: str) -> str:
    return name.lstrip("@").lower()


def _find(db: DuckDBPyConnection, folder: Path, name: str) -> str:
    for query in _BEST_FIRST:
        if found := {account_id for (account_id,) in db.execute(_RESOLVED.format(query), [name]).fetchall()}:
            break
    else:
        found = {account_id for account_id, _ in _in_runs(folder, ids={name})}
        found = found or {account_id for account_id, _ in _in_runs(folder, handle=_bare(name))}
    if len(found) > 1:
        raise InputError(f"Several accounts are called {name}. Give one of their ids: {', '.join(sorted(found)[:5])}.")
    # One that is only mentioned must be written as a mention, so that a mistyped id cannot take out a word.
    if not found and not (name.startswith("@") and _bare(name)):
        raise InputError(f"No account has the id or handle {name}. `knownfor search` finds accounts.")
    return found.pop() if found else name.lower()


def _in_runs(folder: Path, ids: set[str] | None = None, handle: str = "") -> Iterator[tuple[str, str | None]]:
    """The id and handle of the saved runs' rows that have one of `ids`, or else the `handle`."""
    for path in folder.glob("runs/[!.]*/*.parquet"):
        with pq.ParquetFile(path) as file:
            for columns in _HANDLE_COLUMNS.items():
                if set(columns) <= set(file.schema_arrow.names):
                    table = file.read(list(columns))
                    handles = pc.utf8_lower(pc.utf8_ltrim(table[1].cast("string"), "@"))
                    rows = table.filter(pc.field(columns[0]).isin(list(ids)) if ids else pc.equal(handles, handle))
                    yield from set(zip(rows[0].to_pylist(), rows[1].to_pylist(), strict=True))
