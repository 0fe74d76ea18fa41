"""Adds a staged import to the workspace, all of it or none."""

from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection

from knownfor.ingest.receipt import Receipt
from knownfor.ingest.staging import Staged, count_skipped
from knownfor.workspace import database

# Orders the rows of one import; the file can be read back from the top bits.
_POSITION = "(file::BIGINT << 30) + line"


def store(db: DuckDBPyConnection, folder: Path, staged: Staged) -> Receipt:
    """Fills in the receipt's loaded counts. An import that brings nothing new leaves no trace."""
    with database.writing(db, folder):
        [(import_id,)] = db.execute("SELECT coalesce(max(import_id), 0) + 1 FROM imports").fetchall()
        writer = _Writer(db, import_id, staged.receipt)
        writer.add_account_ids(staged)
        for table in staged.tables:
            _STORES[table.name](writer)
        if staged.receipt.loaded:
            db.execute(
                "INSERT INTO imports VALUES (?, now()::TIMESTAMP, ?, ?)",
                [import_id, staged.digest, staged.receipt.model_dump_json()],
            )
        else:
            db.rollback()
            db.begin()
    return staged.receipt


def _same(columns: list[str], left: str, right: str) -> str:
    return " AND ".join(f"{left}.{name} IS NOT DISTINCT FROM {right}.{name}" for name in columns)


def _numbered(table: str, **roles: str) -> str:
    """A staged table with the internal number of each account that it names: `role=id column`."""
    numbers = ", ".join(f"{role}_ids.account AS {role}" for role in roles)
    joins = " ".join(
        f"LEFT JOIN account_ids {role}_ids ON {role}_ids.account_id = s.{column}" for role, column in roles.items()
    )
    return f"SELECT s.*, {numbers}, {_POSITION} AS position FROM memory.staged_{table} s {joins}"


