"""Which imports the data comes from. The same files in the same order give the same text anywhere."""

from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from duckdb import DuckDBPyConnection

ERASURE = "erasure"
"""The name of the preference that each erasure adds."""

_ROWS_OF = {
    # A repeated profile says nothing new, and a geotagged post may move its author's home.
    "accounts": ["account_rows WHERE NOT hidden OR as_of IS NOT NULL", "post_rows WHERE latitude IS NOT NULL"],
    "listings": ["listing_rows", "list_rows"],
    "follows": ["follow_rows"],
    "posts": ["post_rows"],
    "stances": ["stance_rows"],
}
_TAKING_BACK = ["deletion_rows", "account_state_rows"]
"""These bear on every table."""


class Imports(NamedTuple):
    digests: list[str]
    """In the order of the imports."""
    erasures: str
    """An erasure changes every digest."""

    @classmethod
    def read(cls, db: DuckDBPyConnection) -> "Imports":
        query = f"""SELECT (SELECT list(digest ORDER BY import_id) FROM imports),
                           (SELECT string_agg(value, '' ORDER BY value) FROM preferences WHERE name = '{ERASURE}')"""
        [(digests, erasures)] = db.execute(query).fetchall()
        return cls(digests or [], erasures or "")

    @property
    def digest(self) -> str:
        return "".join(self.digests) + self.erasures

    @property
    def history(self) -> list[str]:
        """For each import, a text that stands for it and all before it. It lasts until one of those is taken away."""
        return list(accumulate(self.digests, initial=self.erasures))[1:]

    def table_digests(self, db: DuckDBPyConnection, tables: Collection[str] = _ROWS_OF) -> dict[str, str]:
        """For each table, the digest of only those imports that bear on it."""
        sources = [*_TAKING_BACK, *(rows for table in tables for rows in _ROWS_OF[table])]
        found = " UNION ALL ".join(f"SELECT DISTINCT '{rows}' AS source, import_id FROM {rows}" for rows in sources)
        brought = set(db.execute(f"SELECT source, digest FROM ({found}) JOIN imports USING (import_id)").fetchall())

        def digest_of(own: list[str]) -> str:
            return "".join(digest for digest in self.digests if any((rows, digest) in brought for rows in own))

        return {table: digest_of(_ROWS_OF[table] + _TAKING_BACK) + self.erasures for table in tables}
