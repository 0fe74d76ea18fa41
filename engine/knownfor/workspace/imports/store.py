"""Adds a staged import to the workspace, all of it or none."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from knownfor.data.receipt import Receipt
from knownfor.data.tables import STORED
from knownfor.ingest.staging.stage import Staged
from knownfor.workspace.imports import aliases, counting, lists, mappings
from knownfor.workspace.imports.repeats import SAMENESS, hide_repeats
from knownfor.workspace.storage import database

_SAME_LIST = "l.curator = g.curator AND " + " AND ".join(
    f"l.{name} IS NOT DISTINCT FROM g.{name}" for name in ("list_id", "known_as")
)


def store(db: DuckDBPyConnection, folder: Path, staged: Staged) -> Receipt:
    """Fills in the receipt's loaded counts. An import that brings nothing new leaves no rows."""
    with database.writing(db, folder):
        was_imported_before = db.execute("FROM imports WHERE digest = ?", [staged.digest]).fetchall()
        if not was_imported_before:
            _add_import(db, staged)
        mappings.remember(db, staged.mappings, staged.receipt.number)
    return staged.receipt


def _add_import(db: DuckDBPyConnection, staged: Staged) -> None:
    number = next_number(db)
    if add_rows(db, staged, number):
        add_receipt(db, staged, number)
    else:
        db.rollback()
        db.begin()


def next_number(db: DuckDBPyConnection) -> int:
    [(number,)] = db.execute("SELECT coalesce(max(import_id), 0) + 1 FROM imports").fetchall()
    return int(number)


def add_receipt(db: DuckDBPyConnection, staged: Staged, number: int) -> None:
    receipt = staged.receipt
    receipt.number = number
    receipt.notes += lists.remarks(db, number)
    values = [number, staged.digest, receipt.model_dump_json()]
    db.execute("INSERT INTO imports VALUES (?, now()::TIMESTAMP, ?, ?)", values)


def add_rows(db: DuckDBPyConnection, staged: Staged, number: int) -> bool:
    """Stores every row and hides the repeats. True if anything was new."""
    before = counting.Holdings.of_others(db, number)
    # The planner cannot see how many rows are staged, and would build its hash tables of them and not of the keys.
    db.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'; SET preserve_insertion_order = false")
    _add_account_keys(db, staged.tables)
    if "lists" in staged.tables:
        _add_list_keys(db)
    inserts = dict(_ROWS[table] for table in staged.tables)
    touched = list(inserts)
    for table, rows in inserts.items():
        db.execute(f"INSERT INTO {table} BY NAME SELECT *, {number} AS import_id FROM ({rows})")
    db.execute("RESET disabled_optimizers")
    aliases_changed = aliases.refresh(db)
    takes_back = "deletions" in staged.tables or "account_states" in staged.tables
    hide_repeats(db, SAMENESS if aliases_changed or takes_back else touched)
    return counting.fill_receipt(db, staged, number, touched, before)


def _numbered(table: str, **roles: str) -> str:
    """A staged table with the internal number in place of each account's id: `role=id column`."""
    numbers = ", ".join(f"{role}_key.account AS {role}" for role in roles)
    joins = " ".join(
        f"LEFT JOIN account_keys {role}_key ON {role}_key.account_id = s.{column}" for role, column in roles.items()
    )
    return f"SELECT s.* EXCLUDE ({', '.join(roles.values())}), {numbers} FROM staged_{table} s {joins}"


# For each staged table: the stored table that takes its rows, and the query for them.
_ROWS = {
    "accounts": ("account_rows", _numbered("accounts", account="account_id")),
    "lists": (
        "list_rows",
        """SELECT list, owner, list_name AS name, description, purpose, declared_size, platform, part, min(line) AS line
           FROM given_lists GROUP BY ALL""",
    ),
    "listings": (
        "listing_rows",
        f"SELECT list, g.* EXCLUDE (run) FROM ({_numbered('listings', member='member_id')}) g "
        "JOIN given_lists USING (run)",
    ),
    "follows": ("follow_rows", _numbered("follows", follower="follower_id", followee="followee_id")),
    "posts": ("post_rows", _numbered("posts", author="author_id", repost_of_author="repost_of_author_id")),
    "stances": ("stance_rows", _numbered("stances", account="account_id")),
    "deletions": ("deletion_rows", "FROM staged_deletions"),
    "account_states": ("account_state_rows", "FROM staged_account_states"),
}


def _add_account_keys(db: DuckDBPyConnection, tables: list[str]) -> None:
    mentioned = " UNION ALL ".join(
        f"SELECT {name} AS account_id FROM staged_{table}"
        for table in tables
        for name, kind in STORED[table].items()
        if kind == "account"
    )
    if mentioned:
        db.execute(f"""
            INSERT INTO account_keys
            SELECT (SELECT coalesce(max(account), -1) FROM account_keys) + row_number() OVER (ORDER BY account_id),
                   account_id
            FROM (SELECT DISTINCT account_id FROM ({mentioned}) WHERE account_id IS NOT NULL)
            ANTI JOIN account_keys USING (account_id)""")


def _add_list_keys(db: DuckDBPyConnection) -> None:
    """Leaves the staged lists, each with its number, in `given_lists`."""
    db.execute(f"""
        CREATE TEMP TABLE keyed_lists AS
        SELECT *, CASE WHEN list_id IS NULL THEN list_name END AS known_as
        FROM ({_numbered("lists", curator="curator_id", owner="owner_id")});

        INSERT INTO list_keys
        SELECT (SELECT coalesce(max(list), -1) FROM list_keys) + row_number() OVER (), *
        FROM (SELECT DISTINCT curator, list_id, known_as FROM keyed_lists) g ANTI JOIN list_keys l ON {_SAME_LIST};

        CREATE TEMP TABLE given_lists AS
        SELECT list, g.* EXCLUDE (curator, list_id, known_as) FROM keyed_lists g JOIN list_keys l ON {_SAME_LIST}""")
