"""Erasing an account from the stored tables, by copying everything else into a new file."""

import json
import secrets
from typing import Any

from duckdb import DuckDBPyConnection

from knownfor.workspace.erasing.mentions import Mentions
from knownfor.workspace.erasing.subject import Subject
from knownfor.workspace.imports import aliases
from knownfor.workspace.imports.repeats import SAMENESS, hide_repeats
from knownfor.workspace.storage.database import sql_literal
from knownfor.workspace.storage.derived import ERASURE

_ACCOUNT, _LIST = "IN (FROM erased_accounts)", "IN (FROM erased_lists)"
_OWN_POST = f"author {_ACCOUNT}"
# A repost carries its original's text. Without a platform, a post's id means something only within its import.
_REPOST = f"""(repost_of_author {_ACCOUNT}
    OR repost_of_post_id || ' ' || coalesce(platform, import_id::VARCHAR) IN (FROM erased_posts)
    OR starts_with(text, 'RT @') AND lower(regexp_extract(text, '^RT @([\\w.@-]*\\w)', 1)) IN (FROM erased_names))"""
GOES = {
    "meta": "true",
    "imports": "false",
    "account_keys": f"account {_ACCOUNT}",
    "list_keys": f"list {_LIST}",
    "account_rows": f"account {_ACCOUNT}",
    "list_rows": f"list {_LIST} OR owner {_ACCOUNT}",
    "listing_rows": f"list {_LIST} OR member {_ACCOUNT}",
    "follow_rows": f"follower {_ACCOUNT} OR followee {_ACCOUNT}",
    "post_rows": f"{_OWN_POST} OR {_REPOST}",
    "stance_rows": f"account {_ACCOUNT}",
    "deletion_rows": "false",
    "account_aliases": f"alias {_ACCOUNT}",
    "list_aliases": f"alias {_LIST}",
    "uncounted_lists": f"list {_LIST}",
    "place_corrections": f"account {_ACCOUNT} OR location IN (FROM erased_locations)",
    "topic_corrections": "false",
    "stance_labels": f"account {_ACCOUNT}",
    "preferences": "false",
}
"""For every table, the rows that are not copied. The new file has its own `meta`."""
_TEXTS = {
    "account_rows": ("name", "description", "location"),
    "list_keys": ("known_as",),
    "list_rows": ("name", "description"),
    "listing_rows": ("topic",),
    "post_rows": ("text", "place"),
    "stance_rows": ("topic",),
    "place_corrections": ("location",),
    "topic_corrections": ("topic", "replacement"),
    "stance_labels": ("topic",),
    "preferences": ("name", "value"),
}
_COUNTED = {
    "post": f"post_rows WHERE NOT hidden AND {_OWN_POST}",
    "repost": f"post_rows WHERE NOT hidden AND NOT {_OWN_POST} AND {_REPOST}",
    "list": f"all_list_ids WHERE list {_LIST}",
    "listing": f"(SELECT DISTINCT list, member FROM listing_rows WHERE NOT hidden AND ({GOES['listing_rows']}))",
    "follow": f"follow_rows WHERE NOT hidden AND ({GOES['follow_rows']})",
}


def count(db: DuckDBPyConnection, subject: Subject) -> dict[str, int]:
    _prepare(db, subject)
    mentions = (
        f"SELECT 1 {_kept(table)} AND NOT hidden AND scrubbed({column}) != {column}"
        for table in ("post_rows", "account_rows", "list_rows")
        for column in _TEXTS[table]
    )
    wanted = _COUNTED | {"mention": f"({' UNION ALL '.join(mentions)})"}
    return {noun: db.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0] for noun, rows in wanted.items()}


def copy_without(db: DuckDBPyConnection, subject: Subject) -> None:
    """From `workspace` into `fresh`, which so never holds a byte of the account."""
    _prepare(db, subject)
    for (table,) in db.execute("SELECT table_name FROM duckdb_tables() WHERE database_name = 'workspace'").fetchall():
        replaced = ", ".join(f"scrubbed({column}) AS {column}" for column in _TEXTS.get(table, ()))
        replaced = "scrubbed_receipt(receipt) AS receipt" if table == "imports" else replaced
        columns = f"* REPLACE ({replaced})" if replaced else "*"
        db.execute(f"INSERT INTO fresh.{table} BY NAME SELECT {columns} {_kept(table)}")
    db.execute("USE fresh")
    # Random, as a hash of the id would confirm a guess at who was erased.
    db.execute("INSERT INTO preferences VALUES (?, ?)", [ERASURE, secrets.token_hex(8)])
    aliases.refresh(db)
    hide_repeats(db, SAMENESS)


def _kept(table: str) -> str:
    return f"FROM {table} WHERE NOT coalesce({GOES[table]}, false)"


def _prepare(db: DuckDBPyConnection, subject: Subject) -> None:
    mentions = subject.mentions
    db.create_function("without_mentions", mentions.removed, ["VARCHAR"], "VARCHAR")
    db.create_function(
        "scrubbed_receipt", lambda text: json.dumps(_receipt(json.loads(text), mentions)), ["VARCHAR"], "VARCHAR"
    )
    db.execute("CREATE TEMP TABLE erased_names AS SELECT unnest(?::VARCHAR[])", [list(mentions.names)])
    holds_name = " OR ".join(f"contains(lower(words), {sql_literal(name)})" for name in mentions.names) or "false"
    located = "SELECT lower(trim(location)) FROM account_rows WHERE location IS NOT NULL AND"
    db.execute(f"""
        CREATE TEMP MACRO scrubbed(words) AS CASE WHEN {holds_name} THEN without_mentions(words) ELSE words END;
        CREATE TEMP TABLE erased_accounts AS SELECT unnest({subject.numbers}::INTEGER[]);
        CREATE TEMP TABLE erased_lists AS SELECT list FROM list_keys WHERE curator {_ACCOUNT};
        CREATE TEMP TABLE erased_posts AS SELECT post_id || ' ' || coalesce(platform, import_id::VARCHAR)
            FROM post_rows WHERE {_OWN_POST} AND post_id IS NOT NULL AND NOT numbered;
        CREATE TEMP TABLE erased_locations AS {located} account {_ACCOUNT} EXCEPT {located} NOT account {_ACCOUNT}""")


def _receipt(value: Any, mentions: Mentions, field: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _receipt(own, mentions, name) for name, own in value.items()}
    if isinstance(value, list):
        return [_receipt(own, mentions, field) for own in value]
    if field in ("source", "passed_over"):
        return mentions.removed_from_path(value)
    return mentions.removed(value) if field in ("notes", "reason") else value
