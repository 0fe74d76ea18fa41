"""Names for the state of a workspace's data: as a whole, and table by table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

ACCOUNTS = "accounts"
"""Their handles, profiles and places, which every model gets."""


@dataclass(frozen=True)
class DataVersion:
    fingerprint: str
    """Changes with every import, correction and erasure."""
    tables: Mapping[str, str]
    """For accounts, listings, follows, posts and stances: a name that changes only with what bears on that table."""

    def of(self, parts: Collection[str]) -> dict[str, str]:
        """For a model that reads these parts of the data."""
        return {table: name for table, name in self.tables.items() if table == ACCOUNTS or table in parts}
