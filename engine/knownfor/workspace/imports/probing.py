"""Which steps of an import have anything to do."""

from duckdb import DuckDBPyConnection


def having_rows(db: DuckDBPyConnection, **sources: str) -> set[str]:
    """The names of those sources, each a table with perhaps a WHERE, that have a row.

    It is one union, as DuckDB takes far longer to plan as many subqueries.
    """
    probes = (f"(SELECT '{name}' FROM {source} LIMIT 1)" for name, source in sources.items())
    return {name for (name,) in db.execute(" UNION ALL ".join(probes)).fetchall()}
