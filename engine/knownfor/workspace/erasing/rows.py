"""Erasing an account from the stored tables, by copying everything else into a new file."""

import json
import secrets

import pyarrow as pa
from duckdb import DuckDBPyConnection

from knownfor.core.columns import Kind
from knownfor.text import grammar
from knownfor.workspace import theme_edits
from knownfor.workspace.columns import STORED
from knownfor.workspace.erasing.mentions import Mentions
from knownfor.workspace.erasing.results import each_text
from knownfor.workspace.erasing.subject import Subject
from knownfor.workspace.imports import aliases
from knownfor.workspace.imports.repeats import SAMENESS, hide_repeats
from knownfor.workspace.storage.database import sql_literal
from knownfor.workspace.storage.digests import ERASURE

_IS_ACCOUNT = "IN (FROM erased_accounts)"
_IS_OWN_LIST = "IN (FROM erased_lists)"
_OWN_KEYS = f"account_keys WHERE account {_IS_ACCOUNT}"
_OWN_POST = f"author {_IS_ACCOUNT}"
# Without a platform, a post's id means something only within its import.
_ID_SCOPE = "' ' || coalesce(platform, import_id::VARCHAR)"
# A repost carries its original's text.
_REPOST = f"""(repost_of_author {_IS_ACCOUNT}
    OR repost_of_post_id || {_ID_SCOPE} IN (FROM erased_posts)
    OR {grammar.SQL_OPENS_AS_REPOST}
       AND lower(regexp_extract(text, '{grammar.REPOST_AUTHOR}', 1)) IN (FROM erased_names))"""
ERASED_ROWS = {
    "meta": "true",
    "imports": "false",
    "account_keys": f"account {_IS_ACCOUNT}",
    "list_keys": f"list {_IS_OWN_LIST}",
    "account_rows": f"account {_IS_ACCOUNT}",
    "list_rows": f"list {_IS_OWN_LIST} OR owner {_IS_ACCOUNT}",
    "listing_rows": f"list {_IS_OWN_LIST} OR member {_IS_ACCOUNT}",
    "follow_rows": f"follower {_IS_ACCOUNT} OR followee {_IS_ACCOUNT}",
    "post_rows": f"{_OWN_POST} OR {_REPOST}",
    "stance_rows": f"account {_IS_ACCOUNT}",
    "deletion_rows": "false",
    "account_state_rows": f"record IN (SELECT md5_number_lower(account_id) FROM {_OWN_KEYS})",
    "gone_accounts": "true",
    "last_versions": "true",
    "account_aliases": f"alias {_IS_ACCOUNT}",
    "list_aliases": f"alias {_IS_OWN_LIST}",
    "uncounted_lists": f"list {_IS_OWN_LIST}",
    "place_corrections": f"account {_IS_ACCOUNT} OR location IN (FROM erased_locations)",
    "topic_corrections": "false",
    "stance_labels": f"account {_IS_ACCOUNT}",
    "label_events": f"account {_IS_ACCOUNT}",
    "sampling_frames": f"account {_IS_ACCOUNT}",
    "preferences": "false",
}
"""For every table, the rows that are not copied. The new file has its own `meta`, and works out the rest anew."""
_COUNTED = {
    "post": f"post_rows WHERE NOT hidden AND {_OWN_POST}",
    "repost": f"post_rows WHERE NOT hidden AND NOT {_OWN_POST} AND {_REPOST}",
    "list": f"all_list_ids WHERE list {_IS_OWN_LIST}",
    "listing": f"(SELECT DISTINCT list, member FROM listing_rows WHERE NOT hidden AND ({ERASED_ROWS['listing_rows']}))",
    "follow": f"follow_rows WHERE NOT hidden AND ({ERASED_ROWS['follow_rows']})",
}
_TABLES_OF_PEOPLES_WORDS = ("post_rows", "account_rows", "list_rows")
_RECEIPT_TERMS = ("table", "format")
_STORED_COLUMNS = "FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid) WHERE database_name = 'workspace'"


def count(db: DuckDBPyConnection, subject: Subject) -> dict[str, int]:
    """How many of each thing an erasure would take."""
    scrubbed = _prepare(db, subject)
    mentions = [
        f"SELECT 1 {_kept(table)} AND NOT hidden AND {expression} != {column}"
        for table in _TABLES_OF_PEOPLES_WORDS
        for column, expression in scrubbed[table].items()
        if column != "mentions"  # The text has them too.
    ]
    wanted = _COUNTED | {"mention": f"({' UNION ALL '.join(mentions)})"}
    return {noun: db.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0] for noun, rows in wanted.items()}


def copy_without(db: DuckDBPyConnection, subject: Subject) -> None:
    """Copies the database `workspace` into `fresh`, so that the new file never holds a byte of the account."""
    for table, expressions in _prepare(db, subject).items():
        replaced = ", ".join(f'{expression} AS "{column}"' for column, expression in expressions.items())
        columns = f"* REPLACE ({replaced})" if replaced else "*"
        db.execute(f"INSERT INTO fresh.{table} BY NAME SELECT {columns} {_kept(table)}")
    db.execute("USE fresh")
    # Random, as a hash of the id would confirm a guess at who was erased.
    db.execute("INSERT INTO preferences VALUES (?, ?)", [ERASURE, secrets.token_hex(8)])
    aliases.refresh(db)
    hide_repeats(db, SAMENESS)