class _Writer:
    def __init__(self, db: DuckDBPyConnection, import_id: int, receipt: Receipt) -> None:
        self.db, self.import_id, self.receipt = db, import_id, receipt

    def add_account_ids(self, staged: Staged) -> None:
        mentioned = " UNION ALL ".join(
            f"SELECT {name} AS account_id FROM memory.staged_{table.name}"
            for table in staged.tables
            for name, kind in table.columns.items()
            if kind == "account"
        )
        self.db.execute(f"""
            INSERT INTO account_ids (account, account_id, import_id)
            SELECT (SELECT coalesce(max(account), -1) FROM account_ids) + row_number() OVER (ORDER BY account_id),
                   account_id, {self.import_id}
            FROM (SELECT DISTINCT account_id FROM ({mentioned}) WHERE account_id IS NOT NULL)
            ANTI JOIN account_ids USING (account_id)""")

    def accounts(self) -> None:
        columns = ["account", "handle", "name", "description", "latitude", "longitude", "location"]
        self._append("account_rows", columns, _numbered("accounts", account="account_id"), later_wins=True)
        self._credit("account_rows")

    def stances(self) -> None:
        rows = _numbered("stances", account="account_id")
        self._append("stance_rows", ["account", "topic", "stance"], rows, later_wins=True)
        self._credit("stance_rows")

    def follows(self) -> None:
        rows = _numbered("follows", follower="follower_id", followee="followee_id")
        self._append("follow_rows", ["follower", "followee"], rows)
        self._credit("follow_rows")

    def listings(self) -> None:
        identity = ["curator", "list_id", "known_as"]
        self.db.execute(f"""
            CREATE TEMP TABLE given AS
            SELECT curator, member, list_id, list_name, topic, position,
                   CASE WHEN list_id IS NULL THEN list_name END AS known_as
            FROM ({_numbered("listings", curator="curator_id", member="member_id")});

            CREATE TEMP TABLE given_lists AS
            SELECT curator, list_id, known_as, list_name AS name, min(position) AS position FROM given GROUP BY ALL;

            INSERT INTO list_ids (list, curator, list_id, known_as, import_id)
            SELECT (SELECT coalesce(max(list), -1) FROM list_ids) + row_number() OVER (), *, {self.import_id}
            FROM (SELECT DISTINCT curator, list_id, known_as FROM given_lists) g
            ANTI JOIN list_ids l ON {_same(identity, "g", "l")}""")
        with_list = f"JOIN list_ids l ON {_same(identity, 'g', 'l')}"
        names = f"SELECT list, name, position FROM given_lists g {with_list} WHERE name IS NOT NULL"
        self._append("list_rows", ["list", "name"], names, later_wins=True)
        self._append("listing_rows", ["list", "member", "topic"], f"SELECT list, g.* FROM given g {with_list}")
        self._credit("listing_rows", "list_rows")

    def posts(self) -> None:
        """A post's id identifies it. A row that gives a known id other content is skipped, never merged."""
        content = ["text", "created_at", "repost_of_author", "latitude", "longitude"]
        columns = ["post_id", "author", *content]
        self.db.execute(f"""
            CREATE TEMP TABLE given_posts AS
            SELECT * FROM ({_numbered("posts", author="author_id", repost_of_author="repost_of_author_id")});

            CREATE TEMP TABLE earlier AS
            WITH stored AS (SELECT {", ".join(columns)} FROM posts SEMI JOIN given_posts USING (post_id, author)),
            firsts AS (SELECT min(position) AS position FROM given_posts WHERE post_id IS NOT NULL
                       GROUP BY post_id, author HAVING count(*) > 1)
            SELECT * FROM stored UNION ALL
            SELECT {", ".join(columns)} FROM given_posts SEMI JOIN firsts USING (position)
            ANTI JOIN stored USING (post_id, author)""")
        differs = " OR ".join(f"(g.{name} IS NOT NULL AND g.{name} IS DISTINCT FROM e.{name})" for name in content)
        pairs = "given_posts g LEFT JOIN earlier e USING (post_id, author)"
        conflict = f"e.text IS NOT NULL AND ({differs})"
        for (file,) in self.db.execute(f"SELECT DISTINCT file FROM {pairs} WHERE {conflict}").fetchall():
            reason = "an earlier post has this post_id but another text, time, place or original, and it was kept"
            self.receipt.files[file].skips += count_skipped(
                self.db, f"SELECT '{reason}' AS problem, line FROM {pairs} WHERE {conflict} AND file = {file}"
            )
        merged = ", ".join(f"coalesce(e.{name}, g.{name}) AS {name}" for name in content)
        self._append(
            "post_rows", columns, f"SELECT post_id, author, {merged}, position FROM {pairs} WHERE NOT ({conflict})"
        )
        self._credit("post_rows")

    def _append(self, table: str, columns: list[str], rows: str, later_wins: bool = False) -> None:
        """Appends each distinct one of `rows`, marking those that the table already has."""
        names = ", ".join(columns)
        stored = ", ".join([*columns, *["position"] * later_wins, "repeated"])
        self.db.execute(f"""
            CREATE TEMP TABLE new_{table} AS
            SELECT n.*, coalesce(o.known, false) AS repeated
            FROM (SELECT {names}, min(position) AS position FROM ({rows}) GROUP BY {names}) n
            LEFT JOIN (SELECT {names}, true AS known FROM {table} WHERE NOT repeated) o ON {_same(columns, "n", "o")};

            INSERT INTO {table} ({stored}, import_id) SELECT {stored}, {self.import_id} FROM new_{table}""")

    def _credit(self, table: str, details: str | None = None) -> None:
        """Counts as loaded each row that was new to `table`, or that only brought something new to `details`."""
        rows = f"SELECT position FROM new_{table} WHERE NOT repeated"
        if details:
            rows += f" UNION ALL (FROM (SELECT position FROM new_{details} WHERE NOT repeated) EXCEPT ({rows}))"
        for file, count in self.db.execute(f"SELECT position >> 30, count(*) FROM ({rows}) GROUP BY 1").fetchall():
            self.receipt.files[file].loaded = count


_STORES: dict[str, Callable[[_Writer], None]] = {
    "listings": _Writer.listings,
    "follows": _Writer.follows,
    "posts": _Writer.posts,
    "accounts": _Writer.accounts,
    "stances": _Writer.stances,
}