def _kept(table: str) -> str:
    return f"FROM {table} WHERE NOT coalesce({ERASED_ROWS[table]}, false)"


def _prepare(db: DuckDBPyConnection, subject: Subject) -> dict[str, dict[str, str]]:
    """Makes what the queries need. For each table, it gives the expression that scrubs each column of text."""
    _mark_own_rows(db, subject)
    _define_scrubbing(db, subject.mentions)
    scrubbed: dict[str, dict[str, str]] = {}
    titles = set()
    for table, name, sql_type in db.execute(f"SELECT table_name, column_name, data_type {_STORED_COLUMNS}").fetchall():
        expressions = scrubbed.setdefault(table, {})
        if sql_type != "VARCHAR":
            continue
        column = STORED.find(f"{table}.{name}")
        if (table, name) == ("imports", "receipt"):
            expressions[name] = "scrubbed_receipt(receipt)"
        elif (table, name) == ("preferences", "value"):
            is_title = f"starts_with(name, '{theme_edits.PREFIX}')"
            expressions[name] = f"CASE WHEN {is_title} THEN without_names(value) ELSE scrubbed(value) END"
        elif column is None or column.kind is Kind.TOPIC:
            expressions[name] = f'scrubbed_title("{name}")'
            distinct = db.execute(f'SELECT DISTINCT "{name}" FROM {table} WHERE "{name}" IS NOT NULL').fetchall()
            titles |= {title for (title,) in distinct}
        elif column.kind is Kind.FREE_TEXT:
            expressions[name] = f'scrubbed("{name}")'
    changed = [title for title in titles if subject.mentions.removed_from_title(title) != title]
    db.register("changed_titles", pa.table({"title": pa.array(changed, pa.string())}))
    db.execute("""CREATE TEMP MACRO scrubbed_title(words) AS
                  CASE WHEN words IN (FROM changed_titles) THEN without_names(words) ELSE words END""")
    return scrubbed


def _mark_own_rows(db: DuckDBPyConnection, subject: Subject) -> None:
    db.execute("CREATE TEMP TABLE erased_names AS SELECT unnest(?::VARCHAR[])", [list(subject.mentions.names)])
    db.execute("CREATE TEMP TABLE erased_accounts AS SELECT unnest(?::INTEGER[])", [subject.numbers])
    locations = "SELECT lower(trim(location)) FROM account_rows WHERE location IS NOT NULL"
    db.execute(f"""
        CREATE TEMP TABLE erased_lists AS SELECT list FROM list_keys WHERE curator {_IS_ACCOUNT};
        CREATE TEMP TABLE erased_posts AS SELECT post_id || {_ID_SCOPE}
            FROM post_rows WHERE {_OWN_POST} AND post_id IS NOT NULL AND NOT numbered;
        CREATE TEMP TABLE erased_locations AS
            {locations} AND account {_IS_ACCOUNT} EXCEPT {locations} AND NOT account {_IS_ACCOUNT}""")


def _define_scrubbing(db: DuckDBPyConnection, mentions: Mentions) -> None:
    db.create_function("without_mentions", mentions.removed, ["VARCHAR"], "VARCHAR")
    db.create_function("without_names", mentions.removed_from_title, ["VARCHAR"], "VARCHAR")
    db.create_function("scrubbed_receipt", lambda text: _receipt_without(text, mentions), ["VARCHAR"], "VARCHAR")
    # Python is slow, so it sees only the texts that hold one of the names.
    holds_name = " OR ".join(f"contains(lower(words), {sql_literal(name)})" for name in mentions.names) or "false"
    if mentions.hashtags:
        # SQL can spell only ASCII, so any other hashtag goes to Python too.
        hashtags = sql_literal(rf"#({'|'.join(mentions.hashtags)}|\w*[^[:ascii:]])")
        spelt = "replace(replace(lower(words), '_', ''), '-', '')"
        holds_name += f" OR (contains(words, '#') AND regexp_matches({spelt}, {hashtags}))"
    db.execute(f"""CREATE TEMP MACRO scrubbed(words) AS
                   CASE WHEN {holds_name} THEN without_mentions(words) ELSE words END""")


def _receipt_without(stored: str, mentions: Mentions) -> str:
    """A receipt's remarks quote the names of files, lists and accounts."""
    receipt = json.loads(stored)
    cleaned = each_text(receipt, mentions.removed_from_title)
    cleaned["passed_over"] = each_text(cleaned.get("passed_over", []), mentions.removed_from_path)
    for file, original in zip(cleaned["files"], receipt["files"], strict=True):
        file["source"] = mentions.removed_from_path(original["source"])
        file.update({name: original[name] for name in _RECEIPT_TERMS if name in original})
    return json.dumps(cleaned)
